// Package sandbox parses source text with tree-sitter grammars that run as
// WebAssembly guests. A guest that crashes, runs away or lies costs one
// instance and one parse.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/tetratelabs/wazero"

	"tenon/internal/syntax"
	vendorwasm "tenon/vendor-wasm"
)

// Options configure a [Sandbox]. The zero value works.
type Options struct {
	// CacheDir keeps compiled modules between runs. It holds native code, so
	// only the user may be able to write to it. With "", nothing is kept.
	CacheDir string
	// Modules maps grammar names to uncompressed modules that add to or
	// replace the built-in ones.
	Modules map[string][]byte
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

	mu      sync.Mutex
	runtime wazero.Runtime
	pools   map[string]*pool
	stats   Stats
}

type pool struct {
	compiled func() (wazero.CompiledModule, error)
	idle     []*instance
}

// New returns a sandbox. Nothing is decompressed or compiled until first use.
func New(options Options) *Sandbox {
	return &Sandbox{options: options, pools: map[string]*pool{}}
}

// Version identifies a built-in grammar's module, for cache keys. It is "" for
// an unknown grammar.
func Version(grammar string) string { return vendorwasm.Checksum(grammar) }

// Parse returns the tree of UTF-8 source, which the tree refers to and the
// caller must not change. Syntax errors are nodes in the tree. Every error is
// a [*Fault].
func (s *Sandbox) Parse(ctx context.Context, grammar string, source []byte) (*syntax.Tree, error) {
	tree, fault := s.parse(ctx, grammar, source)
	if fault != nil {
		fault.Grammar = grammar
		return nil, fault
	}
	return tree, nil
}

func (s *Sandbox) parse(ctx context.Context, grammar string, source []byte) (*syntax.Tree, *Fault) {
	if err := ctx.Err(); err != nil {
		return nil, cancelled(err)
	}
	s.mu.Lock()
	if s.runtime == nil {
		config := wazero.NewRuntimeConfig()
		if s.options.CacheDir != "" {
			if cache, err := wazero.NewCompilationCacheWithDir(s.options.CacheDir); err == nil {
				config = config.WithCompilationCache(cache)
			}
		}
		s.runtime = wazero.NewRuntimeWithConfig(context.Background(), config)
		if _, err := s.runtime.NewHostModuleBuilder("tenon").NewFunctionBuilder().WithFunc(func() int32 { return 1 }).Export("refuel").Instantiate(context.Background()); err != nil {
			s.mu.Unlock()
			return nil, unavailable(err)
		}
	}
	p := s.pools[grammar]
	if p == nil {
		p = &pool{compiled: sync.OnceValues(func() (wazero.CompiledModule, error) { return s.compile(grammar) })}
		s.pools[grammar] = p
	}
	var guest *instance
	if n := len(p.idle); n > 0 {
		guest, p.idle = p.idle[n-1], p.idle[:n-1]
	}
	s.mu.Unlock()
	if guest == nil {
		compiled, err := p.compiled()
		if err == nil {
			guest, err = instantiate(s.runtime, compiled, grammar)
		}
		if err != nil {
			return nil, unavailable(err)
		}
	}
	tree, fault := guest.parse(ctx, source)
	s.mu.Lock()
	defer s.mu.Unlock()
	if fault != nil {
		s.stats.Faults++
		guest.module.Close(ctx)
		return nil, fault
	}
	s.stats.Stock++
	p.idle = append(p.idle, guest)
	return tree, nil
}

func (s *Sandbox) compile(grammar string) (wazero.CompiledModule, error) {
	module := s.options.Modules[grammar]
	if module == nil {
		compressed, err := vendorwasm.Compressed(grammar)
		if err != nil {
			return nil, fmt.Errorf("no grammar is named %q", grammar)
		}
		decoder, err := zstd.NewReader(nil)
		if err != nil {
			return nil, err
		}
		defer decoder.Close()
		if module, err = decoder.DecodeAll(compressed, nil); err != nil {
			return nil, errors.Join(errors.New("damaged module"), err)
		}
	}
	return s.runtime.CompileModule(context.Background(), module)
}

// Release frees the memory of idle instances. Later parses make new ones.
func (s *Sandbox) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.pools {
		for _, guest := range p.idle {
			guest.module.Close(context.Background())
		}
		p.idle = nil
	}
}

// Close frees everything. Later parses fail.
func (s *Sandbox) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.runtime == nil {
		return nil
	}
	return s.runtime.Close(context.Background())
}

// Stats returns the counters.
func (s *Sandbox) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stats
}
