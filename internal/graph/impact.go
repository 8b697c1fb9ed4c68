package graph

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/resolve"
)

// Impact is what a change to some nodes could affect.
type Impact struct {
	// Affected are the nodes outside tests that were reached, and Tests the tests.
	Affected, Tests []*Reached
	// Importers are the other files that import one of the nodes or their files.
	Importers []*index.File
	// Risk is "low", "medium" or "high".
	Risk, Reason string
	Deeper, Cut  bool
}

// Impact returns the reach of starts to the given depth, with its risk.
func (g *Graph) Impact(ctx context.Context, starts []Node, depth int) (*Impact, error) {
	reach, err := g.Reach(ctx, starts, depth)
	if err != nil {
		return nil, err
	}
	impact := &Impact{Deeper: reach.Deeper, Cut: reach.Cut}
	for _, r := range reach.Nodes {
		switch {
		case r.From.IsTest():
			impact.Tests = append(impact.Tests, r)
		case r.From.File.Role != index.Test:
			impact.Affected = append(impact.Affected, r)
		}
	}
	imports, err := g.Imports(ctx)
	if err != nil {
		return nil, err
	}
	changed := map[*index.File]bool{}
	for _, n := range starts {
		changed[n.File] = true
	}
	for _, site := range reach.Importers {
		impact.Importers = append(impact.Importers, site.From.File)
	}
	for f := range changed {
		impact.Importers = append(impact.Importers, imports.Importers[f]...)
	}
	impact.Importers = slices.DeleteFunc(impact.Importers, func(f *index.File) bool { return changed[f] })
	slices.SortFunc(impact.Importers, func(x, y *index.File) int { return compareNodes(Node{File: x}, Node{File: y}) })
	impact.Importers = slices.Compact(impact.Importers)
	impact.rate(starts)
	return impact, nil
}

// The direct users from which a change is of medium and of high risk.
const mediumUsers, highUsers = 3, 10

// rate sets the risk from the number of direct users. It is one level higher
// where they span several folders, and again where no test is reached.
func (i *Impact) rate(starts []Node) {
	users, possible, folders := 0, 0, map[string]bool{}
	for _, r := range i.Affected {
		if r.Depth == 1 && r.Role != facts.Hidden {
			users++
			folders[path.Dir(r.From.File.Path)] = true
			if r.Weakest == resolve.Possible {
				possible++
			}
		}
	}
	level, reasons := 0, []string{fmt.Sprintf("direct users: %d", users)}
	if possible > 0 {
		reasons[0] += fmt.Sprintf(" (%d only possible)", possible)
	}
	for _, raises := range []bool{users >= mediumUsers, users >= highUsers, len(folders) > 2, users > 0 && len(i.Tests) == 0} {
		if raises {
			level++
		}
	}
	if len(folders) > 2 {
		reasons[0] += fmt.Sprintf(" in %d folders", len(folders))
	}
	if len(i.Tests) == 0 && i.Deeper {
		reasons = append(reasons, "no test is reached within this depth")
	} else if len(i.Tests) == 0 {
		reasons = append(reasons, "no test is reached")
	}
	if slices.ContainsFunc(starts, func(n Node) bool { return !n.IsFile() && n.File.Roster().Flags(n.Symbol).Has(facts.Exported) }) {
		reasons = append(reasons, "exported, so there may be users outside the workspace")
	}
	i.Risk, i.Reason = []string{"low", "medium", "high"}[min(level, 2)], strings.Join(reasons, "; ")
}
