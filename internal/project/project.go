// Package project finds the projects under a root and reads their manifests. It
// runs nothing, so what a build script computes is unknown to it.
package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"tenon/internal/text"
	"tenon/internal/workspace"
)

// Ecosystem is a kind of project. Its values are part of the tools' replies.
type Ecosystem string

// The ecosystems.
const (
	Go     Ecosystem = "go"
	Node   Ecosystem = "node"
	Python Ecosystem = "python"
	Cargo  Ecosystem = "cargo"
	Maven  Ecosystem = "maven"
	Gradle Ecosystem = "gradle"
	CMake  Ecosystem = "cmake"
	Dart   Ecosystem = "dart"
	Make   Ecosystem = "make"
)

// Project is a folder with a manifest. Paths are root-relative.
type Project struct {
	Ecosystem Ecosystem
	Dir       string
	// Manifest is "" for Python tests that have none.
	Manifest string
	// Name is the one that it declares for itself, if any.
	Name string
	// Manager installs its dependencies, as npm or poetry does.
	Manager string
	// Dependencies are the declared names of every group, sorted. Those of Maven and
	// Gradle read "group:artifact".
	Dependencies []string
	// Tools are the runners and linters that it declares or has settings for.
	Tools []string
	// Scripts are the scripts of a package.json, or the targets of a Makefile.
	Scripts map[string]string
	// Parent is the outermost project whose build takes this one in, or nil.
	Parent *Project
	// Problem says why the manifest could not be read in full.
	Problem string

	// includes, if set, reports whether the build takes in the project in a subfolder.
	includes func(below string) bool
}

// Uses reports whether the project declares a tool or a dependency.
func (p *Project) Uses(name string) bool {
	return slices.Contains(p.Tools, name) || slices.Contains(p.Dependencies, name)
}

// Holds reports whether a root-relative path is dir or lies in it.
func Holds(dir, file string) bool {
	return dir == "." || file == dir || strings.HasPrefix(file, dir+"/")
}

// Below returns a path that dir holds, relative to dir.
func Below(dir, file string) string {
	if file == dir {
		return "."
	}
	return strings.TrimPrefix(file, dir+"/")
}

type reader struct {
	ecosystem Ecosystem
	// manifests are in order of precedence.
	manifests []string
	read      func(p *Project, manifest []byte, in folder) error
}

var readers = []reader{
	{Go, []string{"go.mod"}, readGo},
	{Node, []string{"package.json", "tsconfig.json"}, readNode},
	{Python, []string{"pyproject.toml", "setup.cfg", "setup.py", "pytest.ini", "tox.ini", "Pipfile", "requirements.txt"}, readPython},
	{Cargo, []string{"Cargo.toml"}, readCargo},
	{Maven, []string{"pom.xml"}, readMaven},
	{Gradle, []string{"build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle"}, readGradle},
	{CMake, []string{"CMakeLists.txt"}, readCMake},
	{Dart, []string{"pubspec.yaml"}, readDart},
	{Make, []string{"GNUmakefile", "Makefile", "makefile"}, readMake},
}

// Detect returns the projects that a root's sorted list of files shows, outer ones
// first. Test data and vendored code hold none.
func Detect(root *workspace.Root, files []string) []*Project {
	var projects []*Project
	for _, r := range readers {
		for _, file := range files {
			rank := slices.Index(r.manifests, path.Base(file))
			if rank < 0 || isForeign(file) {
				continue
			}
			in := folder{root, files, path.Dir(file)}
			if slices.ContainsFunc(r.manifests[:rank], in.has) {
				continue
			}
			p := &Project{Ecosystem: r.ecosystem, Dir: in.dir, Manifest: file, Manager: string(r.ecosystem)}
			manifest, err := in.read(path.Base(file))
			if err = cmp.Or(err, r.read(p, manifest, in)); err != nil {
				p.Problem = err.Error()
			}
			slices.Sort(p.Dependencies)
			p.Dependencies = slices.Compact(p.Dependencies)
			projects = append(projects, p)
		}
	}
	if hasStrayPythonTests(projects, files) {
		projects = append(projects, &Project{Ecosystem: Python, Dir: ".", Manager: "pip"})
	}
	depth := func(p *Project) int { return len(strings.TrimPrefix(p.Dir, ".")) }
	slices.SortStableFunc(projects, func(x, y *Project) int { return cmp.Compare(depth(x), depth(y)) })
	for i, p := range projects {
		for _, outer := range projects[:i] {
			if outer.Ecosystem == p.Ecosystem && outer.includes != nil && Holds(outer.Dir, p.Dir) && outer.includes(Below(outer.Dir, p.Dir)) {
				p.Parent = cmp.Or(outer.Parent, outer)
				break
			}
		}
	}
	return projects
}

func isForeign(file string) bool {
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		switch name {
		case "testdata", "fixtures", "__fixtures__", "vendor", "deps", "third_party", "node_modules", "site-packages":
			return true
		}
	}
	return false
}

// folder is a project's folder, with the list of the root's files.
type folder struct {
	root  *workspace.Root
	files []string
	dir   string
}

func (f folder) has(name string) bool {
	_, found := slices.BinarySearch(f.files, path.Join(f.dir, name))
	return found
}

// hasStarting reports whether the name of some entry starts with prefix.
func (f folder) hasStarting(prefix string) bool {
	prefix = path.Join(f.dir, prefix)
	i, _ := slices.BinarySearch(f.files, prefix)
	return i < len(f.files) && strings.HasPrefix(f.files[i], prefix)
}

// read returns a file's text as UTF-8.
func (f folder) read(name string) ([]byte, error) {
	raw, err := f.root.ReadFile(path.Join(f.dir, name), 8<<20)
	return text.Decode(raw).Text, err
}

// optional returns the text of a file that need not be there.
func (f folder) optional(name string) string {
	content, _ := f.read(name)
	return string(content)
}

// managerByLock returns the manager whose lock file is nearest, here or above.
// locks alternates file names and managers.
func (f folder) managerByLock(fallback string, locks ...string) string {
	for ; ; f.dir = path.Dir(f.dir) {
		for pair := range slices.Chunk(locks, 2) {
			if _, err := f.root.Stat(path.Join(f.dir, pair[0])); err == nil {
				return pair[1]
			}
		}
		if f.dir == "." {
			return fallback
		}
	}
}

// noteTool records a tool if the project has settings for it in files that start so.
func (f folder) noteTool(p *Project, tool string, prefixes ...string) {
	if slices.ContainsFunc(prefixes, f.hasStarting) {
		p.Tools = append(p.Tools, tool)
	}
}
