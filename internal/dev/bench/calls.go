package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// drawn is how many symbols the warm calls ask about.
const drawn = 300

// symbol is something to ask about.
type symbol struct{ target, name string }

// question is a kind of call.
type question struct {
	name, tool string
	about      func(symbol) args
}

var (
	read       = question{"read", "read", func(s symbol) args { return args{"targets": []string{s.target}} }}
	find       = question{"find", "find", func(s symbol) args { return args{"query": s.name} }}
	references = question{"references", "graph", func(s symbol) args { return args{"relation": "references", "target": s.target} }}
	outline    = question{"outline", "read", func(s symbol) args { return args{"targets": []string{s.target}, "view": "outline"} }}
	focusedMap = question{"map", "overview", func(s symbol) args { return args{"focus": s.name} }}
)

// draw returns a seeded sample of the functions, methods and types under a root. It uses a
// process of its own, so that the server measured has been asked nothing.
func (b *bench) draw(root string) ([]symbol, error) {
	query := fmt.Sprintf(`SELECT s.target, s.name FROM symbols s JOIN files f ON f.path = s.file
		WHERE f.language = 'go' AND f.role = 'source' AND s.kind IN ('function', 'method', 'struct', 'interface')
		ORDER BY s.id * 2654435761 %% 1000003 LIMIT %d`, drawn)
	output, err := b.command("graph", "sql", "--query", query, "--json", "--budget", "200000", "--read-root", root).Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	var table struct{ Rows [][2]string }
	if err := json.Unmarshal(output, &table); err != nil || len(table.Rows) < drawn {
		return nil, errors.Join(err, fmt.Errorf("%d symbols were drawn, not %d", len(table.Rows), drawn))
	}
	symbols := make([]symbol, drawn)
	for i, r := range table.Rows {
		symbols[i] = symbol{r[0], r[1]}
	}
	return symbols, nil
}

// session runs use with a server on root and the symbols drawn from there.
func (b *bench) session(flag, root string, use func(*server, []symbol) error) error {
	symbols, err := b.draw(root)
	if err != nil {
		return err
	}
	s, err := b.serve(flag, root)
	if err != nil {
		return err
	}
	if err = s.call("admin", args{"action": "coverage"}); err == nil {
		err = use(s, symbols)
	}
	return errors.Join(err, s.close())
}

func (s *server) timed(tool string, arguments args) (time.Duration, error) {
	start := time.Now()
	err := s.call(tool, arguments)
	return time.Since(start), err
}

// pace asks each question about every symbol, and then again.
func (s *server) pace(corpus string, symbols []symbol, questions ...question) error {
	for _, q := range questions {
		var rounds [2][]time.Duration
		for round := range rounds {
			for _, about := range symbols {
				elapsed, err := s.timed(q.tool, q.about(about))
				if err != nil {
					return err
				}
				rounds[round] = append(rounds[round], elapsed)
			}
		}
		row(corpus+": "+q.name+", p95", "%s; %s when first asked", milliseconds(percentile(rounds[1], 95)), milliseconds(percentile(rounds[0], 95)))
	}
	return nil
}

func (b *bench) start() error {
	if err := b.command("index", b.net).Run(); err != nil {
		return err
	}
	var times []time.Duration
	var idle int
	for run := range 4 * b.runs {
		start := time.Now()
		s, err := b.serve("--workspace", b.net)
		if err != nil {
			return err
		}
		if times = append(times, time.Since(start)); run == 0 {
			time.Sleep(2 * time.Second)
			idle = s.memory("VmRSS")
		}
		if err := s.close(); err != nil {
			return err
		}
	}
	row("net: start to first reply", "%s", milliseconds(median(times)))
	row("net: idle memory", "%d MB", idle)
	return nil
}

func (b *bench) warm() error {
	return b.session("--workspace", b.net, func(s *server, symbols []symbol) error {
		if err := s.pace("net", symbols, read, find, references, focusedMap); err != nil {
			return err
		}
		return b.edits(s, symbols)
	})
}

// edits times a patch of a small file, and the questions that follow one.
func (b *bench) edits(s *server, symbols []symbol) error {
	const file = "rpc/tally.go"
	path := filepath.Join(b.net, file)
	if err := os.WriteFile(path, []byte("package rpc\n\nfunc tally() int { return 0 }\n"), 0o644); err != nil {
		return err
	}
	var edits []time.Duration
	after := map[string][]time.Duration{}
	for i, about := range symbols {
		patch := args{"op": "patch", "target": file, "old": fmt.Sprintf("return %d ", i), "text": fmt.Sprintf("return %d ", i+1)}
		elapsed, err := s.timed("edit", args{"edits": []args{patch}})
		if err != nil {
			return err
		}
		edits = append(edits, elapsed)
		q := [...]question{references, references, references, references, focusedMap}[i%5]
		if elapsed, err = s.timed(q.tool, q.about(about)); err != nil {
			return err
		}
		after[q.name] = append(after[q.name], elapsed)
	}
	row("net: a synced edit of a small file, p95", "%s", milliseconds(percentile(edits, 95)))
	for _, q := range []question{references, focusedMap} {
		row("net: "+q.name+" straight after an edit, p95", "%s", milliseconds(percentile(after[q.name], 95)))
	}
	return os.Remove(path)
}

func (b *bench) load() error {
	const callers, period = 128, 5 * time.Second
	mix := []question{read, find, references, outline}
	return b.session("--workspace", b.net, func(s *server, symbols []symbol) error {
		var calls atomic.Int64
		var group errgroup.Group
		start := time.Now()
		for caller := range uint64(callers) {
			group.Go(func() (err error) {
				for random := rand.New(rand.NewPCG(caller, 1)); err == nil && time.Since(start) < period; calls.Add(1) {
					q := mix[random.IntN(len(mix))]
					err = s.call(q.tool, q.about(symbols[random.IntN(len(symbols))]))
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		row("net: 128 concurrent mixed calls", "%.0f a second, %d MB at the peak", float64(calls.Load())/time.Since(start).Seconds(), s.memory("VmHWM"))
		return nil
	})
}

func (b *bench) large() error {
	return b.session("--read-root", b.all, func(s *server, symbols []symbol) error {
		if err := s.pace("src", symbols, find, references); err != nil {
			return err
		}
		row("src: memory after those calls", "%d MB at the peak", s.memory("VmHWM"))
		elapsed, err := s.timed("overview", args{})
		row("src: the first map", "%.1f s, %d MB at the peak", elapsed.Seconds(), s.memory("VmHWM"))
		return err
	})
}
