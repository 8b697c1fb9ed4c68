package bash

import (
	"path"
	"slices"
	"strings"

	"tenon/internal/lang"
)

// module resolves a sourced file. The Name of its type is its path.
func (b *rules) module(site lang.Site) lang.Meaning {
	specifier, own := site.Name(), site.Unit.Path
	var candidates []string
	switch last := strings.LastIndex(specifier, somewhere); {
	case last >= 0:
		return b.endingIn(specifier[last+len(somewhere):], own)
	case strings.HasPrefix(specifier, ownFile):
		candidates = []string{path.Join(own, specifier[len(ownFile):])}
	case path.IsAbs(specifier):
		return lang.Typed(lang.OutsideType(specifier))
	default:
		candidates = []string{path.Join(path.Dir(own), specifier), path.Clean(specifier)}
	}
	if i := slices.IndexFunc(candidates, b.Has); i >= 0 {
		return lang.Typed(script(candidates[i]))
	}
	return lang.Meaning{}
}

func script(file string) *lang.Type { return &lang.Type{Form: lang.Module, Name: file} }

// endingIn finds a file of which only the end of the path is known. A folder and
// a name that fit one file are taken for it; a name alone is too weak.
func (b *rules) endingIn(ending, own string) lang.Meaning {
	if !strings.HasPrefix(ending, "/") {
		return lang.Meaning{}
	}
	ending = path.Clean(ending)
	if b.byName == nil {
		b.byName = map[string][]string{}
		for _, file := range b.Paths() {
			b.byName[path.Base(file)] = append(b.byName[path.Base(file)], file)
		}
	}
	var fits []*lang.Type
	for _, file := range b.byName[path.Base(ending)] {
		if file != own && strings.HasSuffix("/"+file, ending) {
			fits = append(fits, script(file))
		}
	}
	switch {
	case len(fits) == 0:
		return lang.Meaning{}
	case len(fits) == 1 && strings.Count(ending, "/") > 1:
		return lang.Typed(fits[0])
	}
	return lang.Typed(lang.UnionType(fits...)).Doubted()
}

// links maps a script to those that it surely sources, or the reverse.
type links map[*lang.Unit][]*lang.Unit

// reach returns the given scripts and all that the links lead to from them.
func (l links) reach(scripts ...*lang.Unit) []*lang.Unit {
	seen := map[*lang.Unit]bool{}
	for _, u := range scripts {
		seen[u] = true
	}
	for i := 0; i < len(scripts); i++ {
		for _, next := range l[scripts[i]] {
			if !seen[next] {
				seen[next], scripts = true, append(scripts, next)
			}
		}
	}
	return scripts
}

// company returns the scripts that share a shell with u: those that it sources,
// those that source it, and what else they source.
func (b *rules) company(u *lang.Unit) []*lang.Unit {
	if b.sources == nil {
		b.sources, b.sourcedBy = links{}, links{}
		for _, from := range append(b.Mentioning("source"), b.Mentioning(".")...) {
			for _, site := range from.Imports {
				m := b.module(from.Site(from.Decls[site.Decl].Value))
				if !m.Type.Is(lang.Module) {
					continue
				}
				if to := b.Unit(m.Type.Name); to != nil {
					b.sources[from], b.sourcedBy[to] = append(b.sources[from], to), append(b.sourcedBy[to], from)
				}
			}
		}
	}
	if b.companies[u] == nil {
		b.companies[u] = b.sources.reach(b.sourcedBy.reach(u)...)
	}
	return b.companies[u]
}
