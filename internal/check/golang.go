package check

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"slices"
	"strings"
)

func goCommands(u unit) []*command {
	whole, named, tests := u.goPackages()
	packages := slices.Concat(whole, named)
	switch u.kind {
	case Test:
		var commands []*command
		if whole != nil {
			commands = u.only("go", "go", append([]string{"test", "-json"}, whole...)...)
		}
		if named != nil {
			commands = append(commands, u.command("go", "go", append([]string{"test", "-json", "-run=^" + anyOf(tests) + "$"}, named...)...))
		}
		for _, part := range u.parts {
			runner := commands[0]
			if slices.Contains(named, u.argument(path.Dir(part.Path))) {
				runner = commands[len(commands)-1]
			}
			runner.expected = append(runner.expected, u.expectGoTests(part)...)
		}
		return commands
	case Build:
		return u.only("", "go", append([]string{"build", "-o", os.DevNull}, packages...)...)
	case Typecheck: // compiles the tests too, and links nothing
		return u.only("", "go", append([]string{"list", "-export", "-test", "-f={{.Name}}"}, packages...)...)
	case Lint:
		if u.Uses("golangci-lint") {
			return u.only("", "golangci-lint", append([]string{"run", "--fix=false"}, packages...)...)
		}
		return u.only("", "go", append([]string{"vet"}, packages...)...)
	}
	// gofmt would walk into test data and other modules, so it gets files.
	var files []string
	for _, within := range u.paths(".") {
		for _, file := range u.under(path.Join(u.Dir, within)) {
			if u.builds(file) {
				files = append(files, u.argument(file))
			}
		}
	}
	var commands []*command
	for batch := range slices.Chunk(distinct(files), 400) {
		commands = append(commands, u.command("files", "gofmt", append([]string{"-l"}, batch...)...))
	}
	return commands
}

// builds reports whether the go command takes a file for part of this module.
func (u unit) builds(file string) bool {
	for dir := path.Dir(file); dir != u.Dir && dir != "."; dir = path.Dir(dir) {
		if name := path.Base(dir); name == "testdata" || name == "vendor" || name[0] == '_' || name[0] == '.' || len(u.under(dir+"/go.mod")) > 0 {
			return false
		}
	}
	return path.Ext(file) == ".go"
}

// goPackages returns the packages to check in whole, and those in which only the tests are to run.
func (u unit) goPackages() (whole, named, tests []string) {
	if u.parts == nil {
		return []string{"./..."}, nil, nil
	}
	for _, part := range u.parts {
		switch files := u.under(part.Path); {
		case !slices.ContainsFunc(files, u.builds):
			return []string{"./..."}, nil, nil // data that any test may read
		case files[0] != part.Path:
			whole = append(whole, u.argument(part.Path)+"/...")
		case part.Tests == nil:
			whole = append(whole, u.argument(path.Dir(part.Path)))
		default:
			named, tests = append(named, u.argument(path.Dir(part.Path))), append(tests, part.Tests...)
		}
	}
	for i, test := range tests {
		tests[i], _, _ = strings.Cut(test, "/")
	}
	if tests = distinct(tests); len(anyOf(tests)) > 4*maxArguments {
		whole = append(whole, named...)
	}
	return distinct(whole), distinct(slices.DeleteFunc(named, func(pkg string) bool { return slices.Contains(whole, pkg) })), tests
}

// expectation is a test or test file that a scope names. go test passes over one that does not
// exist, or that a build constraint leaves out, without a word.
type expectation struct {
	written, dir string
	// tests are those of which one must run.
	tests []string
}

func (u unit) expectGoTests(part Part) (expected []expectation) {
	if !strings.HasSuffix(part.Path, "_test.go") {
		return nil
	}
	dir := path.Dir(part.Path)
	for _, test := range part.Tests {
		top, _, _ := strings.Cut(test, "/")
		expected = append(expected, expectation{rerun(part.Path, top), dir, []string{top}})
	}
	if part.Tests != nil {
		return expected
	}
	if declared := u.goTestsIn(part.Path); declared != nil {
		expected = append(expected, expectation{part.Path, dir, declared})
	}
	return expected
}

// goTestsIn returns the tests that a file declares, or none if it cannot be read: the compiler then says why.
func (u unit) goTestsIn(file string) (tests []string) {
	source, err := u.Root.ReadFile(file, 4<<20)
	if err != nil {
		return nil
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	for _, declaration := range parsed.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv == nil && strings.HasPrefix(f.Name.Name, "Test") && f.Name.Name != "TestMain" {
			tests = append(tests, f.Name.Name)
		}
	}
	return tests
}
