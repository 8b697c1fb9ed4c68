package sandbox_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tenon/internal/sandbox"
	"tenon/internal/sandbox/sandboxtest"
)

func marked(marker string) []byte { return []byte("package p // " + marker + "\nvar x = 1\n") }

// endless is a file that loops, and is large enough that fuel will not end that soon.
var endless = append(marked(sandboxtest.Loops), strings.Repeat("\n", 2<<20)...)

func wantFault(t *testing.T, err error, cause sandbox.Cause, permanent bool) {
	t.Helper()
	var fault *sandbox.Fault
	if !errors.As(err, &fault) {
		t.Fatalf("got %v, want a fault", err)
	}
	if fault.Cause != cause || fault.Permanent() != permanent || fault.Reason == "" || strings.Contains(fault.Reason, "\n") {
		t.Errorf("got %s (permanent: %v) %q, want %s (permanent: %v)", fault.Cause, fault.Permanent(), fault.Reason, cause, permanent)
	}
}

func checkSoundFile(t *testing.T, box *sandbox.Sandbox) {
	t.Helper()
	source := fixture(t, "go").source
	want := mustParse(t, sandboxtest.Shared(), "go", source)
	if !slices.Equal(mustParse(t, box, "go", source).Records(), want.Records()) {
		t.Error("a sound file got a wrong tree")
	}
}

// startEndless returns once the guest is running. The channel gives its error.
func startEndless(ctx context.Context, box *sandbox.Sandbox) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := box.Parse(ctx, "go", endless)
		done <- err
	}()
	for box.Stats().Instances == 0 && len(done) == 0 {
		time.Sleep(time.Millisecond)
	}
	return done
}

func TestMisbehavingModuleLosesOnlyItsFile(t *testing.T) {
	for marker, cause := range map[string]sandbox.Cause{
		sandboxtest.Loops:             sandbox.OutOfFuel,
		sandboxtest.FillsForEver:      sandbox.OutOfFuel,
		sandboxtest.Branches:          sandbox.OutOfFuel,
		sandboxtest.Recurses:          sandbox.Trapped,
		sandboxtest.WritesOutOfBounds: sandbox.Trapped,
		sandboxtest.EatsMemory:        sandbox.OutOfMemory,
		sandboxtest.ReturnsBadTree:    sandbox.BadTree,
		sandboxtest.ReturnsBadAnswer:  sandbox.BadTree,
	} {
		t.Run(marker, func(t *testing.T) {
			box := sandboxtest.Misbehaving(t, "go")
			checkSoundFile(t, box)
			_, err := box.Parse(t.Context(), "go", marked(marker))
			wantFault(t, err, cause, true)
			if stats := box.Stats(); stats.Faults != 1 || stats.Instances != 0 {
				t.Errorf("want one fault and its instances gone, got %+v", stats)
			}
			checkSoundFile(t, box)
		})
	}
}

func TestOtherWorkGoesOnBesideARunawayGuest(t *testing.T) {
	box := sandboxtest.Misbehaving(t, "go")
	ctx, cancel := context.WithCancel(t.Context())
	done := startEndless(ctx, box)
	for range 3 {
		checkSoundFile(t, box)
		mustParse(t, box, "python", []byte("x = 1\n"))
		runtime.GC() // stops the world, so it needs the guest to call out
	}
	cancel()
	err := <-done
	wantFault(t, err, sandbox.Cancelled, false)
	if !errors.Is(err, context.Canceled) || box.Stats().Faults != 0 {
		t.Errorf("got %v and %+v, want a plain cancellation", err, box.Stats())
	}
}

func TestCloseStopsARunawayGuest(t *testing.T) {
	box := sandboxtest.Misbehaving(t, "go")
	done := startEndless(t.Context(), box)
	box.Close()
	wantFault(t, <-done, sandbox.Unavailable, false)
	_, err := box.Parse(t.Context(), "go", nil)
	wantFault(t, err, sandbox.Unavailable, false)
	if n := box.Stats().Instances; n != 0 {
		t.Errorf("%d instances outlive Close", n)
	}
}

func TestTimeoutDoesNotBlameTheFile(t *testing.T) {
	box := newSandbox(t, sandbox.Options{
		CacheDir: sandboxtest.CacheDir(),
		Added:    sandboxtest.Modules(map[string][]byte{"go": sandboxtest.MisbehavingModule(t)}),
		Timeout:  20 * time.Millisecond,
	})
	_, err := box.Parse(t.Context(), "go", endless)
	wantFault(t, err, sandbox.TimedOut, false)
}

func TestFileIsNotBlamedForAnInstanceThatAnotherDamaged(t *testing.T) {
	for _, parser := range []string{"", "stock"} {
		t.Setenv("TENON_PARSER", parser)
		box := sandboxtest.Misbehaving(t, "go")
		mustParse(t, box, "go", marked(sandboxtest.Poisons))
		checkSoundFile(t, box)
	}
}

func TestDriverHandsOverToTheStockRuntime(t *testing.T) {
	t.Setenv("TENON_PARSER", "")
	// A node with more children than the driver can count.
	crowded := []byte("package p\n" + strings.Repeat("//\n", 1<<16) + "var x int\n")
	for _, source := range [][]byte{marked(sandboxtest.CrashDriver), crowded} {
		box := sandboxtest.Misbehaving(t, "go")
		tree := mustParse(t, box, "go", source)
		if tree.Root().HasError() || !tree.Root().Has("var_declaration") {
			t.Errorf("wrong tree: %.200s", tree.Root())
		}
		if stats := box.Stats(); stats.HandedOver != 1 || stats.Batch != 0 || stats.Faults != 0 {
			t.Errorf("want one hand-over, got %+v", stats)
		}
	}
}

func TestConcurrentParsesKeepToTheirOwnFiles(t *testing.T) {
	box := sandboxtest.Misbehaving(t, "go")
	var group sync.WaitGroup
	for i := range 64 {
		group.Go(func() {
			if i%8 == 0 {
				if _, err := box.Parse(t.Context(), "go", marked(sandboxtest.WritesOutOfBounds)); err == nil {
					t.Error("a crashing file got a tree")
				}
				box.Release()
				return
			}
			tree, err := box.Parse(t.Context(), "go", []byte(strings.Repeat("var x int\n", i*20)))
			if err != nil {
				t.Error(err)
			} else if n := len(slices.Collect(tree.Root().Parts())); n != i*20 {
				t.Errorf("got %d declarations, want %d", n, i*20)
			}
		})
	}
	group.Wait()
	if stats := box.Stats(); stats.Faults != 8 || stats.Batch+stats.Stock != 56 {
		t.Errorf("got %+v", stats)
	}
}
