package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A generated project is Go, Python and TypeScript in turn. Every function has a name of its own
// that matches namePattern, and a line holds one at most. Plain text matching then knows the
// right answer to every question.

const (
	filesPerFolder   = 300
	functionsPerFile = 5
	// One file in hubEvery calls the first function of its language's first file.
	hubEvery = 10
)

// dialect is how one language spells the parts of a file.
type dialect struct{ path, head, imports, open, call, end string }

var dialects = [...]dialect{
	{
		path: "go/p{folder}/f{file}.go", head: "package p{folder}\n\n", imports: "import f{file} \"soak/go/p{folder}\"\n",
		open: "\n// It adds up a few parts.\nfunc {name}(size int) int {\n\ttotal := size * {file}\n",
		call: "\ttotal += f{file}.{name}(size - 1)\n", end: "\treturn total\n}\n",
	},
	{
		path: "py/p{folder}/f{file}.py", imports: "from py.p{folder} import f{file}\n",
		open: "\n\ndef {name}(size):\n    \"\"\"Adds up a few parts.\"\"\"\n    total = size * {file}\n",
		call: "    total += f{file}.{name}(size - 1)\n", end: "    return total\n",
	},
	{
		path: "ts/p{folder}/f{file}.ts", imports: "import * as f{file} from \"../p{folder}/f{file}\";\n",
		open: "\n/** Adds up a few parts. */\nexport function {name}(size: number): number {\n  let total = size * {file};\n",
		call: "  total += f{file}.{name}(size - 1);\n", end: "  return total;\n}\n",
	},
}

func dialectOf(file int) *dialect { return &dialects[file%len(dialects)] }

func commentMark(path string) string {
	if strings.HasSuffix(path, ".py") {
		return "# "
	}
	return "// "
}

// firstName is what a file's function is called until it is renamed.
func firstName(file, function int) string {
	return fmt.Sprintf("Fn%07d", file*functionsPerFile+function)
}

// layout places the files of a project of some size in folders.
type layout struct{ files, perFolder int }

// layoutOf gives even a small project several folders, since Go imports only from others.
func layoutOf(files int) layout {
	return layout{files, max(len(dialects), min(filesPerFolder, files/30*len(dialects)))}
}

func (l layout) spell(format string, file, function int) string {
	return strings.NewReplacer("{folder}", fmt.Sprint(file/l.perFolder), "{file}", fmt.Sprint(file), "{name}", firstName(file, function)).Replace(format)
}

func (l layout) path(file int) string { return l.spell(dialectOf(file).path, file, 0) }

// source returns a file as it is first written. It calls only files in earlier folders.
func (l layout) source(file int) string {
	d, random := dialectOf(file), rand.New(rand.NewPCG(uint64(file), 0))
	hub := file % len(dialects)
	var callees []int
	if earlier := file / l.perFolder * l.perFolder / len(dialects); earlier > 0 {
		callees = []int{hub + len(dialects)*random.IntN(earlier), hub + len(dialects)*random.IntN(earlier)}
		if file%hubEvery == 0 {
			callees = append(callees, hub)
		}
		slices.Sort(callees)
		callees = slices.Compact(callees)
	}
	var text strings.Builder
	text.WriteString(l.spell(d.head, file, 0))
	for _, callee := range callees {
		text.WriteString(l.spell(d.imports, callee, 0))
	}
	for function := range functionsPerFile {
		text.WriteString(l.spell(d.open, file, function))
		for _, callee := range callees {
			called := random.IntN(functionsPerFile)
			if callee == hub {
				called = 0
			}
			text.WriteString(l.spell(d.call, callee, called))
		}
		text.WriteString(d.end)
	}
	return text.String()
}

// generate writes a project.
func (l layout) generate(root string) error {
	err := writeFile(root, "go.mod", "module soak\n\ngo 1.22\n")
	for file := 0; file < l.files && err == nil; file++ {
		err = writeFile(root, l.path(file), l.source(file))
	}
	return err
}

func writeFile(root, path, content string) error {
	path = filepath.Join(root, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o666)
}
