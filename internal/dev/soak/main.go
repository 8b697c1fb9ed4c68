// Command soak puts real servers under strain and checks their answers against the disk.
//
//	soak -tenon BINARY scale     many files under a memory cap, with a kill half way
//	soak -tenon BINARY servers   many servers on one repository, among edits, branch switches and kills
//
// It reads the servers' memory from /proc, and so needs Linux. docs/limits.md has its figures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

const megabyte = 1 << 20

// soak is one run, in a folder of its own.
type soak struct {
	tenon   string
	files   int
	cap     int64 // bytes of resident memory at which a server is killed
	servers int
	length  time.Duration
	random  *rand.Rand
	out     io.Writer

	root, state string
}

func main() {
	s := &soak{out: os.Stdout}
	flag.StringVar(&s.tenon, "tenon", "./tenon", "the binary")
	flag.IntVar(&s.files, "files", 0, "how many files to generate (default 100000 for scale, 300 for servers)")
	flag.IntVar(&s.servers, "servers", 8, "how many servers run at once")
	flag.DurationVar(&s.length, "for", 10*time.Minute, "how long they run")
	capMB := flag.Int64("cap", 1024, "the MB of resident memory at which a server is killed and the run fails")
	seed := flag.Uint64("seed", 1, "chooses the changes and the questions")
	keep := flag.Bool("keep", false, "leave the project and the state behind")
	flag.Parse()
	s.cap, s.random = *capMB*megabyte, rand.New(rand.NewPCG(*seed, 0))
	if err := s.run(flag.Arg(0), *keep); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func (s *soak) run(name string, keep bool) (err error) {
	trial := map[string]func(context.Context) error{"scale": s.scale, "servers": s.share}[name]
	if trial == nil {
		return errors.New("name a trial: scale or servers")
	}
	if s.tenon, err = filepath.Abs(s.tenon); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "tenon-soak-")
	if err != nil {
		return err
	}
	if keep {
		s.report("working in %s", dir)
	} else {
		defer os.RemoveAll(dir)
	}
	s.root, s.state = filepath.Join(dir, "project"), filepath.Join(dir, "state")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return trial(ctx)
}

func (s *soak) report(format string, values ...any) { fmt.Fprintf(s.out, format+"\n", values...) }

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
