package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// scale indexes many files in two goes with a kill between them, and then asks about them.
func (s *soak) scale(ctx context.Context) error {
	s.files = cmp.Or(s.files, 100_000)
	project := layoutOf(s.files)
	if err := project.generate(s.root); err != nil {
		return err
	}
	d, err := readDisk(s.root)
	if err != nil {
		return err
	}
	s.report("%d files, %d MB, %d functions; a cap of %d MB", len(d.paths), d.bytes/megabyte, len(d.names), s.cap/megabyte)
	v, err := s.indexAcrossAKill(ctx, project.files)
	if err != nil {
		return err
	}
	defer v.kill()
	rare, hub := firstName(project.files/4, 1), firstName(0, 0)
	for _, step := range []struct {
		what string
		ask  question
		name string
	}{
		{"find a symbol", askDeclaration, rare},
		{"find text", askText, rare},
		{fmt.Sprintf("references, %d of them", len(d.called[rare])), askReferences, rare},
		{fmt.Sprintf("references, %d of them", len(d.called[hub])), askReferences, hub},
		{"a map", askMap, hub},
		{"a map again", askMap, hub},
		{"a patch, and a search for its text", s.patch, rare},
		{"a rename, and the references after it", s.renameAndAsk, rare},
		{fmt.Sprintf("%d dense files of 2 to 8 MB arrive", len(denseFiles)), s.addDenseFiles, hub},
		{"a map after these changes", askMap, hub},
	} {
		if err := step.ask(ctx, v, d, step.name); err != nil {
			return err
		}
		s.reportStep(v, step.what)
	}
	status, err := v.status(ctx)
	if err != nil {
		return err
	}
	return checkIntegrity(status.Database)
}

func (s *soak) reportStep(v *server, what string) {
	s.report("%8.2f s of processor  now %4d MB  peak %4d MB  %s", v.lap().Seconds(), v.memory("VmRSS")/megabyte, v.peak.Load()/megabyte, what)
}

// indexAcrossAKill returns a server that has finished what a killed one began.
func (s *soak) indexAcrossAKill(ctx context.Context, files int) (*server, error) {
	first, before, err := s.indexUntil(ctx, files/2)
	if err != nil {
		return nil, err
	}
	s.reportStep(first, fmt.Sprintf("killed after %d files", before.Parsed))
	first.kill()
	if before.Parsed == files {
		return nil, errors.New("indexing ended before the kill; generate more files")
	}
	second, after, err := s.indexUntil(ctx, files)
	if err != nil {
		return nil, err
	}
	s.reportStep(second, fmt.Sprintf("resumed and parsed %d more; the index has %d MB", after.Parses, after.Bytes/megabyte))
	if again := before.Parsed + after.Parses - files; again > files/20 {
		second.kill()
		return nil, fmt.Errorf("%d files were parsed again after the kill", again)
	}
	return second, nil
}

// indexUntil starts a server, and waits until it has indexed so many files.
func (s *soak) indexUntil(ctx context.Context, files int) (*server, indexStatus, error) {
	v, err := s.serve(ctx)
	if err != nil {
		return nil, indexStatus{}, err
	}
	for {
		status, err := v.status(ctx)
		if err == nil && status.Parsed > 0 && status.Parsed < files && status.Pending == 0 {
			err = fmt.Errorf("indexing ended after %d of %d files", status.Parsed, files)
		}
		if err != nil {
			v.kill()
			return nil, status, err
		}
		if status.Parsed >= files {
			return v, status, nil
		}
		time.Sleep(time.Duration(s.files) * 5 * time.Microsecond)
	}
}

// askMap expects the function that most others call among the first of a map.
func askMap(ctx context.Context, v *server, _ *disk, hub string) error {
	type symbol struct{ Name string }
	var reply struct {
		Symbols []symbol
		Limits  []string
	}
	err := v.insist(ctx, "overview", args{"budget": 8000}, &reply)
	if err == nil && !slices.Contains(reply.Symbols, symbol{hub}) {
		return fmt.Errorf("the map lacks %s: %v", hub, reply)
	}
	return err
}
