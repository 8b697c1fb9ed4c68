package edit_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/internal/edit"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/journal"
	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/text"
)

// swapEverywhere replaces the first from in each file of a snapshot.
func swapEverywhere(d *edit.Draft, s *index.Snapshot, from, to string) error {
	for _, file := range s.Files() {
		doc, err := s.Document(file)
		if err != nil {
			return err
		}
		if at := bytes.Index(doc.Text, []byte(from)); at >= 0 {
			if err := d.Splice(file.Path, doc, text.Splice{Start: at, End: at + len(from), Text: to}); err != nil {
				return err
			}
		}
	}
	return nil
}

func swapOperation(late bool) edit.Operation {
	return edit.Operation{Arguments: edit.Arguments{Needs: []string{"old", "to"}}, Late: late, Plan: func(ctx context.Context, d *edit.Draft, e edit.Edit) error {
		snapshot := d.Before
		if late {
			snapshot = d.After
		}
		s, err := snapshot(ctx)
		if err != nil {
			return err
		}
		return swapEverywhere(d, s, e.Old, e.To)
	}}
}

func TestExtensionsJoinTheChangeAndItsPlan(t *testing.T) {
	p := indextest.New(t, "-- a.txt --\nsum\n-- b.txt --\nsum, see a.txt\n")
	editor := &edit.Editor{
		Root: p.Root, Index: p.Index, Journal: journal.Open(p.Root, p.Dirs, time.Hour), Sandbox: sandboxtest.Shared(), PlanDir: t.TempDir(),
		Extensions: edit.Extensions{
			Operations: map[string]edit.Operation{"swap": swapOperation(false), "swap-late": swapOperation(true)},
			Moved: func(ctx context.Context, d *edit.Draft, moves []edit.Move) error {
				s, err := d.Before(ctx)
				if err != nil {
					return err
				}
				return swapEverywhere(d, s, moves[0].From, moves[0].To)
			},
			Review: func(ctx context.Context, d *edit.Draft, _ []edit.SymbolChange) error {
				s, err := d.After(ctx)
				if err != nil {
					return err
				}
				for _, file := range s.Files() {
					doc, _ := s.Document(file)
					d.Mention(edit.Mention{File: file.Path, Text: strings.TrimSpace(string(doc.Text))})
				}
				return nil
			},
		},
	}
	defer editor.Journal.Release()
	request := edit.Request{DryRun: true, Edits: []edit.Edit{
		{Op: "swap-late", Old: "total", To: "grand total"},
		{Op: "swap", Old: "sum", To: "total"},
		{Op: "move", Target: "a.txt", To: "c.txt"},
	}}
	dry, err := editor.Edit(t.Context(), request)
	must(t, err)
	want := []edit.Mention{{File: "b.txt", Text: "grand total, see c.txt"}, {File: "c.txt", Text: "grand total"}}
	if !slices.Equal(dry.Mentions, want) {
		t.Fatalf("the review saw %v", dry.Mentions)
	}

	p.Write("late.txt", "sum\n")
	if _, err := editor.Edit(t.Context(), edit.Request{Plan: dry.Plan}); !failure.Is(err, failure.VersionConflict) {
		t.Fatalf("a plan that a new use has overtaken: %v", err)
	}
	p.Remove("late.txt")
	_, err = editor.Edit(t.Context(), edit.Request{Plan: dry.Plan})
	must(t, err)
	for _, file := range want {
		if got, err := p.Root.ReadFile(file.File, 100); string(got) != fmt.Sprintln(file.Text) {
			t.Errorf("%s holds %q (%v)", file.File, got, err)
		}
	}
}
