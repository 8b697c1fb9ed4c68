// Package web serves the read-only page. Its files are public and say nothing of
// any repository; all that it shows comes from tool calls, which need the token.
package web

import (
	"context"
	"embed"
	"log/slog"
	"net/http"
	"path"

	"tenon/internal/loopback"
	"tenon/internal/tools"
)

// DefaultPort is where the page is served unless another port is asked for.
const DefaultPort = 9749

// maxRequestBytes is ample for a few paths and a search.
const maxRequestBytes = 64 << 10

// contentPolicy admits the page's own files alone. With no trusted types, the
// browser refuses to turn any string into markup or script.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

//go:embed page
var page embed.FS

// Site is the page of one host, on a port that it holds.
type Site struct {
	host     *tools.Host
	listener *loopback.Listener
	token    string
}

// New makes a site with a fresh token.
func New(host *tools.Host, listener *loopback.Listener) *Site {
	return &Site{host, listener, loopback.NewToken()}
}

// Link opens the page. The token is in its fragment, which a browser sends in
// no request and no Referer.
func (s *Site) Link() string { return s.listener.URL() + "/#token=" + s.token }

// Serve answers until ctx ends.
func (s *Site) Serve(ctx context.Context, log *slog.Logger) error {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", serveFile)
	mux.Handle("GET /api/site", loopback.RequireToken(s.token, http.HandlerFunc(s.describe)))
	mux.Handle("POST /api/call", loopback.RequireToken(s.token, http.HandlerFunc(s.call)))
	return s.listener.Serve(ctx, restrict(mux), maxRequestBytes, log)
}

func restrict(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func serveFile(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	if name == "/" {
		name = "/index.html"
	}
	content, err := page.ReadFile("page" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	send(w, http.StatusOK, mediaType(name), content)
}

// mediaType does not ask the system, since Windows may call scripts plain text.
func mediaType(name string) string {
	switch path.Ext(name) {
	case ".html":
		return "text/html"
	case ".css":
		return "text/css"
	case ".js":
		return "text/javascript"
	case ".svg":
		return "image/svg+xml"
	}
	return "text/plain"
}

func send(w http.ResponseWriter, status int, mediaType string, content []byte) {
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(content) // it fails only if the browser has gone
}
