package mcpserver

import (
	"fmt"
	"net/http"
	"sync"
)

// gate bounds the HTTP requests in hand, and tells when the last has been answered.
type gate struct {
	next  http.Handler
	limit int

	inHand sync.WaitGroup
	mu     sync.Mutex // guards what follows, and additions to inHand
	count  int
	closed bool
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if refusal := g.enter(); refusal != "" {
		http.Error(w, refusal, http.StatusServiceUnavailable)
		return
	}
	defer g.leave()
	g.next.ServeHTTP(w, r)
}

func (g *gate) enter() (refusal string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.closed:
		return "the server is shutting down"
	case g.count >= g.limit:
		return fmt.Sprintf("%d requests are waiting already; try again later", g.limit)
	}
	g.count++
	g.inHand.Add(1)
	return ""
}

func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.count--
	g.inHand.Done()
}

// close refuses further requests. Its result is closed once those in hand are answered.
func (g *gate) close() <-chan struct{} {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closed = true
	answered := make(chan struct{})
	go func() {
		g.inHand.Wait()
		close(answered)
	}()
	return answered
}
