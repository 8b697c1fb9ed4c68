// Package sandbox parses source text with tree-sitter grammars that run as
// WebAssembly guests. A guest that crashes, runs away or lies costs one
// instance and one parse.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"tenon/grammars"
	"tenon/internal/syntax"
	vendorwasm "tenon/vendor-wasm"
)

// Options configure a [Sandbox]. The zero value works.
type Options struct {
	// CacheDir keeps compiled modules between runs. It holds native code, so
	// only the user may be able to write to it. With "", nothing is kept.
	CacheDir string
	// Added, if set, is asked for a grammar's module on its first use. Where it
	// gives none, the built-in one is taken.
	Added func(grammar string) (Module, error)
	// Stock turns the batch driver off, as TENON_PARSER=stock does.
	Stock bool
	// Timeout ends an attempt that still has fuel. The default is two minutes.
	Timeout time.Duration
}

// Module is a grammar that is not built in.
type Module struct {
	Wasm []byte // uncompressed
	// Batch turns the batch driver on for it.
	Batch bool
}

// Stats counts a sandbox's work since [New].
type Stats struct {
	Engine     string `json:"engine,omitempty"` // "compiler" or "interpreter"; "" before the first parse
	Batch      int64  `json:"batch"`            // trees made by the batch driver
	HandedOver int64  `json:"handed_over"`      // trees that it left to the stock runtime
	Stock      int64  `json:"stock"`            // trees made with the driver off
	Faults     int64  `json:"faults"`           // parses that failed, other than by cancellation
	Instances  int    `json:"instances"`        // alive now, idle or busy
}

// Sandbox holds the compiled modules and their instances. It is safe for
// concurrent use.
type Sandbox struct {
	options Options
	turns   chan struct{} // a token per running parse, which bounds memory
	// These hold a token for each instance that is so; see swollenMemory and maxStretched.
	swelling, stretched chan struct{}
	closing             chan struct{}
	busy                sync.WaitGroup // parses and compilations

	mu     sync.Mutex
	closed bool
	pools  map[string]*pool
	stats  Stats
}

var errClosed = errors.New("the sandbox is closed")

// New returns a sandbox. Nothing is decompressed or compiled until first use.
func New(options Options) *Sandbox {
	options.Stock = options.Stock || os.Getenv("TENON_PARSER") == "stock"
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	return &Sandbox{
		options:   options,
		turns:     make(chan struct{}, max(8, 2*runtime.GOMAXPROCS(0))),
		swelling:  make(chan struct{}, 1),
		stretched: make(chan struct{}, maxStretched),
		closing:   make(chan struct{}),
		pools:     map[string]*pool{},
	}
}

// Version identifies a built-in grammar's module, for cache keys. It is "" for
// an unknown grammar.
func Version(grammar string) string { return vendorwasm.Checksum(grammar) }

// Parse returns the tree of UTF-8 source, which the tree refers to and the
// caller must not change. Syntax errors are nodes in the tree. Every error is
// a [*Fault].
func (s *Sandbox) Parse(ctx context.Context, grammar string, source []byte) (*syntax.Tree, error) {
	tree, fault := s.parse(ctx, grammar, source)
	if fault == nil {
		return tree, nil
	}
	if fault.Cause != Cancelled {
		s.count(&s.stats.Faults)
	}
	fault.Grammar = grammar
	return nil, fault
}

func (s *Sandbox) parse(ctx context.Context, grammar string, source []byte) (*syntax.Tree, *Fault) {
	if err := ctx.Err(); err != nil {
		return nil, cancelled(err)
	}
	if len(source) > maxMemory {
		return nil, &Fault{Cause: OutOfMemory, Reason: "the file is larger than a parser's memory"}
	}
	p := s.enter(grammar)
	if p == nil {
		return nil, unavailable(errClosed)
	}
	defer s.busy.Done()
	select {
	case <-p.loaded:
	case <-ctx.Done():
		return nil, cancelled(ctx.Err())
	}
	if p.err != nil {
		return nil, unavailable(p.err)
	}
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return nil, cancelled(ctx.Err())
	}
	tree, fault := s.parseOrHandOver(ctx, p, source)
	if fault != nil {
		return nil, fault
	}
	return s.forgiveLastLineEnd(ctx, p, tree)
}

// parseOrHandOver blames a file only for what it does to the stock runtime in a
// fresh instance. The batch driver traps to give a file up, and an instance that
// was used before may have been damaged by another file.
func (s *Sandbox) parseOrHandOver(ctx context.Context, p *pool, source []byte) (*syntax.Tree, *Fault) {
	first, second := &s.stats.Stock, &s.stats.Stock
	if p.batch {
		first, second = &s.stats.Batch, &s.stats.HandedOver
	}
	used := p.takeIdle()
	tree, fault := s.attempt(ctx, p, used, source, p.batch)
	counter := first
	if fault != nil && fault.Permanent() && (p.batch || used != nil) {
		tree, fault = s.attempt(ctx, p, nil, source, false)
		counter = second
	}
	if fault == nil {
		s.count(counter)
	}
	return tree, fault
}

// attempt parses once, in the given instance or else a fresh one.
func (s *Sandbox) attempt(ctx context.Context, p *pool, guest *instance, source []byte, batch bool) (*syntax.Tree, *Fault) {
	limits := s.allowanceFor(len(source))
	ctx = limits.attach(ctx)
	if guest == nil {
		var err error
		if guest, err = p.makeFresh(ctx); err != nil {
			return nil, cmp.Or(limits.fault, unavailable(err))
		}
	}
	tree, fault := guest.parse(ctx, limits, p.module.grammar, source, batch)
	// An instance made for a hand-over is not kept: its heap is of no use to the driver.
	if fault != nil || batch != p.batch || !guest.mayStay(len(source), s.stretched) {
		p.discard(guest)
	} else {
		p.keep(guest)
	}
	return tree, fault
}

func (s *Sandbox) allowanceFor(sourceSize int) *allowance {
	return &allowance{fuel: fuelFor(sourceSize), timeout: s.options.Timeout, closing: s.closing, swelling: s.swelling, makeRoom: s.Release}
}

// enter adds the caller to s.busy and returns the grammar's pool, which may
// still be loading. It returns nil if the sandbox is closed.
func (s *Sandbox) enter(grammar string) *pool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil
	}
	s.busy.Add(1)
	p := s.pools[grammar]
	if p == nil {
		p = &pool{loaded: make(chan struct{})}
		s.pools[grammar] = p
		s.busy.Go(func() { s.load(grammar, p) })
	}
	return p
}

// load does not depend on any caller, since all who wait share its result.
func (s *Sandbox) load(grammar string, p *pool) {
	defer close(p.loaded)
	var added Module
	if s.options.Added != nil {
		if added, p.err = s.options.Added(grammar); p.err != nil {
			return
		}
	}
	isBatch := func(spec grammars.Spec) bool { return spec.Name == grammar && spec.Batch }
	p.batch = !s.options.Stock && (added.Batch || added.Wasm == nil && slices.ContainsFunc(grammars.All(), isBatch))
	limits := s.allowanceFor(0)
	limits.timeout = time.Hour // fuel bounds it; a slow start must not disable the grammar
	p.module, p.err = loadModule(limits.attach(context.Background()), grammar, added.Wasm, s.options.CacheDir)
	if p.err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stats.Engine = p.module.engine
	}
}

func (s *Sandbox) count(counter *int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*counter++
}

// Stats returns the counters.
func (s *Sandbox) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	stats := s.stats
	for _, p := range s.pools {
		stats.Instances += p.size()
	}
	return stats
}

// Release frees the memory of idle instances. Later parses make new ones.
func (s *Sandbox) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.pools {
		p.discardIdle()
	}
}

// Close stops running parses, waits for them and frees everything. Trees stay
// valid, and later parses fail. It returns nil.
func (s *Sandbox) Close() error {
	s.mu.Lock()
	wasClosed := s.closed
	s.closed = true
	s.mu.Unlock()
	if wasClosed {
		return nil
	}
	close(s.closing)
	s.busy.Wait()
	for _, p := range s.pools {
		p.discardIdle()
		if p.module != nil {
			p.module.close()
		}
	}
	return nil
}
