package golang

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

var relocating = &lang.Relocating{Caveat: initialisedInTurn, Gap: 1, Preamble: preamble, Hinders: hinders}

func preamble(u *lang.Unit) string {
	if u.Condition != "" {
		return "//go:build " + u.Condition + "\n\npackage " + u.Package + "\n"
	}
	return "package " + u.Package + "\n"
}

func hinders(code []byte, from, to *lang.Unit) string {
	switch {
	case path.Dir(from.Path) != path.Dir(to.Path) || from.Package != to.Package:
		return "the files are of different packages"
	case from.Condition != to.Condition || !slices.Equal(suffixesOf(from.Path), suffixesOf(to.Path)):
		return "the files are not built under the same conditions"
	case bytes.Contains(code, []byte("//go:embed")), bytes.Contains(code, []byte("//go:linkname")), bytes.Contains(code, []byte("//export ")):
		return "its directive needs an import of its file"
	}
	return ""
}

// buildSuffixes are the words that, at the end of a file's name, say when it is built.
const buildSuffixes = `test aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 windows zos
	386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm`

func suffixesOf(file string) []string {
	words := strings.Split(strings.TrimSuffix(path.Base(file), ".go"), "_")
	first := len(words)
	for first > 1 && lang.Among(words[first-1], buildSuffixes) {
		first--
	}
	return words[first:]
}

// initialisedInTurn warns of an init, and of a variable that a function of its package makes.
func initialisedInTurn(s lang.Symbol) string {
	value := s.Unit.Site(s.Decl().Value)
	callsOwn := s.Kind() == facts.Variable && value.Op() == facts.OpCall && value.X().Op() == facts.OpName && !lang.Among(value.X().Name(), "make new len")
	if !callsOwn && (s.Kind() != facts.Function || s.Name() != "init") {
		return ""
	}
	return s.Name() + " may run earlier or later, since a package is initialised in the order of its files' names"
}
