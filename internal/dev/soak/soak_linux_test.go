package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tenon/internal/cli"
	"tenon/internal/sandbox/sandboxtest"
)

// TestMain is Tenon itself when it is started as a server.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

func newSoak(t *testing.T) *soak {
	s := &soak{tenon: os.Args[0], files: 60, cap: 1024 * megabyte, servers: 3, random: rand.New(rand.NewPCG(1, 0)), out: t.Output(), root: t.TempDir(), state: t.TempDir()}
	if shared := sandboxtest.CacheDir(); os.MkdirAll(shared, 0o700) == nil && os.Mkdir(filepath.Join(s.state, "cache"), 0o700) == nil {
		_ = os.Symlink(shared, filepath.Join(s.state, "cache", "modules")) // without it they are compiled again
	}
	return s
}

func TestServersAgreeWithTheDiskAfterEachKindOfChange(t *testing.T) {
	if err := newSoak(t).share(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func TestAStaleAnswerAndAServerOverItsCapAreNoticed(t *testing.T) {
	s := newSoak(t)
	if err := layoutOf(s.files).generate(s.root); err != nil {
		t.Fatal(err)
	}
	d, err := readDisk(s.root)
	if err != nil {
		t.Fatal(err)
	}
	moved := emptyDisk()
	for _, path := range d.paths {
		moved.add(path, "\n"+d.sources[path])
	}
	v, err := s.serve(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer v.kill()
	hub := firstName(0, 0)
	for i, ask := range []question{askDeclaration, askText, askReferences, askSource, askAllCalls} {
		if right, wrong := ask(t.Context(), v, d, hub), ask(t.Context(), v, moved, hub); right != nil || wrong == nil {
			t.Errorf("question %d: %v against the disk, %v against another", i, right, wrong)
		}
	}
	s.cap = megabyte
	if err := s.scale(t.Context()); err == nil || !strings.Contains(err.Error(), "over the cap") {
		t.Errorf("with a cap of 1 MB: %v", err)
	}
}
