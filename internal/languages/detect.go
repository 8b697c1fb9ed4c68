package languages

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"tenon/grammars"
	"tenon/internal/lang"
)

// patterns maps what a file's name or shebang says to the languages that it fits.
type patterns struct {
	extensions, filenames, interpreters map[string][]*lang.Language
}

func known() patterns { return current().patterns() }

func patternsOf(all []*lang.Language) patterns {
	p := patterns{map[string][]*lang.Language{}, map[string][]*lang.Language{}, map[string][]*lang.Language{}}
	for _, language := range all {
		spec := FilesOf(language)
		add := func(table map[string][]*lang.Language, keys []string) {
			for _, key := range keys {
				table[key] = append(table[key], language)
			}
		}
		add(p.extensions, spec.Extensions)
		add(p.filenames, spec.Filenames)
		add(p.interpreters, spec.Interpreters)
	}
	return p
}

// FilesOf returns what a language's files are known by.
func FilesOf(language *lang.Language) lang.Files {
	for _, spec := range grammars.All() {
		if spec.Name == language.Name {
			return lang.Files{Extensions: spec.Extensions, Filenames: spec.Filenames, Interpreters: spec.Interpreters}
		}
	}
	return language.Files
}

// IsCode reports whether a file's name alone says that it is code.
func IsCode(file string) bool {
	fits := ByName(file)
	return len(fits) > 0 && !fits[0].Data
}

// ByName returns the languages that a file's name alone fits.
func ByName(file string) []*lang.Language {
	if fits := known().filenames[path.Base(file)]; fits != nil {
		return fits
	}
	return known().extensions[strings.ToLower(path.Ext(file))]
}

// Detect returns the language of a file with the given decoded text, or nil. The
// name decides, else a shebang line. Where the name fits no language, the start
// of the text is enough.
func Detect(file string, source []byte) *lang.Language {
	fits := ByName(file)
	if fits == nil {
		fits = known().interpreters[interpreter(source)]
	}
	if len(fits) == 1 {
		return fits[0]
	}
	for _, language := range All {
		eligible := slices.Contains(fits, language) || fits == nil && language.MayClaim != nil && language.MayClaim(file)
		if eligible && language.Claims != nil && language.Claims(file, source) {
			return language
		}
	}
	if fits == nil {
		return nil
	}
	return fits[0]
}

// interpreter returns the program that a shebang line runs, less its version.
func interpreter(source []byte) string {
	rest, ok := bytes.CutPrefix(source[:min(len(source), 256)], []byte("#!"))
	if !ok {
		return ""
	}
	line, _, _ := strings.Cut(string(rest), "\n")
	for word := range strings.FieldsSeq(line) {
		if name := path.Base(word); name != "env" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return strings.TrimRight(name, "0123456789.")
		}
	}
	return ""
}

// IsTest reports whether a file holds tests or their fixtures, by the conventions
// of its language, which may be nil, or by the folder that it is in.
func IsTest(language *lang.Language, file string) bool {
	if language != nil && language.IsTest != nil && language.IsTest(file) {
		return true
	}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		switch folder {
		case "test", "tests", "testdata", "__tests__", "__mocks__":
			return true
		}
	}
	return false
}
