package cfamily

import (
	"path"
	"slices"
	"strings"

	"tenon/internal/lang"
)

// includeGraph says which files are compiled together. With no compile database
// it finds a header beside its includer, or else by the end of its path.
type includeGraph struct {
	workspace lang.Resolver
	byBase    map[string][]string
	templates map[string][]string
	direct    map[*lang.Unit][]*lang.Unit
	includers map[*lang.Unit][]*lang.Unit
	below     map[*lang.Unit]*reach
	above     map[*lang.Unit]*reach
}

// reach is the files that one leads to, itself included.
type reach struct {
	units []*lang.Unit
	has   map[*lang.Unit]bool
}

func newIncludeGraph(r lang.Resolver) includeGraph {
	return includeGraph{
		workspace: r, templates: map[string][]string{},
		direct: map[*lang.Unit][]*lang.Unit{}, includers: map[*lang.Unit][]*lang.Unit{},
		below: map[*lang.Unit]*reach{}, above: map[*lang.Unit]*reach{},
	}
}

func isHeader(file string) bool {
	return !slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".c++"}, strings.ToLower(path.Ext(file)))
}

// isFragment reports whether a file is of a sort that is included in mid-code.
func isFragment(file string) bool {
	return slices.Contains([]string{".inc", ".inl", ".ipp"}, path.Ext(file))
}

var systemHeaders = strings.Fields(`assert.h ctype.h dirent.h endian.h errno.h error.h fcntl.h features.h float.h inttypes.h io.h limits.h
	link.h locale.h malloc.h math.h memory.h poll.h process.h pthread.h regex.h sched.h search.h semaphore.h setjmp.h signal.h stdarg.h
	stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h syslog.h threads.h time.h unistd.h wchar.h windows.h`)

// locate returns the files that an #include may mean. Its specifier starts with
// the opening quote or bracket.
func (g *includeGraph) locate(from, specifier string) (found []string) {
	name, isQuoted := strings.ReplaceAll(specifier[1:], `\`, "/"), specifier[0] == '"'
	if beside := path.Join(path.Dir(from), name); isQuoted && beside != from && g.workspace.Has(beside) {
		return []string{beside}
	}
	if g.byBase == nil {
		g.byBase = map[string][]string{}
		for _, file := range g.workspace.Paths() {
			g.byBase[path.Base(file)] = append(g.byBase[path.Base(file)], file)
		}
	}
	for name = path.Clean(name); strings.HasPrefix(name, "../"); {
		name = name[len("../"):]
	}
	// A project's file may share its name with a header of the system.
	isSystem := !isQuoted && (slices.Contains(systemHeaders, name) || path.Ext(name) == "")
	best := -1
	for _, file := range g.byBase[path.Base(name)] {
		root, fits := strings.CutSuffix("/"+g.workspace.RootName()+"/"+file, "/"+name)
		isRoot := isIncludeFolder(path.Base(root))
		if !fits || file == from || isSystem && !isRoot && (file != name || path.Ext(name) == "") {
			continue
		}
		score := 2 * sharedFolders(from, file)
		if isRoot || file == name {
			score++
		}
		if score > best {
			best, found = score, nil
		}
		if score == best {
			found = append(found, file)
		}
	}
	return found
}

// sharedFolders counts the folders that two paths both start with.
func sharedFolders(a, b string) (count int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	return count
}

// header gives a Module whose Name is the path of the included file.
func (g *includeGraph) header(site lang.Site) lang.Meaning {
	specifier := site.Name()
	var modules []*lang.Type
	for _, file := range g.locate(site.Unit.Path, specifier) {
		modules = append(modules, &lang.Type{Form: lang.Module, Name: file})
	}
	switch {
	case len(modules) > 0:
		return lang.Typed(lang.UnionType(modules...))
	case specifier[0] == '<':
		return lang.Typed(lang.OutsideType(specifier[1:]))
	}
	return lang.Meaning{}
}

func headerFiles(module *lang.Type) []string { return []string{module.Name} }

func (g *includeGraph) included(u *lang.Unit) []*lang.Unit {
	units, ok := g.direct[u]
	if !ok && !u.Prelude {
		for _, site := range u.Imports {
			units = append(units, g.follow(u.Path, u.Site(u.Decls[site.Decl].Value).Name())...)
		}
		g.direct[u] = units
	}
	return units
}

// follow returns the units that an #include brings in. For a header that the
// build makes from a ".in" template, those are what the template includes.
func (g *includeGraph) follow(from, specifier string) (units []*lang.Unit) {
	files := g.locate(from, specifier)
	if len(files) == 0 {
		for _, template := range g.locate(from, specifier+".in") {
			files = append(files, g.includedByTemplate(template)...)
		}
	}
	for _, file := range files {
		if header := g.workspace.Unit(file); header != nil {
			units = append(units, header)
		}
	}
	return units
}

func (g *includeGraph) includedByTemplate(template string) []string {
	files, ok := g.templates[template]
	if !ok {
		for _, d := range scan(g.workspace.Text(template)).directives {
			if specifier := d.specifier(); specifier != "" && d.name() == "include" {
				files = append(files, g.locate(template, specifier)...)
			}
		}
		g.templates[template] = files
	}
	return files
}

func (g *includeGraph) including(u *lang.Unit) []*lang.Unit {
	units, ok := g.includers[u]
	if !ok {
		units = slices.DeleteFunc(g.workspace.Mentioning(path.Base(u.Path)), func(other *lang.Unit) bool { return !slices.Contains(g.included(other), u) })
		g.includers[u] = units
	}
	return units
}

// maxIncluders bounds the search for the files that include a header. Past it,
// files count as apart, which leaves a use in doubt.
const maxIncluders = 1000

func closure(cache map[*lang.Unit]*reach, u *lang.Unit, step func(*lang.Unit) []*lang.Unit, limit int) *reach {
	if r := cache[u]; r != nil {
		return r
	}
	r := &reach{[]*lang.Unit{u}, map[*lang.Unit]bool{u: true}}
	for i := 0; i < len(r.units) && (limit == 0 || len(r.units) < limit); i++ {
		for _, next := range step(r.units[i]) {
			if !r.has[next] {
				r.has[next], r.units = true, append(r.units, next)
			}
		}
	}
	cache[u] = r
	return r
}

// seen returns u and all that it includes. A header includes a source file only
// as an option, to inline a library, so its includers do not see that.
func (g *includeGraph) seen(u *lang.Unit) *reach {
	return closure(g.below, u, func(from *lang.Unit) []*lang.Unit {
		isSource := func(to *lang.Unit) bool { return !isHeader(to.Path) }
		if included := g.included(from); isSource(from) || !slices.ContainsFunc(included, isSource) {
			return included
		}
		return slices.DeleteFunc(slices.Clone(g.included(from)), isSource)
	}, 0)
}

// includersOf returns u and all that include it.
func (g *includeGraph) includersOf(u *lang.Unit) *reach {
	return closure(g.above, u, g.including, maxIncluders)
}

func (g *includeGraph) sees(u, other *lang.Unit) bool { return u == other || g.seen(u).has[other] }

// together reports whether some file includes both a and b.
func (g *includeGraph) together(a, b *lang.Unit) bool {
	if g.sees(a, b) || g.sees(b, a) {
		return true
	}
	few, many := g.includersOf(a), g.includersOf(b)
	if len(few.units) > len(many.units) {
		few, many = many, few
	}
	return slices.ContainsFunc(few.units, func(u *lang.Unit) bool { return many.has[u] })
}
