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
	for _, pattern := range candidates {
		if files := slices.DeleteFunc(b.named(path.Base(pattern)), func(file string) bool { return !matches(pattern, file) }); len(files) > 0 {
			return scripts(files)
		}
	}
	return lang.Meaning{}
}

// matches reports whether a path is pattern, or one of those that its stars stand for.
func matches(pattern, file string) bool {
	if !strings.Contains(pattern, "*") {
		return pattern == file
	}
	matched, _ := path.Match(pattern, file) // a malformed pattern matches nothing
	return matched
}

// named returns the files whose name matches a pattern.
func (b *rules) named(pattern string) []string {
	if strings.Contains(pattern, "*") {
		return slices.DeleteFunc(slices.Clone(b.Paths()), func(file string) bool { return !matches(pattern, path.Base(file)) })
	}
	if b.byName == nil {
		b.byName = map[string][]string{}
		for _, file := range b.Paths() {
			b.byName[path.Base(file)] = append(b.byName[path.Base(file)], file)
		}
	}
	return slices.Clone(b.byName[pattern])
}

// scripts returns the meaning of sourcing all the files.
func scripts(files []string) lang.Meaning {
	all := &lang.Type{Form: lang.Union} // built by hand, since a folder may hold any number
	for _, file := range files {
		all.Args = append(all.Args, &lang.Type{Form: lang.Module, Name: file})
	}
	if len(files) == 1 {
		all = all.Args[0]
	}
	return lang.Typed(all)
}

// endingIn finds the files of which only the end of the path is known. An ending
// with a folder in it that fits in one place is taken for it; a name alone is too weak.
func (b *rules) endingIn(ending, own string) lang.Meaning {
	if !strings.HasPrefix(ending, "/") {
		return lang.Meaning{}
	}
	ending = path.Clean(ending)[1:]
	depth := strings.Count(ending, "/")
	fits := slices.DeleteFunc(b.named(path.Base(ending)), func(file string) bool {
		parts := strings.Split(file, "/")
		return file == own || !matches(ending, path.Join(parts[max(0, len(parts)-depth-1):]...))
	})
	switch {
	case len(fits) == 0 || depth == 0 && strings.Contains(ending, "*"):
		return lang.Meaning{}
	case depth > 0 && !slices.ContainsFunc(fits, func(file string) bool { return path.Dir(file) != path.Dir(fits[0]) }):
		return scripts(fits)
	}
	return scripts(fits).Doubted()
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
				for _, script := range m.Type.Arms() {
					if !m.Sure || !script.Is(lang.Module) {
						continue
					}
					if to := b.Unit(script.Name); to != nil {
						b.sources[from], b.sourcedBy[to] = append(b.sources[from], to), append(b.sourcedBy[to], from)
					}
				}
			}
		}
	}
	if b.companies[u] == nil {
		b.companies[u] = b.sources.reach(b.sourcedBy.reach(u)...)
	}
	return b.companies[u]
}
