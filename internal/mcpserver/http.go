package mcpserver

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/internal/loopback"
	"tenon/internal/tools"
)

const (
	// HTTPPath is where ServeHTTP answers.
	HTTPPath = "/mcp"
	// sessionless is the first revision of the protocol that has no sessions.
	sessionless = "2026-07-28"
	// sessionTimeout ends the sessions of clients that left without a word.
	sessionTimeout = 24 * time.Hour
)

// ServeHTTP speaks MCP's streamable HTTP to clients that have the token, until ctx
// ends. It returns when the calls under way have been answered. After an error
// some may still be running, so closing the host would block.
func ServeHTTP(ctx context.Context, host *tools.Host, listener *loopback.Listener, token string, log *slog.Logger) error {
	return serveHTTP(ctx, host, listener, token, log, patience{grace: host.Serving().Grace, cancelled: time.Minute})
}

func serveHTTP(ctx context.Context, host *tools.Host, listener *loopback.Listener, token string, log *slog.Logger, wait patience) error {
	calls, cancelCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelCalls()
	server := newServer(calls, host, log)
	requests := &gate{next: route(server), limit: maxPending}

	// Requests outlive ctx, since the answers to their calls are still to be written.
	listening, stopListening := context.WithCancel(context.WithoutCancel(ctx))
	defer stopListening()
	stopped := make(chan error, 1)
	go func() { stopped <- listener.Serve(listening, loopback.RequireToken(token, requests), maxLine, log) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}

	answered := requests.close()
	select {
	case <-answered:
	case <-time.After(wait.grace):
	}
	cancelCalls()
	ended := make(chan error, 1)
	go func() {
		<-answered
		stopListening()
		// This also waits for the calls of clients that have hung up.
		for session := range server.Sessions() {
			_ = session.Close() // there is nobody left to tell
		}
		ended <- <-stopped
	}()
	select {
	case err := <-ended:
		return err
	case <-time.After(wait.cancelled):
		return errStuck
	}
}

// route gives each revision of the protocol its own handler. The SDK serves the
// newest only without sessions, while older clients need one to cancel a call.
func route(server *mcp.Server) http.Handler {
	always := func(*http.Request) *mcp.Server { return server }
	current := mcp.NewStreamableHTTPHandler(always, &mcp.StreamableHTTPOptions{
		Stateless: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: maxLine,
	})
	older := mcp.NewStreamableHTTPHandler(always, &mcp.StreamableHTTPOptions{
		SessionTimeout: sessionTimeout, MaxRequestBodyBytes: maxLine,
	})
	byRevision := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("MCP-Protocol-Version") >= sessionless {
			current.ServeHTTP(w, r)
		} else {
			older.ServeHTTP(w, r)
		}
	}
	// GET would open a stream for messages that the server never sends, so it gets 405.
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+HTTPPath, byRevision)
	mux.HandleFunc("DELETE "+HTTPPath, byRevision)
	return mux
}
