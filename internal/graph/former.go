package graph

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/git"
	"tenon/internal/index"
	"tenon/internal/journal"
	"tenon/internal/workspace"
)

// FormerInJournal returns what brings back the files as they were before a change or a transaction.
func FormerInJournal(ctx context.Context, j *journal.Journal, change string) (former []index.Change, err error) {
	if journal.IsTransaction(change) {
		return formerInTransaction(ctx, j, change)
	}
	if _, err := j.Get(ctx, change); err != nil {
		return nil, err
	}
	steps, err := j.Steps(ctx, change)
	for _, step := range steps {
		if step.Old.Kind == journal.File || step.New.Kind == journal.File {
			former = append(former, index.Change{Path: step.Path, Content: step.Old.Content, Deleted: step.Old.Kind != journal.File})
		}
	}
	return former, err
}

func formerInTransaction(ctx context.Context, j *journal.Journal, id string) (former []index.Change, err error) {
	if _, err := j.TransactionStatus(ctx, id); err != nil {
		return nil, err
	}
	changes, err := j.List(ctx, journal.Filter{Transaction: id})
	seen := map[string]bool{}
	for _, change := range slices.Backward(changes) { // the first change to a file holds its former state
		states, err := FormerInJournal(ctx, j, change.ID)
		if err != nil {
			return nil, err
		}
		for _, state := range states {
			if !seen[state.Path] {
				seen[state.Path], former = true, append(former, state)
			}
		}
	}
	return former, err
}

// FormerInGit returns what brings back the files as they were at a revision, or
// for one that ends in "...", where HEAD branched from it. Untracked files count
// as added.
func FormerInGit(ctx context.Context, s *index.Snapshot, revision string) ([]index.Change, error) {
	repo := git.Find(s.Root().Path())
	if repo == nil {
		return nil, failure.New(failure.Unavailable, "the root is in no git repository")
	}
	below, err := filepath.Rel(repo.Top, s.Root().Path())
	if err != nil {
		return nil, err
	}
	differences, err := repo.Differences(ctx, revision, filepath.ToSlash(below))
	if err != nil {
		return nil, err
	}
	differences = slices.DeleteFunc(differences, func(d git.Difference) bool {
		_, skipped := s.WhySkipped(d.Path)
		return skipped || workspace.Blocked(d.Path, false) != "" || strings.HasSuffix(d.Path, "/")
	})
	var blobs []string
	for _, d := range differences {
		if d.Blob != "" {
			blobs = append(blobs, d.Blob)
		}
	}
	contents, err := repo.Blobs(ctx, blobs)
	if err != nil {
		return nil, err
	}
	former := make([]index.Change, len(differences))
	for i, d := range differences {
		former[i] = index.Change{Path: d.Path, Content: contents[d.Blob], Deleted: d.Blob == ""}
	}
	return former, nil
}
