package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/graph"
	"tenon/internal/index"
)

type impactHead struct {
	Target    string `json:"target,omitempty"`
	Since     string `json:"since,omitempty"`
	Risk      string `json:"risk"`
	Reason    string `json:"reason"`
	Affected  int    `json:"affected_total"`
	Tests     int    `json:"tests_total"`
	Importers int    `json:"importers_total"`
	// TestFiles are those of the nearest tests, which a first page may not reach.
	TestFiles []string `json:"test_files,omitempty"`
	// Broken still use a symbol that is gone.
	Broken []string `json:"broken,omitempty"`
}

func (a *asking) impact(ctx context.Context) (*Reply, error) {
	starts, name, err := a.startsOf(ctx, a.graph, a.Target)
	if err != nil {
		return nil, err
	}
	return a.impactOf(ctx, starts, impactHead{Target: name}, name)
}

func (a *asking) impactOf(ctx context.Context, starts []graph.Node, head impactHead, title string, first ...Section) (*Reply, error) {
	impact, err := a.graph.Impact(ctx, starts, a.depth(impactDepth))
	if err != nil {
		return nil, err
	}
	head.Risk, head.Reason = impact.Risk, impact.Reason
	if len(head.Broken) > 0 {
		head.Risk, head.Reason = "high", "removed symbols are still used; "+head.Reason
	}
	head.Affected, head.Tests, head.Importers = len(impact.Affected), len(impact.Tests), len(impact.Importers)
	for _, test := range impact.Tests {
		if len(head.TestFiles) < 5 && !slices.Contains(head.TestFiles, test.From.File.Path) {
			head.TestFiles = append(head.TestFiles, test.From.File.Path)
		}
	}
	if a.warnOfCut(impact.Cut); impact.Deeper {
		a.Limit("more lies beyond depth %d", a.depth(impactDepth))
	}
	importers := LazyList("importers", head.Importers, func(i int) (string, error) { return impact.Importers[i].Path, nil }, func(w *Writer, path string) {
		w.Group("importers")
		w.Line("%s", path)
	})
	return &Reply{
		Data: head,
		Text: func(w *Writer) {
			w.Line("%s: %s risk (%s)", title, head.Risk, head.Reason)
			w.Line("reaches %s and %s; %s", Count(head.Affected, "symbol"), Count(head.Tests, "test"), Count(head.Importers, "importer"))
			writeNames(w, "nearest test files", head.TestFiles)
			writeNames(w, "still using what was removed", head.Broken)
		},
		Sections: append(first, a.reach("affected", impact.Affected), a.reach("tests", impact.Tests), importers),
	}, nil
}

// formerState returns what brings back the files as they were before a change in
// the history, or at a git revision.
func (c *Call) formerState(ctx context.Context, s *index.Snapshot, since string) ([]index.Change, error) {
	w, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	changes, err := journalService.of(ctx, w)
	if err != nil {
		return nil, err
	}
	former, err := graph.FormerInJournal(ctx, changes, since)
	if failure.Is(err, failure.NotFound) {
		if former, err = graph.FormerInGit(ctx, s, since); err != nil && ctx.Err() == nil {
			return nil, failure.New(failure.From(err).Code, "%s is no change in the history, and %w", since, err)
		}
	}
	return former, err
}

func (a *asking) changes(ctx context.Context) (*Reply, error) {
	since, within := cmp.Or(a.Since, "HEAD"), "."
	if path, err := a.snapshot.Root().Rel(cmp.Or(a.Target, ".")); err == nil && (path == "." || len(a.snapshot.Under(path)) > 0) {
		within = path
	} else if a.Since == "" {
		since = a.Target
	} else {
		return nil, invalid("the target of changes is a file or folder to keep to, and %s is neither", a.Target)
	}
	former, err := a.formerState(ctx, a.snapshot, since)
	if err != nil {
		return nil, err
	}
	former = slices.DeleteFunc(former, func(c index.Change) bool { return within != "." && !strings.HasPrefix(c.Path+"/", within+"/") })
	changes, err := a.graph.Changes(ctx, former)
	if err != nil {
		return nil, err
	}
	head, earlier := impactHead{Since: since}, a.describing(changes.Before)
	if head.Broken, err = a.targetsOf(firstOf(changes.Broken, 50)); err != nil {
		return nil, err
	}
	list := LazyList("changes", len(changes.Symbols), func(i int) (describedNode, error) {
		change, d := changes.Symbols[i], a.describer
		if change.Effect == graph.Removed {
			d = earlier
		}
		described, err := d.node(change.Node)
		described.Change = string(change.Effect)
		return described, err
	}, func(w *Writer, n describedNode) {
		w.Group("changed", n.File)
		w.Line("%s %s", n.Change, cmp.Or(strings.TrimPrefix(n.Target, n.File), "(file)"))
	})
	if len(changes.Symbols) == 0 {
		head.Risk, head.Reason = "low", "nothing has changed"
		return &Reply{Data: head, Sections: []Section{list.OrElse("no indexed file has changed since " + since)}}, nil
	}
	a.warnOfGaps(a.snapshot)
	return a.impactOf(ctx, changes.Starts, head, Count(len(changes.Symbols), "change")+" since "+since, list)
}
