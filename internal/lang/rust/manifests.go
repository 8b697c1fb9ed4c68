package rust

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

type dependencies struct {
	Normal map[string]any `toml:"dependencies"`
	Dev    map[string]any `toml:"dev-dependencies"`
	Build  map[string]any `toml:"build-dependencies"`
}

type target struct{ Name, Path string }

// manifest is a Cargo.toml.
type manifest struct {
	dependencies
	Package                   struct{ Name string }
	Lib                       target
	Bin, Test, Example, Bench []target
	Target                    map[string]dependencies
	Workspace                 *dependencies
	Patch                     map[string]map[string]any

	dir string
	// crates gives the root file of each crate that its code can name; it is
	// empty for one from outside the workspace.
	crates map[string]string
}

// manifestIn returns the Cargo.toml of a folder, or nil.
func (r *rules) manifestIn(dir string) *manifest {
	m, ok := r.manifests[dir]
	if ok {
		return m
	}
	if text := r.Text(path.Join(dir, "Cargo.toml")); text != nil {
		m = &manifest{dir: dir}
		_ = toml.Unmarshal(text, m) // of a broken file, what was read still counts
	}
	r.manifests[dir] = m
	return m
}

// nearest returns the first manifest in or above a folder that is wanted.
func (r *rules) nearest(dir string, wanted func(*manifest) bool) *manifest {
	for ; ; dir = path.Dir(dir) {
		if m := r.manifestIn(dir); m != nil && wanted(m) {
			return m
		}
		if dir == path.Dir(dir) {
			return nil
		}
	}
}

func (r *rules) packageOf(file string) *manifest {
	return r.nearest(path.Dir(file), func(m *manifest) bool { return m.Package.Name != "" })
}

func (m *manifest) join(file string) string {
	return path.Join(m.dir, strings.ReplaceAll(file, `\`, "/"))
}

func (m *manifest) libraryFile() string { return m.join(cmp.Or(m.Lib.Path, "src/lib.rs")) }

func (m *manifest) libraryName() string { return crateName(cmp.Or(m.Lib.Name, m.Package.Name)) }

func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// isRoot reports whether Cargo may build a crate from file.
func (m *manifest) isRoot(file string) bool {
	named := func(t target) bool { return t.Path != "" && m.join(t.Path) == file }
	if file == m.libraryFile() || slices.ContainsFunc(slices.Concat(m.Bin, m.Test, m.Example, m.Bench), named) {
		return true
	}
	dir := path.Dir(file)
	if path.Base(file) == "main.rs" && dir != m.join("src") {
		dir = path.Dir(dir)
	}
	return file == m.join("src/main.rs") || file == m.join("build.rs") ||
		slices.ContainsFunc([]string{"src/bin", "tests", "examples", "benches"}, func(folder string) bool { return dir == m.join(folder) })
}

func (r *rules) cratesOf(m *manifest) map[string]string {
	if m.crates != nil {
		return m.crates
	}
	m.crates = map[string]string{}
	root := cmp.Or(r.nearest(m.dir, func(m *manifest) bool { return m.Workspace != nil }), m)
	groups := []dependencies{m.dependencies}
	for _, name := range slices.Sorted(maps.Keys(m.Target)) {
		groups = append(groups, m.Target[name])
	}
	for _, group := range groups {
		for _, table := range []map[string]any{group.Normal, group.Dev, group.Build} {
			for key, spec := range table {
				name, file := r.dependency(m, root, key, spec)
				m.crates[name] = cmp.Or(m.crates[name], file)
			}
		}
	}
	if _, taken := m.crates[m.libraryName()]; !taken && r.Has(m.libraryFile()) {
		m.crates[m.libraryName()] = m.libraryFile()
	}
	return m.crates
}

// dependency returns the name that code knows one by, and its root file if the
// workspace has it. The manifest root heads the workspace that m belongs to.
func (r *rules) dependency(m, root *manifest, key string, spec any) (name, file string) {
	if inherits, _ := setting[bool](spec, "workspace"); inherits && root.Workspace != nil {
		m, spec = root, root.Workspace.Normal[key]
	}
	original, renamed := setting[string](spec, "package")
	dir, isLocal := setting[string](spec, "path")
	for _, source := range slices.Sorted(maps.Keys(root.Patch)) {
		if !isLocal {
			m = root
			dir, isLocal = setting[string](root.Patch[source][cmp.Or(original, key)], "path")
		}
	}
	if dir = m.join(dir); !isLocal || r.manifestIn(dir) == nil {
		return crateName(key), ""
	}
	if name = r.manifestIn(dir).libraryName(); renamed {
		name = crateName(key)
	}
	return name, r.manifestIn(dir).libraryFile()
}

func setting[T any](spec any, key string) (T, bool) {
	table, _ := spec.(map[string]any) // a bare version has no settings
	value, ok := table[key].(T)
	return value, ok
}
