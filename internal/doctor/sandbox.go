package doctor

import (
	"context"
	"errors"
	"fmt"

	"tenon/internal/config"
	"tenon/internal/languages"
	"tenon/internal/sandbox"
)

const sample = "package p\n\nfunc Answer() int { return 42 }\n"

func (e *examination) sandbox(ctx context.Context) {
	cache := e.host.ModuleCache()
	box := sandbox.New(sandbox.Options{CacheDir: cache, Added: languages.AddedModule})
	defer box.Close()
	file, err := languages.Extract(ctx, box, languages.Named("go"), []byte(sample))
	if err == nil && (len(file.Symbols) != 1 || file.Symbols[0].Name != "Answer") {
		err = errors.New("its tree was wrong")
	}
	switch {
	case err != nil:
		e.fault(Broken, "sandbox", fmt.Sprintf("a sample of Go could not be parsed: %v", err), "lift any limit on memory, or install Tenon again")
	case box.Stats().Engine == "interpreter":
		e.fault(Degraded, "sandbox", "parsed a sample in the interpreter, as there is no executable memory or no compiler for this processor: "+
			"answers are the same, but indexing is much slower",
			"let Tenon map executable memory (systemd's MemoryDenyWriteExecute, SELinux's execmem), or run `tenon index` once where it may")
	default:
		e.ok("sandbox", "parsed a sample, with the compiler")
		e.compileCache(cache)
	}
	e.addedGrammars(ctx, box)
}

func (e *examination) compileCache(dir string) {
	if _, err := config.CheckWritable(dir); err != nil {
		e.fault(Degraded, "compile_cache", fmt.Sprintf("%v: compiled grammars are not saved, so starts are slower", err), setStateDir)
	} else {
		e.ok("compile_cache", "%s", dir)
	}
}

func (e *examination) addedGrammars(ctx context.Context, box *sandbox.Sandbox) {
	for _, added := range languages.ReadAdded(e.options.Dirs.Grammars()) {
		err := added.Problem
		if err == nil {
			_, err = box.Parse(ctx, added.Name, nil)
		}
		if err != nil {
			e.fault(Degraded, "grammar", fmt.Sprintf("the added grammar %s cannot be used: %v", added.Name, err), "add it again, or run `tenon grammar remove "+added.Name+"`")
		} else {
			e.ok("grammar", "%s, added in %s", added.Name, added.Dir)
		}
	}
}
