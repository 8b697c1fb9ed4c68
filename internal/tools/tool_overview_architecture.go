package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/overview"
	"tenon/internal/overview/routes"
	"tenon/internal/project"
)

// aspect is one list of the architecture view.
type aspect struct {
	name string
	// glance is how many of its items a view of all aspects gives.
	glance int
	list   func(*architecture, context.Context) (Section, error)
}

var aspects = []aspect{
	{"languages", 10, (*architecture).languages},
	{"entry_points", 8, (*architecture).entryPoints},
	{"packages", 40, (*architecture).packages},
	{"cycles", 4, (*architecture).cycles},
	{"dependencies", 15, (*architecture).dependencies},
	{"routes", 20, (*architecture).routes},
	{"hotspots", 6, (*architecture).hotSpots},
	{"clusters", 6, (*architecture).clusters},
}

func aspectNames() (names []string) {
	for _, a := range aspects {
		names = append(names, a.name)
	}
	return names
}

type architecture struct {
	*surveying
	ranking   *overview.Ranking
	structure *overview.Structure
}

type architectureHead struct {
	Path  string `json:"path"`
	Level string `json:"level"`
	Depth int    `json:"depth,omitempty"`
	// Totals has the full length of each list.
	Totals map[string]int `json:"totals"`
}

func (s *surveying) architecture(ctx context.Context) (_ *Reply, err error) {
	a := &architecture{surveying: s}
	if a.ranking, err = overview.Rank(ctx, s.snapshot); err != nil {
		return nil, err
	}
	if s.Level == "file" {
		s.Depth = overview.OwnFiles
	}
	if a.structure, err = a.ranking.Structure(ctx, s.Path, s.Depth); err != nil {
		return nil, err
	}
	head := architectureHead{s.Path, "package", a.structure.Depth, map[string]int{}}
	if a.structure.ByFile {
		head.Level = "file"
	}
	reply := &Reply{Data: head, Text: func(w *Writer) {
		folded := ""
		if head.Depth > 0 {
			folded = fmt.Sprintf(", folded to depth %d", head.Depth)
		}
		w.Line("%s: %s%s", head.Path, Count(len(a.structure.Packages), head.Level), folded)
	}}
	var shortened, empty []string
	for _, aspect := range aspects {
		if len(s.Aspects) > 0 && !slices.Contains(s.Aspects, aspect.name) {
			continue
		}
		section, err := aspect.list(a, ctx)
		if err != nil {
			return nil, err
		}
		if head.Totals[aspect.name] = section.count; section.count == 0 {
			empty = append(empty, aspect.name)
		} else if len(s.Aspects) == 0 && section.count > aspect.glance {
			shortened = append(shortened, fmt.Sprintf("%d of %d %s", aspect.glance, section.count, aspect.name))
			section.count = aspect.glance
		}
		reply.Sections = append(reply.Sections, section)
	}
	if len(shortened) > 0 {
		s.Limit("this lists %s; name them in aspects for all", strings.Join(shortened, ", "))
	}
	if title := reply.Text; len(empty) > 0 {
		reply.Text = func(w *Writer) {
			title(w)
			w.Line("none found: %s", strings.Join(empty, ", "))
		}
	}
	return reply, nil
}

func (a *architecture) languages(context.Context) (Section, error) {
	return List("languages", overview.Languages(a.snapshot, a.Path), func(w *Writer, l overview.LanguageShare) {
		w.Group("languages")
		w.Line("%s: %s (%d of tests), %d KB", l.Name, Count(l.Files, "file"), l.Tests, (l.Bytes+1023)/1024)
	}), nil
}

func (a *architecture) entryPoints(context.Context) (Section, error) {
	type entryPoint struct {
		describedNode
		Reason string `json:"reason"`
	}
	entries, err := overview.Entries(a.snapshot, a.Path)
	return LazyList("entry_points", len(entries), func(i int) (entryPoint, error) {
		n, err := a.node(entries[i].Node)
		return entryPoint{n, entries[i].Reason}, err
	}, func(w *Writer, e entryPoint) {
		w.Group("entry points")
		w.Line("%s (%s)", e.Target, e.Reason)
	}), err
}

func (a *architecture) packages(context.Context) (Section, error) {
	named := 3
	if len(a.Aspects) > 0 || len(a.structure.Packages) <= 15 {
		named = 50
	}
	return List("packages", a.structure.Packages, func(w *Writer, p overview.Package) {
		size, needs := Count(p.Files, "file"), ""
		if a.structure.ByFile {
			size = Count(p.Symbols, "symbol")
		}
		if len(p.DependsOn) > 0 {
			needs = " -> " + brief(p.DependsOn, named)
		}
		w.Group("layers, from the top", fmt.Sprint(p.Layer))
		w.Line("%s (%s, used by %d)%s", p.Path, size, p.UsedBy, needs)
	}), nil
}

func (a *architecture) cycles(context.Context) (Section, error) {
	cycles := a.structure.Cycles
	return LazyList("cycles", len(cycles), func(i int) (importCycle, error) {
		return importCycle{firstOf(cycles[i].Members, 50), len(cycles[i].Members), cycles[i].Loop}, nil
	}, func(w *Writer, c importCycle) {
		w.Group("cycles")
		w.Line("among %d: %s", c.Size, strings.Join(c.Loop, " -> "))
	}), nil
}

func (a *architecture) dependencies(context.Context) (Section, error) {
	return List("dependencies", a.structure.Outside, func(w *Writer, specifier string) {
		w.Group("outside dependencies, the most imported first")
		w.Line("%s", specifier)
	}), nil
}

func (a *architecture) hotSpots(context.Context) (Section, error) {
	type hotSpot struct {
		describedNode
		Users      int `json:"users"`
		Cyclomatic int `json:"cyclomatic"`
	}
	spots, err := a.ranking.HotSpots(a.Path)
	return LazyList("hotspots", len(spots), func(i int) (hotSpot, error) {
		n, err := a.node(spots[i].Node)
		return hotSpot{n, spots[i].Users, spots[i].Cyclomatic}, err
	}, func(w *Writer, h hotSpot) {
		w.Group("hot spots")
		w.Line("%s: %d users, complexity %d", h.Target, h.Users, h.Cyclomatic)
	}), err
}

func (a *architecture) clusters(context.Context) (Section, error) {
	return List("clusters", a.ranking.Clusters(a.Path), func(w *Writer, c overview.Cluster) {
		w.Group("clusters")
		w.Line("%d files in %s, cohesion %.2f: %s", c.Files, brief(c.Folders, 2), c.Cohesion, strings.Join(c.Symbols, ", "))
	}), nil
}

type describedRoute struct {
	Method    string `json:"method"`
	Path      string `json:"path"`
	Framework string `json:"framework"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Certainty string `json:"certainty"`
	// Handler is a target, and Written stands in for one that is no symbol.
	Handler     string   `json:"handler,omitempty"`
	Written     string   `json:"written,omitempty"`
	Clients     []string `json:"clients,omitempty"`
	ClientCount int      `json:"client_count,omitempty"`
}

func (a *architecture) routes(ctx context.Context) (Section, error) {
	all, err := routes.Of(ctx, a.snapshot)
	all = slices.DeleteFunc(slices.Clone(all), func(r routes.Route) bool {
		return !project.Holds(a.Path, r.Site.From.File.Path) && (r.Handler.File == nil || !project.Holds(a.Path, r.Handler.File.Path))
	})
	if len(all) == 0 {
		a.Limit("routes are known only for %s", strings.Join(routes.Frameworks(), ", "))
	}
	clients := 1
	if len(a.Aspects) > 0 {
		clients = 20
	}
	return LazyList("routes", len(all), func(i int) (describedRoute, error) { return a.route(all[i], clients) }, func(w *Writer, r describedRoute) {
		handler, asked := r.Handler, ""
		if handler == "" {
			handler = fmt.Sprintf("%s at %s:%d", cmp.Or(r.Written, "a function"), r.File, r.Line)
		}
		if len(r.Clients) > 0 {
			asked = "; asked for at " + strings.Join(r.Clients, ", ")
		}
		if more := r.ClientCount - len(r.Clients); more > 0 {
			asked += fmt.Sprintf(" and %d more", more)
		}
		w.Group("routes")
		w.Line("%s %s -> %s%s%s", r.Method, r.Path, handler, bracketed(doubt(r.Certainty)), asked)
	}), err
}

func (a *architecture) route(r routes.Route, clients int) (describedRoute, error) {
	site, err := a.site(r.Site)
	if err != nil {
		return describedRoute{}, err
	}
	described := describedRoute{Method: r.Method, Path: Clip(a.Mask(r.Path), 200), Framework: r.Framework, File: site.File, Line: site.Line, Certainty: site.Certainty,
		Written: Clip(strings.Join(strings.Fields(a.Mask(r.Written)), " "), 60), ClientCount: len(r.Clients)}
	for _, client := range firstOf(r.Clients, clients) {
		if site, err = a.site(client); err != nil {
			return described, err
		}
		described.Clients = append(described.Clients, fmt.Sprintf("%s:%d", site.File, site.Line))
	}
	if r.Handler.File != nil {
		described.Handler, err = a.target(r.Handler)
	}
	return described, err
}
