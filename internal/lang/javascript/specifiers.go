package javascript

import (
	"path"
	"slices"
	"strings"

	"tenon/internal/lang"
)

// projects finds the files that specifiers name, by the workspace's manifests.
type projects struct {
	workspace lang.Workspace
	configs   map[string]*tsconfig // by path
	manifests map[string]*manifest // by folder
	byName    map[string][]*manifest
	resolved  map[request]resolution
}

type request struct {
	folder, specifier string
	typed             bool
}

type resolution struct {
	file      string
	isOutside bool
}

func newProjects(w lang.Workspace) *projects {
	return &projects{workspace: w, configs: map[string]*tsconfig{}, manifests: map[string]*manifest{}, resolved: map[request]resolution{}}
}

// resolve returns the file that a specifier in the file from names. If there is
// none, isOutside tells a dependency from something that was not found.
func (p *projects) resolve(from, specifier string) (file string, isOutside bool) {
	q := request{path.Dir(from), specifier, strings.Contains(path.Ext(from), "ts")}
	found, ok := p.resolved[q]
	if !ok {
		q.specifier, _, _ = strings.Cut(specifier, "?") // a bundler's query
		found = p.find(q)
		q.specifier = specifier
		p.resolved[q] = found
	}
	return found.file, found.isOutside
}

func isRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

func (p *projects) find(q request) resolution {
	switch {
	case q.specifier == "":
		return resolution{}
	case isRelative(q.specifier):
		target := path.Join(q.folder, q.specifier)
		if last := path.Base(q.specifier); strings.HasSuffix(q.specifier, "/") || last == "." || last == ".." {
			return resolution{file: p.inFolder(target, q.typed)}
		}
		return resolution{file: p.fileOrFolder(target, q.typed), isOutside: strings.Contains(q.specifier, "node_modules/")}
	}
	for _, target := range p.aliased(q.folder, q.specifier) {
		if file := p.fileOrFolder(target, q.typed); file != "" {
			return resolution{file: file}
		}
	}
	return p.inPackage(q)
}

func (p *projects) fileOrFolder(target string, typed bool) string {
	if file := p.file(target, typed); file != "" {
		return file
	}
	return p.inFolder(target, typed)
}

func (p *projects) inFolder(folder string, typed bool) string {
	if m := p.manifest(folder); m != nil {
		if file := p.firstSource(m, m.mains(), typed); file != "" {
			return file
		}
	}
	return p.file(path.Join(folder, "index"), typed)
}

// sources gives, for the extension in a specifier, those of the files that it can
// stand for, as TypeScript tries them.
var sources = map[string][]string{
	"":     {".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json", ".vue"},
	".js":  {".ts", ".tsx", ".d.ts", ".js", ".jsx"},
	".jsx": {".tsx", ".ts", ".jsx"},
	".mjs": {".mts", ".d.mts", ".mjs"},
	".cjs": {".cts", ".d.cts", ".cjs"},
}

// file returns the file that a path stands for. JavaScript code gets the code
// that will run, where that is there, and TypeScript code its declarations.
func (p *projects) file(target string, typed bool) string {
	extension := path.Ext(target)
	if p.workspace.Has(target) && (!typed || sources[extension] == nil) {
		return target
	}
	if sources[extension] == nil {
		extension = ""
	}
	stem := strings.TrimSuffix(target, extension)
	if !typed && p.workspace.Has(stem+".js") && extension == "" {
		return stem + ".js"
	}
	for _, candidate := range sources[extension] {
		if p.workspace.Has(stem + candidate) {
			return stem + candidate
		}
	}
	return ""
}

var twins = [][2]string{{".d.ts", ".js"}, {".d.mts", ".mjs"}, {".d.cts", ".cjs"}}

// twin returns the declaration file of a JavaScript file or the reverse, if any.
func (p *projects) twin(file string) string {
	for _, pair := range twins {
		for side, extension := range pair {
			if stem, ok := strings.CutSuffix(file, extension); ok && p.workspace.Has(stem+pair[1-side]) {
				return stem + pair[1-side]
			}
		}
	}
	return ""
}

// upwards returns a folder and those around it.
func upwards(folder string) []string {
	folders := []string{folder}
	for folder != "." && folder != "/" {
		folder = path.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

// bestMatch returns the value of the key that is name, or else of the pattern with
// one "*" whose fixed start is the longest, and what the "*" stands for.
func bestMatch[V any](patterns map[string]V, name string) (value V, star string, ok bool) {
	if value, ok = patterns[name]; ok {
		return value, "", true
	}
	var keys []string
	for key := range patterns {
		before, after, isPattern := strings.Cut(key, "*")
		if isPattern && len(name) >= len(key)-1 && strings.HasPrefix(name, before) && strings.HasSuffix(name, after) {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return value, "", false
	}
	key := slices.MaxFunc(keys, func(x, y string) int {
		if longer := strings.Index(x, "*") - strings.Index(y, "*"); longer != 0 {
			return longer
		}
		return len(x) - len(y)
	})
	before, after, _ := strings.Cut(key, "*")
	return patterns[key], name[len(before) : len(name)-len(after)], true
}
