package sandbox

import (
	"context"
	"sync"
)

// pool holds one grammar's module and its idle instances.
type pool struct {
	batch bool

	loaded chan struct{} // closed once module or err is set
	module *module
	err    error

	mu    sync.Mutex
	idle  []*instance
	alive int
}

// takeIdle returns the instance that was used last, or nil.
func (p *pool) takeIdle() *instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	guest := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return guest
}

func (p *pool) makeFresh(ctx context.Context) (*instance, error) {
	guest, err := instantiate(ctx, p.module)
	if err == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.alive++
	}
	return guest, err
}

func (p *pool) keep(guest *instance) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, guest)
}

func (p *pool) discard(guest *instance) {
	guest.close()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.alive--
}

func (p *pool) discardIdle() {
	for guest := p.takeIdle(); guest != nil; guest = p.takeIdle() {
		p.discard(guest)
	}
}

func (p *pool) size() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.alive
}
