package task

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"tenon/internal/git"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/journal"
)

// mostVersions bounds the search through one file's former contents.
const mostVersions = 500

// HeadCommit returns the commit that is checked out at a snapshot's root, or "".
func HeadCommit(ctx context.Context, s *index.Snapshot) string {
	repo := git.Find(s.Root().Path())
	if repo == nil {
		return ""
	}
	commit, err := repo.Run(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil {
		return "" // without git or a commit, the journal is the only source of former contents
	}
	return strings.TrimSpace(string(commit))
}

// Baseline returns what brings back the text files as they were when the task was
// opened, whoever changed them. Their contents are sought by hash, in the journal
// and in git. A file that is in neither is listed as lost and counts as new.
func (t *Task) Baseline(ctx context.Context, s *index.Snapshot, j *journal.Journal) (former []index.Change, lost []string, err error) {
	var committed []index.Change
	if t.Commit != "" {
		committed, _ = graph.FormerInGit(ctx, s, t.Commit) // what git cannot give is reported as lost
	}
	for _, path := range FilesOf(s).Since(t.Base) {
		isOriginal := func(content []byte) bool { return mark(sha256.Sum256(content)) == t.Base[path] }
		past, err := j.Replaced(ctx, path, mostVersions)
		if err != nil {
			return nil, nil, err
		}
		if i := slices.IndexFunc(past, func(r journal.Replaced) bool { return isOriginal(r.Content) }); i >= 0 {
			former = append(former, index.Change{Path: path, Content: past[i].Content})
		} else if c, ok := find(committed, func(c index.Change) bool { return c.Path == path && !c.Deleted && isOriginal(c.Content) }); ok {
			former = append(former, c)
		} else if s.File(path) != nil {
			former = append(former, index.Change{Path: path, Deleted: true})
			if t.Base[path] != "" {
				lost = append(lost, path)
			}
		}
	}
	return former, lost, ctx.Err()
}
