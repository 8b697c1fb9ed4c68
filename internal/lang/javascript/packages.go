package javascript

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// manifest is a package.json.
type manifest struct {
	Name, Source, Types, Typings, Module, Main string
	Exports                                    any
	Imports                                    map[string]any
	Workspaces                                 json.RawMessage

	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string

	folder string
}

func (p *projects) manifest(folder string) *manifest {
	m, ok := p.manifests[folder]
	if !ok {
		if m = (&manifest{folder: folder}); !p.readJSON(path.Join(folder, "package.json"), m) {
			m = nil
		}
		p.manifests[folder] = m
	}
	return m
}

// around returns the manifests of a folder and of those around it, nearest first.
func (p *projects) around(from string) (manifests []*manifest) {
	for _, folder := range upwards(from) {
		if m := p.manifest(folder); m != nil {
			manifests = append(manifests, m)
		}
	}
	return manifests
}

// packageOf returns the nearest manifest of a file, or nil.
func (p *projects) packageOf(file string) *manifest {
	for _, m := range p.around(path.Dir(file)) {
		return m
	}
	return nil
}

func (p *projects) packagesNamed(name string) []*manifest {
	if p.byName == nil {
		p.byName = map[string][]*manifest{}
		for _, file := range p.workspace.Paths() {
			if path.Base(file) != "package.json" || strings.Contains(file, "node_modules/") {
				continue
			}
			if m := p.manifest(path.Dir(file)); m != nil && m.Name != "" {
				p.byName[m.Name] = append(p.byName[m.Name], m)
			}
		}
	}
	return p.byName[name]
}

// splitPackage parts a specifier into a package's name and "." or "./rest".
func splitPackage(specifier string) (name, subpath string) {
	parts, length := strings.Split(specifier, "/"), 1
	if strings.HasPrefix(specifier, "@") {
		length = min(2, len(parts))
	}
	return strings.Join(parts[:length], "/"), strings.Join(append([]string{"."}, parts[length:]...), "/")
}

func (m *manifest) dependency(name string) string {
	return cmp.Or(m.Dependencies[name], m.DevDependencies[name], m.PeerDependencies[name], m.OptionalDependencies[name])
}

// nodeModules are the modules of Node.js that need no "node:" before them.
var nodeModules = strings.Fields(`assert async_hooks buffer child_process cluster console constants crypto dgram
	diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process punycode
	querystring readline repl stream string_decoder timers tls trace_events tty url util v8 vm wasi worker_threads zlib`)

// inPackage resolves a specifier that is no path. One that no manifest accounts
// for may be a bundler's alias, so it is not taken to be from outside.
func (p *projects) inPackage(q request) resolution {
	around := p.around(q.folder)
	if strings.HasPrefix(q.specifier, "#") {
		for _, m := range around {
			if targets, star, ok := bestMatch(m.Imports, q.specifier); ok {
				return resolution{file: p.firstSource(m, conditionalTargets(targets, star), q.typed)}
			}
		}
		return resolution{}
	}
	name, subpath := splitPackage(q.specifier)
	if strings.Contains(name, ":") || slices.Contains(nodeModules, name) {
		return resolution{isOutside: true}
	}
	version := ""
	for _, m := range around {
		if m.Name == name && version == "" {
			return resolution{file: p.entry(m, subpath, q.typed)}
		}
		version = cmp.Or(version, m.dependency(name), m.dependency("@types/"+name))
		if scheme, folder, _ := strings.Cut(m.dependency(name), ":"); scheme == "file" || scheme == "link" {
			if linked := p.manifest(path.Join(m.folder, folder)); linked != nil {
				return resolution{file: p.entry(linked, subpath, q.typed)}
			}
		}
	}
	namesakes := p.packagesNamed(name)
	for _, m := range namesakes {
		if p.sharesWorkspace(m, q.folder) || len(namesakes) == 1 && (version == "" && p.isLinked(name) || strings.HasPrefix(version, "workspace:")) {
			return resolution{file: p.entry(m, subpath, q.typed)}
		}
	}
	return resolution{isOutside: version != "" && !slices.ContainsFunc(namesakes, func(m *manifest) bool { return m.folder == "." })}
}

// isLinked reports whether any package takes the named one from its workspace.
func (p *projects) isLinked(name string) bool {
	for _, namesakes := range p.byName {
		if slices.ContainsFunc(namesakes, func(m *manifest) bool { return strings.HasPrefix(m.dependency(name), "workspace:") }) {
			return true
		}
	}
	return false
}

// sharesWorkspace reports whether a package is a member of a workspace that holds
// the folder from.
func (p *projects) sharesWorkspace(m *manifest, from string) bool {
	for _, root := range upwards(from) {
		member := false
		for _, pattern := range p.workspacePatterns(root) {
			pattern, excludes := strings.CutPrefix(pattern, "!")
			if doublestar.MatchUnvalidated(path.Join(root, pattern), m.folder) {
				member = !excludes
			}
		}
		if member {
			return true
		}
	}
	return false
}

// workspacePatterns returns the members that npm, Yarn, Lerna or pnpm are told of.
func (p *projects) workspacePatterns(root string) (patterns []string) {
	var listed struct{ Packages []string }
	if m := p.manifest(root); m != nil && json.Unmarshal(m.Workspaces, &patterns) != nil {
		_ = json.Unmarshal(m.Workspaces, &listed) // no workspaces, if it has neither form
	}
	patterns = append(patterns, listed.Packages...)
	if p.readJSON(path.Join(root, "lerna.json"), &listed) {
		patterns = append(patterns, listed.Packages...)
	}
	inList := false
	for line := range strings.Lines(string(p.workspace.Text(path.Join(root, "pnpm-workspace.yaml")))) {
		line, _, _ = strings.Cut(line, "#")
		if item, isItem := strings.CutPrefix(strings.TrimSpace(line), "-"); isItem && inList {
			patterns = append(patterns, strings.Trim(item, ` "'`))
		} else if !isItem && item != "" {
			inList = item == "packages:"
		}
	}
	return patterns
}

func (m *manifest) mains() []string {
	return slices.DeleteFunc([]string{m.Source, m.Main, m.Module, m.Types, m.Typings}, func(main string) bool { return main == "" })
}

// entry returns the source of what a package offers at a subpath.
func (p *projects) entry(m *manifest, subpath string, typed bool) string {
	var targets []string
	exports, isMap := m.Exports.(map[string]any)
	if value, star, ok := bestMatch(exports, subpath); ok {
		targets = conditionalTargets(value, star)
	} else if subpath == "." && (!isMap || !slices.ContainsFunc(slices.Collect(maps.Keys(exports)), isRelative)) {
		targets = conditionalTargets(m.Exports, "")
	}
	if subpath == "." {
		targets = append(append(targets, m.mains()...), "index", "src/index")
	} else {
		targets = append(targets, subpath, subpath+"/index", "src/"+subpath, "src/"+subpath+"/index")
	}
	return p.firstSource(m, targets, typed)
}

// conditionalTargets returns the paths in a value of "exports" or "imports", under
// any condition; the usual conditions first.
func conditionalTargets(value any, star string) (targets []string) {
	switch value := value.(type) {
	case string:
		return []string{strings.ReplaceAll(value, "*", star)}
	case []any:
		for _, option := range value {
			targets = append(targets, conditionalTargets(option, star)...)
		}
	case map[string]any:
		usual := []string{"source", "import", "require", "node", "default", "types"}
		for _, condition := range append(usual, slices.Sorted(maps.Keys(value))...) {
			targets = append(targets, conditionalTargets(value[condition], star)...)
		}
	}
	return targets
}

// firstSource returns the file for the first of a package's targets that has one.
// For a built file, such as dist/esm/a.js, that is its source, such as src/a.ts.
func (p *projects) firstSource(m *manifest, targets []string, typed bool) string {
	for _, target := range targets {
		parts := strings.Split(path.Clean(target), "/")
		if len(parts) > 1 && slices.Contains([]string{"dist", "build", "lib", "out", "es", "esm", "cjs", "types"}, parts[0]) {
			last := &parts[len(parts)-1]
			for _, extension := range []string{".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs"} {
				*last = strings.TrimSuffix(*last, extension)
			}
			for skipped := 1; skipped < len(parts) && skipped <= 3; skipped++ {
				if file := p.file(path.Join(m.folder, "src", path.Join(parts[skipped:]...)), typed); file != "" {
					return file
				}
			}
		}
		for _, candidate := range []string{target, target + "/index"} {
			if file := p.file(path.Join(m.folder, candidate), typed); file != "" {
				return file
			}
		}
	}
	return ""
}
