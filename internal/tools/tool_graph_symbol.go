package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/lang"
	"tenon/internal/resolve"
	"tenon/internal/target"
)

// tally opens a reply that lists sites.
type tally struct {
	Target string `json:"target"`
	// Same are the other declarations that share the target's uses.
	Same     []string `json:"same,omitempty"`
	Certain  int      `json:"certain"`
	Dispatch int      `json:"dispatch"`
	Possible int      `json:"possible"`
}

func (a *asking) tally(subject lang.Symbol, sites []graph.Site) (t tally, err error) {
	t.Target = target.Of(a.snapshot, subject)
	for _, site := range sites {
		*[...]*int{resolve.Certain: &t.Certain, resolve.Dispatch: &t.Dispatch, resolve.Possible: &t.Possible}[site.Certainty]++
	}
	alternatives, err := a.graph.Alternatives(subject)
	if err == nil {
		t.Same, err = a.targetsOf(alternatives)
	}
	return t, err
}

func (t tally) write(w *Writer, noun string) {
	counts := "all certain"
	if t.Dispatch+t.Possible > 0 {
		counts = fmt.Sprintf("%d certain, %d dispatch, %d possible", t.Certain, t.Dispatch, t.Possible)
	}
	if total := t.Certain + t.Dispatch + t.Possible; total == 0 {
		w.Line("%s: no %ss", t.Target, noun)
	} else {
		w.Line("%s: %s, %s", t.Target, Count(total, noun), counts)
	}
	if len(t.Same) > 0 {
		w.Line("also declared as %s", brief(t.Same, 4))
	}
}

// tooWeak reports whether the call leaves out sites of that certainty.
func (a *asking) tooWeak(c resolve.Certainty) bool {
	return a.Certainty == resolve.Certain.String() && c > resolve.Certain || a.Certainty == resolve.Dispatch.String() && c > resolve.Dispatch
}

// wanted keeps the sites that the call's filters let through.
func (a *asking) wanted(ctx context.Context, sites []graph.Site) ([]graph.Site, error) {
	within := "."
	if a.Within != "" {
		place, err := target.Locate(ctx, a.snapshot, a.Within)
		if err != nil {
			return nil, err
		}
		if place.Kind != target.File && place.Kind != target.Folder {
			return nil, invalid("within must be a file or folder, such as %s", place.Path)
		}
		within = place.Path
	}
	all := len(sites)
	sites = slices.DeleteFunc(sites, func(site graph.Site) bool {
		return len(a.Kinds) > 0 && !slices.Contains(a.Kinds, site.Role.String()) || within != "." && !strings.HasPrefix(site.From.File.Path+"/", within+"/")
	})
	if len(sites) < all {
		a.Limit("the filters leave out %s", Count(all-len(sites), "reference"))
	}
	return slices.DeleteFunc(sites, func(site graph.Site) bool { return a.tooWeak(site.Certainty) }), nil
}

func (a *asking) references(ctx context.Context, subject lang.Symbol) (*Reply, error) {
	sites, err := a.graph.References(ctx, subject)
	if err != nil {
		return nil, err
	}
	if sites, err = a.wanted(ctx, sites); err != nil {
		return nil, err
	}
	t, err := a.tally(subject, sites)
	a.warnOfHiding(a.graph, subject)
	return &Reply{Data: t, Text: func(w *Writer) { t.write(w, "reference") }, Sections: []Section{a.sites("references", "", sites)}}, err
}

func (a *asking) calls(ctx context.Context, subject lang.Symbol) (*Reply, error) {
	walk, inward := a.graph.Callers, a.Relation == "callers"
	switch {
	case inward:
		a.warnOfHiding(a.graph, subject)
	case subject.Listed() == nil:
		return nil, invalid("%s is a %s, and has no code of its own", subject.Name(), subject.Kind())
	default:
		walk = a.graph.Callees
	}
	found, err := walk(ctx, subject, a.depth(1))
	if err != nil {
		return nil, err
	}
	calls := slices.DeleteFunc(found.Calls, func(call graph.Call) bool { return a.tooWeak(call.Certainty) })
	sites := make([]graph.Site, len(calls))
	for i, call := range calls {
		sites[i] = call.Site
	}
	t, err := a.tally(subject, sites)
	a.warnOfCut(found.Cut)
	seen := a.observedCalls(ctx, t, inward)
	reply := &Reply{
		Data: struct {
			tally
			observed
			Outside    []string `json:"outside,omitempty"`
			Unresolved []string `json:"unresolved,omitempty"`
		}{t, seen, firstOf(found.Outside, 30), firstOf(found.Unresolved, 30)},
		Text: func(w *Writer) {
			t.write(w, "call")
			writeNames(w, "outside the workspace", found.Outside)
			writeNames(w, "through values or unknown receivers", found.Unresolved)
			seen.write(w)
		},
		Sections: []Section{LazyList(a.Relation, len(calls), func(i int) (describedSite, error) {
			described, err := a.edge(calls[i].Edge)
			described.Depth = calls[i].Depth
			return described, err
		}, func(w *Writer, s describedSite) { writeCall(w, s, inward) })},
	}
	if found.AsValue > 0 && subject.Kind().IsCallable() {
		a.Limit("it is also passed on as a value in %s, and may be called from where that goes", Count(found.AsValue, "place"))
		reply.Then("graph", map[string]any{"relation": "references", "target": t.Target})
	}
	return reply, err
}

func firstOf[T any](items []T, most int) []T { return items[:min(len(items), most)] }

func writeNames(w *Writer, label string, names []string) {
	if len(names) > 0 {
		w.Line("%s: %s", label, brief(names, 30))
	}
}

func writeCall(w *Writer, s describedSite, inward bool) {
	heading := ""
	switch {
	case s.Depth > 1 && inward:
		heading = fmt.Sprintf("depth %d, callers of %s", s.Depth, s.Target)
	case s.Depth > 1:
		heading = fmt.Sprintf("depth %d, called by %s", s.Depth, s.From)
	}
	if inward {
		writeSite(w, heading, s)
		return
	}
	w.Group(heading, fmt.Sprintf("%d: %s", s.Line, strings.TrimSpace(s.Text)))
	w.Line("%s%s", s.Target, bracketed(doubt(s.Certainty)))
}

func (c *Call) warnOfCut(cut bool) {
	if cut {
		c.Limit("the walk stopped at its bound, so there is more than this")
	}
}

func (a *asking) implementations(subject lang.Symbol) (*Reply, error) {
	if !subject.Kind().IsType() && !subject.IsMember() {
		return nil, invalid("%s is a %s; only a type or a member has implementations", subject.Name(), subject.Kind())
	}
	nodes, err := a.graph.Implementations(subject)
	if err != nil {
		return nil, err
	}
	bases, err := a.graph.Overridden(subject)
	if err != nil {
		return nil, err
	}
	head := struct {
		Target     string   `json:"target"`
		Implements []string `json:"implements,omitempty"`
	}{Target: target.Of(a.snapshot, subject)}
	head.Implements, err = a.targetsOf(bases)
	a.warnOfHiding(a.graph, subject)
	list := LazyList("implementations", len(nodes), func(i int) (describedNode, error) { return a.declaration(nodes[i]) }, func(w *Writer, n describedNode) {
		w.Group(n.File)
		w.Line("%d %s", n.Line, declared{describedNode: n, Signature: strings.TrimSuffix(strings.TrimSpace(n.Text), " {")}.headline())
	})
	return &Reply{Data: head, Sections: []Section{list}, Text: func(w *Writer) {
		w.Line("%s: %s", head.Target, Count(len(nodes), "implementation"))
		writeNames(w, "it implements", head.Implements)
	}}, err
}

// declaration is a node with its source line.
func (d *describer) declaration(n graph.Node) (describedNode, error) {
	described, err := d.node(n)
	if err != nil {
		return described, err
	}
	document, err := d.snapshot.Document(n.File)
	if err == nil {
		described.Certainty = resolve.Certain.String()
		described.Text, _ = d.lineAround(n.File, document, document.LineStart(described.Line))
	}
	return described, err
}

func (a *asking) path(ctx context.Context, from lang.Symbol) (*Reply, error) {
	to, err := target.Subject(ctx, a.snapshot, a.To)
	if err != nil {
		return nil, err
	}
	steps, exhaustive, err := a.graph.Path(ctx, from, to, a.depth(graph.AnyDepth), a.witness(ctx))
	if err != nil {
		return nil, err
	}
	head := struct {
		Target string `json:"target"`
		To     string `json:"to"`
		Found  bool   `json:"found"`
	}{target.Of(a.snapshot, from), target.Of(a.snapshot, to), len(steps) > 0}
	if !head.Found && !exhaustive {
		a.Limit("longer chains were not searched")
	} else if !head.Found {
		a.Limit("calls through libraries, reflection and stored functions are not followed")
	}
	list := LazyList("steps", len(steps), func(i int) (describedSite, error) {
		step, err := a.edge(steps[i].Edge)
		if steps[i].Observed {
			step.Certainty = "observed"
		}
		return step, err
	}, func(w *Writer, s describedSite) {
		w.Line("%s -> %s%s", s.From, s.Target, bracketed(strings.TrimPrefix(s.Kind, facts.AsCall.String()), doubt(s.Certainty)))
		w.Line("  %d: %s", s.Line, strings.TrimSpace(s.Text))
	})
	return &Reply{Data: head, Sections: []Section{list.OrElse(fmt.Sprintf("no chain of calls leads from %s to %s", head.Target, head.To))}}, nil
}

func (a *asking) constant(ctx context.Context, subject lang.Symbol) (*Reply, error) {
	constant, err := a.graph.Constant(ctx, subject)
	if err != nil {
		return nil, err
	}
	sites, err := a.graph.References(ctx, subject)
	if err != nil {
		return nil, err
	}
	var readers, writers []graph.Site
	for _, site := range sites {
		if site.Role == facts.AsWrite {
			writers = append(writers, site)
		} else if site.Role != facts.AsImport {
			readers = append(readers, site)
		}
	}
	if a.warnOfHiding(a.graph, subject); constant.NotSought != "" {
		a.Limit("copies were not looked for: %s", constant.NotSought)
	}
	if a.Masking() {
		constant.Value = constant.Masked
	}
	head := struct {
		Target string `json:"target"`
		Value  string `json:"value"`
	}{target.Of(a.snapshot, subject), Clip(constant.Value, 400)}
	return &Reply{
		Data: head,
		Text: func(w *Writer) {
			w.Line("%s = %s", head.Target, cmp.Or(head.Value, "(no value written)"))
			w.Line("readers: %d, writers: %d, literals of the same value: %d", len(readers), len(writers), len(constant.Copies))
		},
		Sections: []Section{a.sites("readers", "readers", readers), a.sites("writers", "writers", writers), a.sites("copies", "literals of the same value", constant.Copies)},
	}, nil
}
