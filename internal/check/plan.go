package check

import (
	"maps"
	"path"
	"slices"
	"strings"

	"tenon/internal/config"
	"tenon/internal/process"
	"tenon/internal/project"
)

// reportFile stands in a command for a temporary file that it writes its report to.
const reportFile = "{report}"

// maxArguments is how many bytes of paths and names a command takes before it is
// left to check its whole project. cmd.exe allows 8,191.
const maxArguments = 6000

// command is a step, and how to run and read it.
type command struct {
	Step
	env process.Env
	// format is a key of formats.
	format string
	// reports are root-relative patterns of the report files. With none, and no
	// reportFile among the arguments, the report is the standard output.
	reports []string
	// needsBuild says that it would run stale programs unless its folder's build passed.
	needsBuild bool
	// project is nil for a command from the settings.
	project *project.Project
	// expected is what the scope names, where the runner would not say that it left that out.
	expected []expectation
}

// Plan is the commands of one check, in order.
type Plan struct {
	checker  *Checker
	kinds    []Kind
	scope    Scope
	commands []*command
}

// commandsOf gives each ecosystem's commands. They are nil if the project has no check of the kind.
var commandsOf = map[project.Ecosystem]func(unit) []*command{
	project.Go: goCommands, project.Node: nodeCommands, project.Python: pythonCommands,
	project.Cargo: cargoCommands, project.Maven: mavenCommands, project.Gradle: gradleCommands,
	project.CMake: cmakeCommands, project.Dart: dartCommands, project.Make: makeCommands,
}

// extensions are those of the source files, for the ecosystems that have their own language.
var extensions = map[project.Ecosystem][]string{
	project.Go: {".go"}, project.Python: {".py"}, project.Cargo: {".rs"}, project.Dart: {".dart"},
	project.Maven: {".java"}, project.Gradle: {".java"},
	project.Node: {".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"},
}

func isSource(e project.Ecosystem, file string) bool {
	return slices.Contains(extensions[e], path.Ext(file))
}

func (u unit) claims(file string) bool { return isSource(u.Ecosystem, file) }

// Plan works out the commands that check a scope.
func (c *Checker) Plan(kinds []Kind, scope Scope) *Plan {
	p := &Plan{checker: c, scope: scope}
	projects := project.Detect(c.Root, c.Files)
	for _, kind := range kinds {
		if slices.Contains(p.kinds, kind) {
			continue
		}
		before := len(p.commands)
		p.kinds = append(p.kinds, kind)
		p.addOverrides(kind)
		for _, u := range p.assign(scope.partsFor(kind), c.units(kind, projects)) {
			p.commands = append(p.commands, commandsOf[u.Ecosystem](u)...)
		}
		if len(p.commands) == before {
			reason := "no " + string(kind) + " command was found for this scope; " + config.ProjectFile + " can give one"
			if len(scope.partsFor(kind)) == 0 {
				reason = "nothing is in the scope"
			}
			p.commands = append(p.commands, &command{Step: Step{Check: kind, Status: Skipped, Reason: reason}})
		}
	}
	return p
}

// addOverrides adds the settings' commands whose folders meet the scope. They run as written.
func (p *Plan) addOverrides(kind Kind) {
	for _, o := range p.checker.Overrides {
		meets := func(part Part) bool { return project.Holds(o.Dir, part.Path) || project.Holds(part.Path, o.Dir) }
		if Kind(o.Kind) != kind || len(o.Command) == 0 || !slices.ContainsFunc(slices.Concat(p.scope.Parts, p.scope.Affected), meets) {
			continue
		}
		u := unit{Checker: p.checker, Project: &project.Project{Dir: o.Dir}, kind: kind}
		cmd := u.command(o.Report, o.Command[0], o.Command[1:]...)
		cmd.env = withVirtualEnvironment(u, withNodeBinaries(u, cmd.env))
		for name, value := range o.Env {
			cmd.env = cmd.env.With(name + "=" + value)
		}
		if cmd.project = nil; o.ReportFiles != "" {
			cmd.reports = []string{path.Join(o.Dir, o.ReportFiles)}
		}
		p.commands = append(p.commands, cmd)
	}
}

// units returns the projects that have a check of a kind, and no override.
func (c *Checker) units(kind Kind, projects []*project.Project) (units []unit) {
	for _, p := range projects {
		overridden := slices.ContainsFunc(c.Overrides, func(o config.CheckCommand) bool { return Kind(o.Kind) == kind && project.Holds(o.Dir, p.Dir) })
		// A Makefile beside a manifest usually wraps its tool, and may install things.
		wraps := p.Ecosystem == project.Make && slices.ContainsFunc(projects, func(other *project.Project) bool {
			return other.Ecosystem != project.Make && other.Manifest != "" && project.Holds(other.Dir, p.Dir)
		})
		// A package that only depends on a runner is tested by the workspace around it.
		covered := kind == Test && p.Ecosystem == project.Node && p.Scripts["test"] == "" &&
			!slices.ContainsFunc(p.Tools, func(tool string) bool { return slices.Contains(nodeRunners, tool) }) &&
			slices.ContainsFunc(units, func(outer unit) bool { return outer.Ecosystem == project.Node && project.Holds(outer.Dir, p.Dir) })
		// Of the builds of several modules, only Cargo's can run one alone.
		if overridden || wraps || covered || p.Parent != nil && p.Ecosystem != project.Cargo {
			continue
		}
		u := unit{Checker: c, Project: p, kind: kind}
		for _, other := range projects {
			if other == p || other.Parent == p {
				u.modules = append(u.modules, other.Dir)
			}
		}
		if len(commandsOf[p.Ecosystem](u)) > 0 {
			units = append(units, u)
		}
	}
	return units
}

// assign gives each part of the scope to the units that it concerns, and returns those.
func (p *Plan) assign(scope []Part, units []unit) []unit {
	parts, whole := map[*project.Project][]Part{}, map[*project.Project]bool{}
	for _, part := range scope {
		for _, u := range ownersOf(part.Path, units) {
			// A change in one module may break the others.
			if u.Parent != nil && p.scope.Affected != nil && slices.ContainsFunc(units, func(other unit) bool { return other.Project == u.Parent }) {
				whole[u.Parent] = true
			}
			parts[u.Project] = append(parts[u.Project], part)
			if project.Holds(part.Path, u.Dir) || !u.canNarrowTo(part) {
				whole[u.Project] = true
			}
		}
	}
	var chosen []unit
	for _, u := range units {
		size := 0
		for _, part := range parts[u.Project] {
			size += len(part.Path) + len(strings.Join(part.Tests, "|"))
		}
		if !whole[u.Project] && (size < maxArguments || u.Ecosystem == project.Go) {
			u.parts = parts[u.Project]
		}
		if (size > 0 || whole[u.Project]) && !whole[u.Parent] {
			chosen = append(chosen, u)
		}
	}
	return chosen
}

// ownersOf returns the units below a path, and of each ecosystem the nearest above
// it. A source file or manifest concerns only its own ecosystem, if that is there.
func ownersOf(file string, units []unit) (owners []unit) {
	nearest := map[project.Ecosystem]unit{}
	for _, u := range units { // outer ones come first
		if project.Holds(u.Dir, file) {
			nearest[u.Ecosystem] = u
		} else if project.Holds(file, u.Dir) {
			owners = append(owners, u)
		}
	}
	above := slices.Collect(maps.Values(nearest))
	if own := slices.DeleteFunc(slices.Clone(above), func(u unit) bool { return !u.claims(file) && u.Manifest != file }); len(own) > 0 {
		return own
	}
	return append(owners, slices.DeleteFunc(above, func(u unit) bool {
		// A folder of other languages' code is none of an outer project's business.
		sources := u.under(file)
		return u.Dir != file && extensions[u.Ecosystem] != nil && !slices.ContainsFunc(sources, u.claims) &&
			slices.ContainsFunc(units, func(other unit) bool { return slices.ContainsFunc(sources, other.claims) })
	})...)
}

// canNarrowTo reports whether a part holds the project's source, or names its tests.
func (u unit) canNarrowTo(part Part) bool {
	return len(part.Tests) > 0 || slices.ContainsFunc(u.under(part.Path), u.claims)
}

// under returns the files in a folder, or the one that has the path.
func (c *Checker) under(file string) []string {
	if file == "." {
		return c.Files
	}
	if i, found := slices.BinarySearch(c.Files, file); found {
		return c.Files[i : i+1]
	}
	first, _ := slices.BinarySearch(c.Files, file+"/")
	end, _ := slices.BinarySearch(c.Files, file+"0") // '0' follows '/'
	return c.Files[first:end]
}

// Preview is the result of a dry run.
func (p *Plan) Preview() *Result {
	result := p.newResult()
	for _, cmd := range p.commands {
		result.Steps = append(result.Steps, cmd.Step)
	}
	return result
}

func (p *Plan) newResult() *Result {
	whole := slices.ContainsFunc(p.scope.Parts, func(part Part) bool { return part.Path == "." && part.Tests == nil })
	return &Result{Status: Skipped, Scope: p.scope.Summary, Whole: whole && !p.scope.filtered}
}
