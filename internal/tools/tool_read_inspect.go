package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/read"
	"tenon/internal/resolve"
	"tenon/internal/target"
)

// shownRelations is how many of each relation an inspection names.
const shownRelations = 8

// relation is the first few of the symbols that are tied to another in one way.
type relation struct {
	Total   int      `json:"total"`
	Targets []string `json:"targets"`
	// Doubtful gives the certainty of those that are not certain.
	Doubtful map[string]string `json:"doubtful,omitempty"`
}

// inspection is a symbol's source with what is connected to it.
type inspection struct {
	read.Source
	References      int      `json:"references"`
	Callers         relation `json:"callers"`
	Users           relation `json:"users"`
	Tests           relation `json:"tests"`
	Callees         relation `json:"callees"`
	Implements      relation `json:"implements"`
	Implementations relation `json:"implementations"`
}

func (r *reading) addInspection(ctx context.Context, written string) error {
	subject, err := target.Subject(ctx, r.snapshot, written)
	if err != nil {
		return err
	}
	g := graph.New(r.snapshot)
	node := g.NodeOf(subject)
	if subject.Listed() == nil {
		return invalid("%s is a local %s; graph lists its references", subject.Name(), subject.Kind())
	}
	place, err := target.At(r.snapshot, node.File, node.Symbol)
	if err != nil {
		return err
	}
	r.places = append(r.places, place)
	r.warnOfHiding(g, subject)
	r.items = append(r.items, func() (Divisible, error) {
		found, err := r.describing(r.snapshot).inspect(ctx, g, subject)
		if err != nil {
			return Divisible{}, err
		}
		source, err := r.sourceItem(ctx, place)
		return Divisible{Parts: source.Parts, Slice: func(from, to int) (any, func(*Writer)) {
			value, write := source.Slice(from, to)
			if from > 0 {
				return value, write
			}
			found.Source = value.(read.Source)
			return found, func(w *Writer) { write(w); found.write(w) }
		}}, err
	})
	return nil
}

// tie is a node that is related with some certainty.
type tie struct {
	graph.Node
	certainty resolve.Certainty
}

func (d *describer) inspect(ctx context.Context, g *graph.Graph, s lang.Symbol) (found inspection, err error) {
	sites, err := g.References(ctx, s)
	if err != nil {
		return found, err
	}
	found.References = len(sites)
	ties := map[*relation][]tie{}
	for _, site := range sites {
		into := &found.Users
		if site.From.File.Role == index.Test && g.NodeOf(s).File.Role != index.Test {
			into = &found.Tests
		} else if site.Role == facts.AsCall {
			into = &found.Callers
		}
		if site.Role != facts.AsImport {
			ties[into] = append(ties[into], tie{site.From, site.Certainty})
		}
	}
	callees, err := g.Callees(ctx, s, 1)
	if err != nil {
		return found, err
	}
	for _, call := range callees.Calls {
		if call.Certainty != resolve.Dispatch {
			ties[&found.Callees] = append(ties[&found.Callees], tie{call.To, call.Certainty})
		}
	}
	for into, related := range map[*relation]func(lang.Symbol) ([]graph.Node, error){&found.Implements: g.Overridden, &found.Implementations: g.Implementations} {
		nodes, err := related(s)
		if err != nil {
			return found, err
		}
		for _, n := range nodes {
			ties[into] = append(ties[into], tie{n, resolve.Certain})
		}
	}
	for into, related := range ties {
		if *into, err = d.relation(related); err != nil {
			return found, err
		}
	}
	return found, nil
}

func (d *describer) relation(ties []tie) (relation, error) {
	slices.SortStableFunc(ties, func(x, y tie) int { return int(x.certainty) - int(y.certainty) })
	r, seen := relation{Doubtful: map[string]string{}}, map[graph.Node]bool{}
	for _, t := range ties {
		if !seen[t.Node] && len(seen) < shownRelations {
			name, err := d.target(t.Node)
			if err != nil {
				return r, err
			}
			if r.Targets = append(r.Targets, name); t.certainty != resolve.Certain {
				r.Doubtful[name] = t.certainty.String()
			}
		}
		seen[t.Node] = true
	}
	r.Total = len(seen)
	return r, nil
}

func (i inspection) write(w *Writer) {
	w.Line("== %s", Count(i.References, "reference"))
	labels := []string{"called by", "also used by", "used in tests by", "calls", "implements", "implemented by"}
	for n, r := range []relation{i.Callers, i.Users, i.Tests, i.Callees, i.Implements, i.Implementations} {
		var names []string
		for _, name := range r.Targets {
			names = append(names, name+bracketed(r.Doubtful[name]))
		}
		if r.Total > len(names) {
			names = append(names, fmt.Sprintf("and %d more", r.Total-len(names)))
		}
		if r.Total > 0 {
			w.Line("== %s: %s", labels[n], strings.Join(names, ", "))
		}
	}
}
