package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"tenon/internal/resolve"
)

// tally counts uses: the oracle's, and those of Tenon's answers.
type tally struct{ defs, truth, certain, rightCertain, rightAny, possible int }

var groups = []string{"functions", "types", "uniquely named methods", "shared-name methods", "all"}

// references scores the references of every def.
func (c *comparison) references(ctx context.Context) error {
	methods := map[string]int{}
	for _, def := range c.want.defs {
		if def.Kind == "method" {
			methods[def.Name]++
		}
	}
	tallies := map[string]*tally{}
	for _, group := range groups {
		tallies[group] = new(tally)
	}
	for _, place := range slices.Sorted(maps.Keys(c.want.defs)) {
		def := c.want.defs[place]
		group := def.Kind + "s"
		if def.Kind == "method" {
			group = "uniquely named methods"
			if methods[def.Name] > 1 {
				group = "shared-name methods"
			}
		}
		if tallies[group] == nil {
			return fmt.Errorf("the def at %s has the unknown kind %q", place, def.Kind)
		}
		got, err := c.answer(ctx, place)
		if err != nil {
			return fmt.Errorf("references of %s: %w", place, err)
		}
		t := c.score(place, group, got)
		tallies[group].add(t)
		tallies["all"].add(t)
	}
	fmt.Println("| Declarations | Count | Uses | Precision of `certain` | Recall of `certain` | Recall of all | `possible` answers |\n|---|---|---|---|---|---|---|")
	for _, group := range groups {
		t := tallies[group]
		fmt.Printf("| %s | %d | %d | %s | %s | %s | %d |\n", group, t.defs, t.truth, ratio(t.rightCertain, t.certain), ratio(t.rightCertain, t.truth), ratio(t.rightAny, t.truth), t.possible)
	}
	return nil
}

func (t *tally) add(more tally) {
	*t = tally{t.defs + more.defs, t.truth + more.truth, t.certain + more.certain, t.rightCertain + more.rightCertain, t.rightAny + more.rightAny, t.possible + more.possible}
}

// answer returns Tenon's references to what is declared at a place, or nil if it
// sees no declaration there.
func (c *comparison) answer(ctx context.Context, def string) (map[string]resolve.Certainty, error) {
	path, line, column := split(def)
	f := c.snapshot.File(path)
	offset, ok := c.document(path).Offset(line, column)
	if f == nil || !f.Status.HasFacts() || !ok {
		return nil, nil
	}
	program := resolve.Of(c.snapshot)
	u, err := program.Unit(f)
	if err != nil {
		return nil, err
	}
	m, err := program.At(u, uint32(offset))
	if err != nil || len(m.Symbols) == 0 {
		return nil, err
	}
	targets := m.Symbols[:1:1]
	if c.want.defs[def].Implemented {
		implementations, err := program.Implementations(targets[0])
		if err != nil {
			return nil, err
		}
		targets = append(targets, implementations...)
	}
	got := map[string]resolve.Certainty{}
	for _, target := range targets {
		references, err := program.References(ctx, target)
		if err != nil {
			return nil, err
		}
		for _, r := range references {
			if place := c.place(r.Unit.Path, r.Expr().At); c.want.covers(place) && (got[place] == 0 || r.Certainty < got[place]) {
				got[place] = r.Certainty
			}
		}
	}
	return got, nil
}

func (c *comparison) score(def, group string, got map[string]resolve.Certainty) tally {
	t, name, uses := tally{defs: 1}, c.want.defs[def].Name, c.want.uses[def]
	if got == nil {
		c.miss("declaration not found", def, name, group)
	}
	for place, certainty := range got {
		switch certainty {
		case resolve.Certain:
			if t.certain++; !uses[place] {
				c.miss("wrongly certain, "+group, place, name, def)
			}
		case resolve.Possible:
			t.possible++
		}
	}
	for place := range uses {
		if !c.want.covers(place) {
			continue
		}
		t.truth++
		switch certainty := got[place]; certainty {
		case resolve.Certain:
			t.rightCertain++
			t.rightAny++
		case 0:
			c.miss("missed, "+group, place, name, def)
		default:
			t.rightAny++
			c.miss("only "+certainty.String()+", "+group, place, name, def)
		}
	}
	return t
}
