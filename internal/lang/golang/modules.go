package golang

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// module is a tree of packages whose import paths share a prefix.
type module struct {
	dir, prefix string
	// uses gives the folder of each other module that its builds take from disk.
	uses map[string]string
}

// locate returns the folder of the package that a file imports. It is not sure
// where the workspace has that module but the importer's build may fetch another copy.
func (g *rules) locate(from, importPath string) (dir string, sure, found bool) {
	own := g.moduleOf(path.Dir(from))
	longest := -1
	try := func(prefix, root string, certain bool) {
		rest, ok := strings.CutPrefix(importPath, prefix)
		if ok && len(prefix) > longest && (prefix == "" || rest == "" || rest[0] == '/') && g.hasGoFiles(path.Join(root, rest)) {
			dir, sure, longest = path.Join(root, rest), certain, len(prefix)
		}
	}
	if own != nil {
		try(own.prefix, own.dir, true)
		for prefix, root := range own.uses {
			try(prefix, root, true)
		}
		try("", path.Join(own.dir, "vendor"), true)
	}
	if longest < 0 {
		for _, other := range g.allModules() {
			if other.prefix != "" {
				try(other.prefix, other.dir, false)
			}
		}
	}
	// The standard library serves every module of a Go source tree.
	if std := g.moduleOf("."); longest < 0 && std != nil && std.prefix == "" {
		try("", ".", true)
	}
	return dir, sure, longest >= 0
}

func (g *rules) hasGoFiles(dir string) bool {
	return slices.ContainsFunc(g.Folder(dir), func(file string) bool { return strings.HasSuffix(file, ".go") })
}

func (g *rules) allModules() []*module {
	if g.everyModule == nil {
		g.everyModule = []*module{}
		for _, file := range g.Paths() {
			if path.Base(file) != "go.mod" {
				continue
			}
			if m := g.moduleOf(path.Dir(file)); m != nil {
				g.everyModule = append(g.everyModule, m)
			}
		}
	}
	return g.everyModule
}

// moduleOf returns the module that holds a folder, or nil.
func (g *rules) moduleOf(dir string) *module {
	m, ok := g.modules[dir]
	if ok {
		return m
	}
	switch manifest := g.Text(path.Join(dir, "go.mod")); {
	case modfile.ModulePath(manifest) != "":
		m = &module{dir: dir, prefix: modfile.ModulePath(manifest), uses: map[string]string{}}
		if m.prefix == "std" {
			m.prefix = ""
		}
		if parsed, err := modfile.Parse("go.mod", manifest, nil); err == nil { // a broken file replaces nothing
			m.replace(dir, parsed.Replace)
		}
		g.joinWorkspace(m)
	case dir == ".":
		m = g.impliedModule()
	default:
		m = g.moduleOf(path.Dir(dir))
	}
	g.modules[dir] = m
	return m
}

func (m *module) replace(dir string, replacements []*modfile.Replace) {
	for _, r := range replacements {
		if r.New.Version == "" {
			m.uses[r.Old.Path] = path.Join(dir, strings.ReplaceAll(r.New.Path, `\`, "/"))
		}
	}
}

// joinWorkspace adds what the nearest go.work file makes available to m.
func (g *rules) joinWorkspace(m *module) {
	dir := m.dir
	for dir != "." && !g.Has(path.Join(dir, "go.work")) {
		dir = path.Dir(dir)
	}
	work, err := modfile.ParseWork("go.work", g.Text(path.Join(dir, "go.work")), nil)
	if err != nil {
		return
	}
	m.replace(dir, work.Replace)
	for _, use := range work.Use {
		root := path.Join(dir, strings.ReplaceAll(use.Path, `\`, "/"))
		if prefix := modfile.ModulePath(g.Text(path.Join(root, "go.mod"))); prefix != "" {
			m.uses[prefix] = root
		}
	}
}

// sampledFiles is about how many files impliedModule reads the imports of.
const sampledFiles = 300

// impliedModule works out the import path of a root that lies inside a module or
// a GOPATH: the prefix under which its files import the most of its folders.
func (g *rules) impliedModule() *module {
	names := []string{g.RootName()}
	if top := g.importable("."); top != nil {
		names = append(names, top.Package)
	}
	folders := map[string]map[string]bool{} // by prefix
	vote := func(prefix, dir string) {
		if !g.hasGoFiles(dir) {
			return
		}
		if folders[prefix] == nil {
			folders[prefix] = map[string]bool{}
		}
		folders[prefix][dir] = true
	}
	files := slices.DeleteFunc(slices.Clone(g.Paths()), func(file string) bool { return !strings.HasSuffix(file, ".go") })
	for i := 0; i < len(files); i += 1 + len(files)/sampledFiles/2 {
		u := g.Unit(files[i])
		if u == nil {
			continue
		}
		for _, site := range u.Imports {
			if slices.Contains(names, assumedName(site.Specifier)) {
				vote(site.Specifier, ".")
			}
			if g.RootName() == "src" {
				vote("", site.Specifier)
			}
			for at, c := range site.Specifier {
				if c == '/' {
					vote(site.Specifier[:at], site.Specifier[at+1:])
				}
			}
		}
	}
	var best *module
	most := 1 // one folder in common with a library is chance, unless the names agree too
	for _, prefix := range slices.Sorted(maps.Keys(folders)) {
		score := len(folders[prefix])
		if prefix == "" || slices.Contains(names, assumedName(prefix)) {
			score++
		}
		if score > most {
			best, most = &module{dir: ".", prefix: prefix}, score
		}
	}
	return best
}
