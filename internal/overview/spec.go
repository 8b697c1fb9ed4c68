package overview

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/resolve"
)

// Offer is one symbol of a public API.
type Offer struct {
	graph.Node
	// Uses counts the certain uses outside its own declaration, imports aside.
	Uses int
	// Examples are the most telling of them, each from another file.
	Examples []graph.Site
}

const (
	maxExamples = 2
	// In an API of more than smallAPI symbols, a type brings along only its leadingMembers.
	// The others come at the end, so that one large type does not fill the first page.
	smallAPI       = 40
	leadingMembers = 4
)

// API returns what a file exports, also from other files, or the source directly in a folder (failing that, below it).
// The best ranked symbols come first, each with its members after it.
func (r *Ranking) API(ctx context.Context, under string) ([]Offer, error) {
	files := sourcesUnder(r.snapshot, under)
	if direct := func(f *index.File) bool { return path.Dir(f.Path) == under }; slices.ContainsFunc(files, direct) {
		files = slices.DeleteFunc(files, func(f *index.File) bool { return !direct(f) })
	}
	ids, err := r.offeredBy(files)
	if err != nil {
		return nil, err
	}
	head := func(id int32) int32 {
		if owner := r.nodes[id].owner; owner != noNode {
			return owner
		}
		return id
	}
	slices.SortFunc(ids, func(x, y int32) int {
		switch {
		case head(x) != head(y):
			return r.compare(head(x), head(y))
		case x == head(x):
			return -1
		case y == head(y):
			return 1
		}
		return r.compare(x, y)
	})
	if len(ids) > smallAPI {
		var first, rest []int32
		members := map[int32]int{}
		for _, id := range ids {
			if members[head(id)]++; members[head(id)] <= 1+leadingMembers {
				first = append(first, id)
			} else {
				rest = append(rest, id)
			}
		}
		ids = append(first, rest...)
	}
	return r.withExamples(ctx, ids)
}

// offeredBy returns the public symbols that some files declare or pass on.
func (r *Ranking) offeredBy(files []*index.File) (ids []int32, err error) {
	passed, err := reexportsOf(r.snapshot, files)
	if err != nil {
		return nil, err
	}
	// whole has every file that offers something, and says whether that is all of it.
	wanted, whole := map[int32]bool{}, map[*index.File]bool{}
	for _, f := range passed.whole {
		whole[f] = true
	}
	for _, n := range passed.named {
		if wanted[r.idOf(n)] = true; !whole[n.File] {
			whole[n.File] = false
		}
	}
	for f, all := range whole {
		position, isRanked := r.position[f]
		for i := 0; isRanked && i < f.Roster().Len(); i++ {
			id := r.id(position, i)
			if (all || wanted[id] || wanted[r.nodes[id].owner]) && r.isPublic(id) && !f.Roster().Flags(i).Has(facts.Local) {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return ids, nil
}

// isPublic reports whether a symbol is exported, and so is the type that it belongs to.
func (r *Ranking) isPublic(id int32) bool {
	exported := func(id int32) bool {
		n := r.node(id)
		return n.File.Roster().Flags(n.Symbol).Has(facts.Exported)
	}
	n := r.nodes[id]
	return n.appeal > 0 && n.role == r.fileOf(id).Role && exported(id) && (n.owner == noNode || exported(n.owner))
}

func (r *Ranking) withExamples(ctx context.Context, ids []int32) ([]Offer, error) {
	linked, err := graph.New(r.snapshot).Linked(ctx)
	if err != nil {
		return nil, err
	}
	offers, byID := make([]Offer, len(ids)), map[int32]*Offer{}
	for i, id := range ids {
		offers[i].Node, byID[id] = r.node(id), &offers[i]
	}
	for file := range r.files {
		for link := range linked.In(file) {
			from, to := r.id(int32(file), int(link.From)), r.id(link.ToFile, int(link.To))
			if offer := byID[to]; offer != nil && link.Certainty == resolve.Certain && link.Role != facts.AsImport && from != to && r.nodes[from].owner != to {
				offer.consider(graph.Site{From: r.node(from), Offset: link.Offset, Role: link.Role, Certainty: link.Certainty})
			}
		}
	}
	return offers, nil
}

func (o *Offer) consider(site graph.Site) {
	if o.Uses++; site.From.File == o.File && site.From.IsFile() && site.Role == facts.AsValue {
		return // most likely its entry in a list of exports
	}
	same := slices.IndexFunc(o.Examples, func(other graph.Site) bool { return other.From.File == site.From.File })
	if same < 0 {
		o.Examples = append(o.Examples, site)
	} else if o.merit(site) > o.merit(o.Examples[same]) {
		o.Examples[same] = site
	}
	slices.SortStableFunc(o.Examples, func(x, y graph.Site) int { return cmp.Compare(o.merit(y), o.merit(x)) })
	o.Examples = o.Examples[:min(len(o.Examples), maxExamples)]
}

// merit prefers a call to a mention, code written as an example, and a use from afar.
func (o *Offer) merit(site graph.Site) (points int) {
	file := site.From.File
	for _, quality := range []bool{
		file.Role <= index.Test, file != o.File, site.Role == facts.AsCall, strings.Contains(file.Path, "example"),
		path.Dir(file.Path) != path.Dir(o.File.Path), file.Role == index.Source,
	} {
		if points *= 2; quality {
			points++
		}
	}
	return points
}
