package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tenon/grammars"
)

const zigVersion = "0.15.2"

var (
	compileFlags = []string{"--target=wasm32-wasi", "-O2", "-g0", "-DNDEBUG"}
	// Zig puts the stack first in memory, so that overflowing it traps.
	linkFlags = []string{"-mexec-model=reactor", "-s", "-Wl,-z,stack-size=1048576"}
	// Our own files must compile without warnings; others' are not ours to mend.
	strictFlags = []string{"-Wall", "-Werror"}
)

// linker builds modules. Zig caches each object by its inputs.
type linker struct {
	runtimeFlags []string
	common       []string // objects that every module has
	parsers      []string // objects of the stock parser and the batch driver
}

var parserSources = []string{"wasm/stock.c", "wasm/driver/driver.c"}

func newLinker(runtime grammars.Pin) (*linker, error) {
	lib := sourceDir(runtime)
	l := &linker{runtimeFlags: []string{"-isystem", lib + "/include", "-isystem", lib + "/src"}}
	upstream, err := compile("runtime", []string{lib + "/src/lib.c"}, l.runtimeFlags)
	if err != nil {
		return nil, err
	}
	ours, err := compile("common", []string{"wasm/guest.c", "wasm/no_system.c"}, l.runtimeFlags, strictFlags)
	if err != nil {
		return nil, err
	}
	l.common = append(upstream, ours...)
	l.parsers, err = compile("common", parserSources, l.runtimeFlags, strictFlags)
	return l, err
}

func grammarFlags(spec grammars.Spec) []string {
	return []string{"-w", "-I", sourceDir(spec.Pin), "-DLANGUAGE_FUNCTION=" + cmp.Or(spec.Function, "tree_sitter_"+spec.Name)}
}

func (l *linker) module(spec grammars.Spec) ([]byte, error) {
	sources := []string{"wasm/grammar.c"}
	if _, err := os.Stat(sourceDir(spec.Pin) + "/scanner.c"); err == nil {
		sources = append(sources, "wasm/grammar_scanner.c")
	}
	repaired, err := repairScanner(spec)
	if err != nil {
		return nil, err
	}
	objects, err := compile(spec.Name, sources, repaired, grammarFlags(spec))
	if err != nil {
		return nil, err
	}
	return link(spec.Name, slices.Concat(l.common, l.parsers, objects))
}

// repairScanner writes a copy of the scanner with the grammar's repairs, if it has
// any, and returns the flags that make the compiler take that copy.
func repairScanner(spec grammars.Spec) ([]string, error) {
	if len(spec.Repairs) == 0 {
		return nil, nil
	}
	source, err := os.ReadFile(sourceDir(spec.Pin) + "/scanner.c")
	if err != nil {
		return nil, err
	}
	for _, repair := range spec.Repairs {
		if bytes.Count(source, []byte(repair[0])) != 1 {
			return nil, fmt.Errorf("the scanner of %s does not hold %q exactly once", spec.Name, repair[0])
		}
		source = bytes.Replace(source, []byte(repair[0]), []byte(repair[1]), 1)
	}
	dir := workDir + "/" + spec.Name + "-repaired"
	return []string{"-I", dir}, writeFile(dir+"/scanner.c", source)
}

// misbehavingModule renames the functions that wasm/misbehaving.c wraps.
func (l *linker) misbehavingModule(spec grammars.Spec) ([]byte, error) {
	const name = "misbehaving"
	grammar, err := compile(name, []string{"wasm/grammar.c"}, grammarFlags(spec), []string{"-Dguest_language=sound_language"})
	if err != nil {
		return nil, err
	}
	parsers, err := compile(name, parserSources, l.runtimeFlags, []string{"-Dstock_parse=sound_stock_parse", "-Dbatch_parse=sound_batch_parse"})
	if err != nil {
		return nil, err
	}
	faults, err := compile(name, []string{"wasm/misbehaving.c"}, grammarFlags(spec))
	if err != nil {
		return nil, err
	}
	return link(name, slices.Concat(l.common, parsers, grammar, faults))
}

// compile returns the objects, whose names start with prefix.
func compile(prefix string, sources []string, flags ...[]string) ([]string, error) {
	var objects []string
	for _, source := range sources {
		object := workDir + "/" + prefix + "-" + strings.TrimSuffix(filepath.Base(source), ".c") + ".o"
		args := slices.Concat([]string{"cc", "-c", source, "-o", object}, compileFlags, slices.Concat(flags...))
		if _, err := run("zig", args...); err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}

func link(name string, objects []string) ([]byte, error) {
	module := workDir + "/" + name + ".wasm"
	if _, err := run("zig", slices.Concat([]string{"cc", "-o", module}, compileFlags, linkFlags, objects)...); err != nil {
		return nil, err
	}
	return os.ReadFile(module)
}
