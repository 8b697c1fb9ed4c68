package loopback

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// NewToken returns a secret of at least 128 bits that is safe in a URL.
func NewToken() string { return rand.Text() }

// RequireToken passes on only requests with the header "Authorization: Bearer
// TOKEN". An empty token admits nobody.
func RequireToken(token string, next http.Handler) http.Handler {
	// Digests are compared so that not even the token's length shows in the timing.
	wanted := sha256.Sum256([]byte(token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		digest := sha256.Sum256([]byte(given))
		if subtle.ConstantTimeCompare(digest[:], wanted[:]) != 1 || token == "" || !strings.EqualFold(scheme, "Bearer") {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "the token is missing or wrong", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// guard refuses a Host that is not this machine, which is how DNS rebinding
// shows, and an Origin other than the Host. Any port may be named, so that a
// forwarded one works.
func guard(next http.Handler, maxBody int64) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origins := r.Header.Values("Origin")
		switch {
		case !isThisMachine((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "the Host header must name this machine", http.StatusForbidden)
		case len(origins) > 1 || len(origins) == 1 && !strings.EqualFold(origins[0], "http://"+r.Host):
			http.Error(w, "requests from other sites are refused", http.StatusForbidden)
		case r.ContentLength > maxBody:
			http.Error(w, "the request is too large", http.StatusRequestEntityTooLarge)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			next.ServeHTTP(w, r)
		}
	})
}

func isThisMachine(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
