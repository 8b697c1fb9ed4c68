package sandbox

import (
	"context"
	"crypto/sha256"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"tenon/internal/sandbox/meter"
	"tenon/internal/syntax"
	vendorwasm "tenon/vendor-wasm"
)

const (
	hostModule, hostFunction = "tenon", "refuel"

	pageSize = 1 << 16
)

// module is one grammar, compiled. Each has a runtime and a cache folder of its
// own, so that damage to one leaves the others alone.
type module struct {
	runtime  wazero.Runtime
	cache    wazero.CompilationCache // or nil
	compiled wazero.CompiledModule
	grammar  *syntax.Grammar
	engine   string
}

// loadModule compiles a grammar's module: the given one, or else the built-in.
// The context must carry an allowance.
func loadModule(ctx context.Context, name string, wasm []byte, cacheDir string) (*module, error) {
	var err error
	version := Version(name)
	if wasm != nil {
		version = fmt.Sprintf("%x", sha256.Sum256(wasm))
	} else if wasm, err = builtInModule(name); err != nil {
		return nil, err
	}
	// Metering here, and not in the build, holds for a module from anywhere.
	if wasm, err = meter.Rewrite(wasm, hostModule, hostFunction); err != nil {
		return nil, err
	}
	m, err := compileWithCache(ctx, wasm, cacheDir, version)
	if err != nil {
		return nil, err
	}
	if err := m.start(ctx, name); err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

func builtInModule(name string) ([]byte, error) {
	compressed, err := vendorwasm.Compressed(name)
	if err != nil {
		return nil, fmt.Errorf("no grammar is named %q", name)
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(baseMemory))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(compressed, nil)
}

// compile keeps the machine code in cacheDir, unless that is "".
func compile(ctx context.Context, wasm []byte, cacheDir string) (m *module, err error) {
	m = &module{}
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(maxMemory / pageSize).WithDebugInfoEnabled(false)
	if cacheDir != "" {
		if m.cache, err = wazero.NewCompilationCacheWithDir(cacheDir); err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(m.cache)
	}
	m.runtime = wazero.NewRuntimeWithConfig(ctx, config)
	if m.compiled, err = m.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), wasm); err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

// start checks that the module has a guest's interface, and learns its names.
func (m *module) start(ctx context.Context, name string) error {
	i32 := api.ValueTypeI32
	for export, params := range map[string][]api.ValueType{"describe": nil, "reserve": {i32}, "parse": {i32, i32}} {
		function := m.compiled.ExportedFunctions()[export]
		if function == nil || !slices.Equal(function.ParamTypes(), params) || !slices.Equal(function.ResultTypes(), []api.ValueType{i32}) {
			return fmt.Errorf("the module has no fitting function %q", export)
		}
	}
	if memory := m.compiled.ExportedMemories()["memory"]; memory == nil || memory.Min() == 0 || memory.Min() > baseMemory/pageSize {
		return fmt.Errorf("the module must export a memory that starts below %d MB", baseMemory/megabyte)
	}
	_, err := m.runtime.NewHostModuleBuilder(hostModule).NewFunctionBuilder().
		WithGoModuleFunction(api.GoModuleFunc(refuel), nil, []api.ValueType{i32}).Export(hostFunction).
		Instantiate(ctx)
	if err != nil {
		return err
	}
	guest, err := instantiate(ctx, m)
	if err != nil {
		return err
	}
	defer guest.close()
	// wazero falls back to its interpreter silently; only the types tell.
	m.engine = "compiler"
	if strings.Contains(reflect.TypeOf(guest.entry).String(), "interpreter") {
		m.engine = "interpreter"
	}
	m.grammar, err = guest.describe(ctx, name)
	return err
}

// close frees the machine code. No instance may be running.
func (m *module) close() {
	// These fail only in closing a guest's files, or unmapping what is not mapped.
	_ = m.runtime.Close(context.Background())
	if m.cache != nil {
		_ = m.cache.Close(context.Background())
	}
}
