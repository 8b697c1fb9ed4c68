package edit

import (
	"context"
	"slices"

	"tenon/internal/journal"
	"tenon/internal/workspace"
)

// Files describes recorded steps.
func Files(steps []journal.Step) []FileChange {
	return describe(changesOf(steps, originsByContent(steps)))
}

// Show describes what recorded steps did: files, symbols and diff.
func (e *Editor) Show(ctx context.Context, steps []journal.Step) (*Result, error) {
	d, err := newDraft(ctx, e, nil, Request{})
	if err != nil {
		return nil, err
	}
	changes := changesOf(steps, originsByContent(steps))
	all, err := d.parseAll(ctx, changes)
	for _, found := range all {
		for _, symbol := range found.symbols {
			symbol.Version = "" // It may no longer be current.
			d.result.Symbols = append(d.result.Symbols, symbol)
		}
	}
	d.result.Files, d.result.Diff = describe(changes), unifiedDiff(changes, e.Masking)
	return &d.result, err
}

// Standing is how a file of a change under review stands now.
type Standing struct {
	File string `json:"file"`
	// Holds is "before" or "after", or "other" for someone else's work.
	Holds string `json:"holds"`
}

// Standings compares the files of recorded steps with the disk. The diff leads
// from the old content to the current one, for those that hold neither side.
func (e *Editor) Standings(steps []journal.Step) (standings []Standing, diff string) {
	var foreign []journal.Step
	for _, step := range steps {
		if step.Old.Kind != journal.File && step.New.Kind != journal.File {
			continue
		}
		var now journal.State
		content, err := e.Root.ReadFile(step.Path, workspace.MaxFileSize)
		if err == nil {
			now = journal.State{Kind: journal.File, Mode: step.Old.Mode, Content: content}
		}
		side := slices.Index([]string{step.Old.Version(), step.New.Version()}, now.Version())
		if side < 0 {
			foreign = append(foreign, journal.Step{Path: step.Path, Old: step.Old, New: now})
		}
		standings = append(standings, Standing{step.Path, []string{"other", "before", "after"}[side+1]})
	}
	return standings, unifiedDiff(changesOf(foreign, nil), e.Masking)
}
