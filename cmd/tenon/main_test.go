package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tenon/internal/sandbox/sandboxtest"
)

// TestMain puts this binary on the PATH as "tenon", where it runs main.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tenon": main}) }

// newStateDir returns an empty state folder that, where links work, shares the
// tests' compiled grammars.
func newStateDir(t testing.TB) string {
	state := t.TempDir()
	if shared := sandboxtest.CacheDir(); shared != "" && os.MkdirAll(shared, 0o700) == nil && os.Mkdir(filepath.Join(state, "cache"), 0o700) == nil {
		_ = os.Symlink(shared, filepath.Join(state, "cache", "modules")) // without it they are compiled again
	}
	return state
}

// TestCommandLine runs the scripts in testdata, which have two more commands:
// "status N ARGS" runs tenon and checks its exit status; for "module", see writeModule.
func TestCommandLine(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TENON_STATE_DIR", newStateDir(t))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"module": writeModule,
			"status": func(script *testscript.TestScript, _ bool, args []string) {
				got, err := 0, script.Exec("tenon", args[1:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					got = exit.ExitCode()
				} else {
					script.Check(err)
				}
				if strconv.Itoa(got) != args[0] {
					script.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
		},
	})
}
