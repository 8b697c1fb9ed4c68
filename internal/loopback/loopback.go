// Package loopback serves HTTP to this machine alone. Any web page that the user
// opens, and any other account, can reach a loopback port, so a request must also
// name this machine, come from no other site, and carry a token.
package loopback

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"tenon/internal/failure"
)

const (
	maxHeaderBytes = 32 << 10
	headerTimeout  = 10 * time.Second
	idleTimeout    = 2 * time.Minute
	// shutdownGrace is how long cancelled requests have to answer.
	shutdownGrace = 5 * time.Second
	// windowsAddressInUse is WSAEADDRINUSE, which is not syscall.EADDRINUSE there.
	windowsAddressInUse = syscall.Errno(10048)
)

// Listener holds a loopback port.
type Listener struct{ socket net.Listener }

// Listen takes an address written as PORT, :PORT or HOST:PORT, where HOST is
// localhost or a loopback IP address. Port 0 picks a free one. A port that is in
// use fails with [failure.Busy].
func Listen(address string) (*Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, failure.New(failure.InvalidInput, "%q does not name a port from 0 to 65535", address)
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if !isThisMachine(host) {
		return nil, failure.New(failure.InvalidInput, "%q is not a loopback address; Tenon serves only this machine", address)
	}
	address = net.JoinHostPort(host, port)
	socket, err := net.Listen("tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse) {
		return nil, failure.New(failure.Busy, "another program is listening on %s", address)
	}
	if err != nil {
		return nil, failure.New(failure.IO, "%w", err)
	}
	return &Listener{socket}, nil
}

// URL is the listener's origin, such as http://127.0.0.1:9749.
func (l *Listener) URL() string { return "http://" + l.socket.Addr().String() }

// Close frees the port of a listener that will not be served.
func (l *Listener) Close() error { return l.socket.Close() }

// Serve answers until ctx ends, then cancels the requests in hand and waits
// briefly for them. It refuses a foreign Host or Origin and a body over maxBody
// bytes; the handler asks for the token, with [RequireToken].
func (l *Listener) Serve(ctx context.Context, handler http.Handler, maxBody int64, log *slog.Logger) error {
	server := &http.Server{
		Handler:           guard(handler, maxBody),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       idleTimeout,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(l.socket) }()
	select {
	case err := <-stopped:
		return failure.New(failure.IO, "serving %s: %w", l.URL(), err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close() // it reports only on the listener, which is already closed
	}
	<-stopped
	return nil
}
