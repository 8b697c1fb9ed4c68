package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// stillName is declared and called in files that never change, so its answers can be checked
// while the others do.
const stillName = "Fn9999999"

var stillFiles = map[string]string{
	"still/a/a.go": "package a\n\nfunc " + stillName + "() {\n}\n",
	"still/b/b.go": "package b\n\nimport \"soak/still/a\"\n\nfunc init() {\n\ta." + stillName + "()\n}\n",
}

// sharing is the trial of many servers on one repository.
type sharing struct {
	*soak
	project layout
	still   *disk
	running []*server
	health  *health

	renames    int
	renameTime time.Duration // of the last one by a server
	applied    map[string]int
	answers    atomic.Int64
	spent      time.Duration // processor time of the servers that have ended
}

// survivors is how many of the first servers are never killed, so that a leak would show.
func (r *sharing) survivors() int { return r.servers / 2 }

// share makes one change after another.
func (s *soak) share(ctx context.Context) (err error) {
	if s.servers < 2 {
		return errors.New("it takes two servers at least")
	}
	r := &sharing{soak: s, project: layoutOf(cmp.Or(s.files, 300)), applied: map[string]int{}}
	defer r.stop()
	if err := r.start(ctx); err != nil {
		return err
	}
	start, rounds := time.Now(), 0
	for ; time.Since(start) < s.length || rounds < len(changes); rounds++ {
		next := pick(s.random, changes)
		if rounds < len(changes) {
			next = changes[rounds]
		}
		if err := r.round(ctx, next); err != nil {
			return fmt.Errorf("round %d, among the %s: %w", rounds, next.name, err)
		}
		r.health.noteMemory(r.running[:r.survivors()])
	}
	for _, v := range r.running {
		if _, err := v.status(ctx); err != nil {
			return err
		}
	}
	r.stop()
	s.report("%d servers on %d files for %v, on %.2f cores", s.servers, r.project.files, time.Since(start).Round(time.Second), r.spent.Seconds()/time.Since(start).Seconds())
	for _, c := range changes {
		s.report("%6d %s", r.applied[c.name], c.name)
	}
	s.report("%6d answers, all as on the disk", r.answers.Load())
	return r.health.verdict(s.report)
}

func (r *sharing) start(ctx context.Context) (err error) {
	for path, source := range stillFiles {
		err = errors.Join(err, writeFile(r.root, path, source))
	}
	if err != nil {
		return err
	}
	if r.still, err = readDisk(r.root); err != nil {
		return err
	}
	err = errors.Join(r.project.generate(r.root), r.git(ctx, "init", "--initial-branch="+branches[0]), r.commit(ctx))
	for _, branch := range branches[1:] {
		err = errors.Join(err, r.git(ctx, "branch", branch))
	}
	for err == nil && len(r.running) < r.servers {
		var v *server
		if v, err = r.serve(ctx); err == nil {
			r.running = append(r.running, v)
		}
	}
	if err != nil {
		return err
	}
	var status indexStatus
	for _, v := range r.running {
		if err := v.call(ctx, "admin", args{"action": "reindex"}, &status); err != nil {
			return err
		}
	}
	r.health, err = watchHealth(status.Database)
	return err
}

func (r *sharing) stop() {
	for _, v := range r.running {
		r.spent += v.kill()
	}
	if r.running = nil; r.health != nil {
		r.health.stop()
	}
}

// round makes a change while the survivors are busy with questions. Then it asks every server at
// once, straight away, about the function that was touched and about another.
func (r *sharing) round(ctx context.Context, c change) error {
	before, err := readDisk(r.root)
	if err != nil {
		return err
	}
	touched := stillName
	for touched == stillName {
		touched = pick(r.random, before.names)
	}
	var meanwhile errgroup.Group
	for _, v := range r.running[:r.survivors()] {
		meanwhile.Go(func() error { return r.ask(ctx, v, r.still, stillName, askDeclaration, askReferences, askSource) })
	}
	if err := errors.Join(c.apply(r, ctx, before, touched), meanwhile.Wait()); err != nil {
		return err
	}
	r.applied[c.name]++
	d, err := readDisk(r.root)
	if err != nil {
		return err
	}
	var after errgroup.Group
	for i, v := range r.running {
		names := []string{touched, firstName(r.project.files, r.renames), pick(r.random, d.names)}
		whole := r.random.IntN(len(r.running)) < 2
		after.Go(func() error {
			if err := r.askAbout(ctx, v, d, names, whole); err != nil {
				return fmt.Errorf("server %d: %w", i, err)
			}
			return nil
		})
	}
	return after.Wait()
}

func (r *sharing) askAbout(ctx context.Context, v *server, d *disk, names []string, wholeGraph bool) (err error) {
	for _, name := range names {
		if slices.Contains(d.names, name) {
			err = errors.Join(err, r.ask(ctx, v, d, name, askReferences, askSource))
		}
		err = errors.Join(err, r.ask(ctx, v, d, name, askDeclaration, askText))
	}
	if wholeGraph {
		err = errors.Join(err, r.ask(ctx, v, d, "", askAllCalls))
	}
	return err
}

func (r *sharing) ask(ctx context.Context, v *server, d *disk, name string, questions ...question) error {
	for _, ask := range questions {
		if err := ask(ctx, v, d, name); err != nil {
			return err
		}
		r.answers.Add(1)
	}
	return nil
}
