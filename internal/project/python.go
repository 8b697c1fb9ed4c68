package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tenon/internal/lazy"
)

var (
	requirement   = lazy.Regexp(`^\s*([A-Za-z0-9][\w.-]*)\s*(?:$|[\[<>=!~;@(#\\])`)
	setupRequires = lazy.Regexp(`(?s)(?:install_requires|tests_require|extras_require)\s*=\s*(\{.*?\}|\[.*?\]\s*[,)\n])`)
	quoted        = lazy.Regexp(`["']([^"'\n]+)["']\s*[,\]]`)
	cfgRequires   = lazy.Regexp(`(?m)^(?:install_requires|tests_require)\s*=(.*(?:\r?\n[ \t]+.*)*)`)
	cfgExtras     = lazy.Regexp(`(?m)^\[options\.extras_require\].*((?:\n(?:[^\[\n].*)?)*)`)
	cfgExtraName  = lazy.Regexp(`^\S[^=]*=`)
)

func readPython(p *Project, manifest []byte, in folder) (err error) {
	p.Manager = in.managerByLock("pip", "uv.lock", "uv", "poetry.lock", "poetry", "pdm.lock", "pdm", "Pipfile", "pipenv")
	// Neither a folder of tests nor a list of requirements alone, as for the docs, is a project of its own.
	p.includes = func(below string) bool {
		if name := path.Base(below); name == "tests" || name == "test" {
			return true
		}
		return !slices.ContainsFunc([]string{"pyproject.toml", "setup.", "pytest.ini", "tox.ini", "Pipfile"}, func(name string) bool { return in.hasStarting(below + "/" + name) }) &&
			path.Base(p.Manifest) != "requirements.txt"
	}
	var lines []string
	if path.Base(p.Manifest) == "pyproject.toml" {
		lines, err = readPyproject(p, manifest)
	}
	var pipfile map[string]any
	err = cmp.Or(err, toml.Unmarshal([]byte(in.optional("Pipfile")), &pipfile))
	lines = slices.AppendSeq(slices.AppendSeq(lines, maps.Keys(table(pipfile, "packages"))), maps.Keys(table(pipfile, "dev-packages")))
	for _, file := range in.files {
		if below := Below(in.dir, file); Holds(in.dir, file) && strings.HasSuffix(below, ".txt") && (strings.HasPrefix(below, "requirements") || path.Dir(below) == "." && strings.Contains(below, "requirements")) {
			lines = slices.AppendSeq(lines, strings.Lines(in.optional(below)))
		}
	}
	for _, list := range setupRequires().FindAllStringSubmatch(in.optional("setup.py"), -1) {
		lines = append(lines, groups(quoted(), list[1])...)
	}
	settings := in.optional("setup.cfg") + in.optional("tox.ini")
	for _, list := range groups(cfgRequires(), settings) {
		lines = slices.AppendSeq(lines, strings.Lines(list))
	}
	for _, section := range groups(cfgExtras(), settings) {
		for line := range strings.Lines(section) {
			lines = append(lines, cfgExtraName().ReplaceAllString(line, ""))
		}
	}
	for _, line := range lines {
		if match := requirement().FindStringSubmatch(strings.TrimSpace(line)); match != nil && match[1] != "python" {
			p.Dependencies = append(p.Dependencies, match[1])
		}
	}
	in.noteTool(p, "pytest", "pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py")
	in.noteTool(p, "ruff", "ruff.toml", ".ruff.toml")
	in.noteTool(p, "mypy", "mypy.ini", ".mypy.ini")
	for section, tool := range map[string]string{"pytest]": "pytest", "[mypy]": "mypy"} {
		if strings.Contains(settings, section) {
			p.Tools = append(p.Tools, tool)
		}
	}
	slices.Sort(p.Tools)
	p.Tools = slices.Compact(p.Tools)
	return err
}

// readPyproject returns the requirements of a pyproject.toml.
func readPyproject(p *Project, manifest []byte) (lines []string, err error) {
	var doc map[string]any
	if err := toml.Unmarshal(manifest, &doc); err != nil {
		return nil, err
	}
	project, poetry := table(doc, "project"), table(doc, "tool", "poetry")
	if p.Name, _ = project["name"].(string); p.Name == "" {
		p.Name, _ = poetry["name"].(string)
	}
	lists := []any{project["dependencies"], table(doc, "build-system")["requires"], table(doc, "tool", "uv")["dev-dependencies"]}
	for _, named := range []map[string]any{table(project, "optional-dependencies"), table(doc, "dependency-groups"), table(doc, "tool", "pdm", "dev-dependencies")} {
		lists = slices.AppendSeq(lists, maps.Values(named))
	}
	for _, list := range lists {
		lines = append(lines, stringsOf(list)...)
	}
	tables := []map[string]any{table(poetry, "dependencies"), table(poetry, "dev-dependencies")}
	for group := range table(poetry, "group") {
		tables = append(tables, table(poetry, "group", group, "dependencies"))
	}
	for _, named := range tables {
		lines = slices.AppendSeq(lines, maps.Keys(named))
	}
	for _, tool := range []string{"pytest", "ruff", "mypy", "black"} {
		if table(doc, "tool", tool) != nil {
			p.Tools = append(p.Tools, tool)
		}
	}
	return lines, nil
}

// IsPythonTest reports whether Python's runners collect a file by default.
func IsPythonTest(file string) bool {
	name := path.Base(file)
	return strings.HasPrefix(name, "test_") && strings.HasSuffix(name, ".py") || strings.HasSuffix(name, "_test.py")
}

func hasStrayPythonTests(projects []*Project, files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		return IsPythonTest(file) && !isForeign(file) &&
			!slices.ContainsFunc(projects, func(p *Project) bool { return p.Ecosystem == Python && Holds(p.Dir, file) })
	})
}
