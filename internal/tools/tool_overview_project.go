package tools

import (
	"cmp"
	"maps"
	"runtime"
	"slices"

	"tenon/internal/check"
	"tenon/internal/git"
	"tenon/internal/process"
	"tenon/internal/project"
)

type projectHead struct {
	Root string `json:"root"`
	// Roots are all that calls may name as their workspace.
	Roots []describedRoot `json:"roots"`
	Git   bool            `json:"git"`
	OS    string          `json:"os"`
	Arch  string          `json:"arch"`
	CPUs  int             `json:"cpus"`
	// Toolchains are looked up on the search path, never run.
	Toolchains []toolchain `json:"toolchains"`
}

type describedRoot struct {
	Path     string `json:"path"`
	Writable bool   `json:"writable"`
}

type toolchain struct {
	Name  string `json:"name"`
	Found bool   `json:"found"`
	Path  string `json:"path,omitempty"`
}

type describedProject struct {
	Ecosystem project.Ecosystem `json:"ecosystem"`
	Dir       string            `json:"dir"`
	Manifest  string            `json:"manifest,omitempty"`
	Name      string            `json:"name,omitempty"`
	Manager   string            `json:"manager,omitempty"`
	Tools     []string          `json:"tools,omitempty"`
	Scripts   []string          `json:"scripts,omitempty"`
	// PartOf is the folder of the project whose build takes this one in.
	PartOf  string `json:"part_of,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// runtimes are the programs that an ecosystem needs besides its manager, each under its usual names.
var runtimes = map[project.Ecosystem][]string{
	project.Go: {"go"}, project.Node: {"node"}, project.Python: {"python3", "python"}, project.Cargo: {"rustc"},
	project.Maven: {"java"}, project.Gradle: {"java"}, project.CMake: {"cmake"}, project.Dart: {"dart"}, project.Make: {"make"},
}

// managerPrograms names the managers whose program is called otherwise.
var managerPrograms = map[string][]string{"maven": {"mvn"}, "pip": {"pip3", "pip"}}

func (s *surveying) project() (*Reply, error) {
	checker, problem := s.checker(s.snapshot, checkArgs{})
	var commands []check.Step
	if problem != nil {
		s.Limit("the commands are not known: %v", problem)
	} else {
		kinds := []check.Kind{check.Build, check.Test, check.Lint, check.Typecheck, check.Format}
		commands = checker.Plan(kinds, check.Scope{Parts: []check.Part{{Path: s.Path}}}).Preview().Steps
		commands = slices.DeleteFunc(commands, func(step check.Step) bool { return step.Status == check.Skipped })
	}
	projects := slices.DeleteFunc(project.Detect(s.snapshot.Root(), pathsOfFiles(s.snapshot.Files())), func(p *project.Project) bool {
		return !project.Holds(s.Path, p.Dir) && !project.Holds(p.Dir, s.Path)
	})
	root := s.snapshot.Root().Path()
	head := projectHead{Root: root, Git: git.Find(root) != nil, OS: runtime.GOOS, Arch: runtime.GOARCH, CPUs: runtime.NumCPU(), Toolchains: toolchainsOf(projects, root)}
	for _, permitted := range s.Host.roots.permitted() {
		head.Roots = append(head.Roots, describedRoot{permitted.Path(), permitted.Writable()})
	}
	return &Reply{Data: head, Text: head.write, Sections: []Section{
		LazyList("projects", len(projects), func(i int) (describedProject, error) { return describeProject(projects[i]), nil }, writeProject).
			OrElse("no manifest of a known ecosystem"),
		List("commands", commands, func(w *Writer, step check.Step) {
			w.Group("commands, as check runs them")
			writeStep(w, step)
		}),
	}}, nil
}

func toolchainsOf(projects []*project.Project, root string) []toolchain {
	all, env := []toolchain{}, process.Environment(false)
	seen := map[string]bool{"": true}
	for _, p := range projects {
		manager := managerPrograms[p.Manager]
		if manager == nil {
			manager = []string{p.Manager}
		}
		for _, names := range [][]string{runtimes[p.Ecosystem], manager} {
			if len(names) == 0 || seen[names[0]] {
				continue
			}
			tool := toolchain{Name: names[0]}
			for _, name := range slices.Backward(names) {
				if paths := process.Which(name, root, env); len(paths) > 0 {
					tool = toolchain{name, true, paths[0]}
				}
			}
			seen[names[0]], all = true, append(all, tool)
		}
	}
	return all
}

func (h projectHead) write(w *Writer) {
	kept := "no git repository"
	if h.Git {
		kept = "in git"
	}
	w.Line("%s: %s; %s/%s, %s", h.Root, kept, h.OS, h.Arch, Count(h.CPUs, "CPU"))
	for _, root := range h.Roots {
		if !root.Writable {
			w.Line("read-only root: %s", root.Path)
		} else if root.Path != h.Root {
			w.Line("other root: %s", root.Path)
		}
	}
	for _, tool := range h.Toolchains {
		w.Group("toolchains")
		w.Line("%s: %s", tool.Name, cmp.Or(tool.Path, "not on the search path"))
	}
}

func describeProject(p *project.Project) describedProject {
	described := describedProject{Ecosystem: p.Ecosystem, Dir: p.Dir, Manifest: p.Manifest, Name: p.Name, Manager: p.Manager,
		Tools: p.Tools, Scripts: slices.Sorted(maps.Keys(p.Scripts)), Problem: p.Problem}
	if p.Parent != nil {
		described.PartOf = p.Parent.Dir
	}
	return described
}

func writeProject(w *Writer, p describedProject) {
	notes := []string{p.Name}
	if p.Manager != string(p.Ecosystem) {
		notes = append(notes, p.Manager)
	}
	if p.PartOf != "" {
		notes = append(notes, "part of "+p.PartOf)
	}
	w.Group("projects")
	w.Line("%s: %s%s", cmp.Or(p.Manifest, p.Dir), p.Ecosystem, bracketed(notes...))
	writeNames(w, "  tools", p.Tools)
	writeNames(w, "  scripts", p.Scripts)
	if p.Problem != "" {
		w.Line("  problem: %s", p.Problem)
	}
}
