package scripting

import (
	"path"
	"slices"
	"strings"

	"tenon/internal/lang"
)

// Files finds the files that a search path, which is not known, may lead to.
type Files struct {
	lang.Workspace
	byName map[string][]string
}

// Ending returns the paths whose last parts are tail.
func (f *Files) Ending(tail string) (found []string) {
	if f.byName == nil {
		f.byName = map[string][]string{}
		for _, file := range f.Paths() {
			f.byName[path.Base(file)] = append(f.byName[path.Base(file)], file)
		}
	}
	for _, file := range f.byName[path.Base(tail)] {
		if strings.HasSuffix("/"+file, "/"+tail) {
			found = append(found, file)
		}
	}
	return found
}

// Rooted returns those of [Files.Ending] that lie in the root, or directly under a
// folder with one of the given names, which have spaces between them.
func (f *Files) Rooted(tail, folders string) []string {
	return slices.DeleteFunc(f.Ending(tail), func(file string) bool {
		return file != tail && !lang.Among(path.Base(strings.TrimSuffix(file, tail)), folders)
	})
}

// Loaded returns the meaning of loading one of the given files, or with none, a library.
func Loaded(files ...string) lang.Meaning {
	if len(files) == 0 {
		return lang.Typed(lang.OutsideType(""))
	}
	modules := make([]*lang.Type, len(files))
	for i, file := range files {
		modules[i] = &lang.Type{Form: lang.Module, Name: file}
	}
	return lang.Typed(OneOf(modules...))
}

// FileOf is [lang.Rules.Files] for the modules of [Loaded].
func FileOf(module *lang.Type) []string { return []string{module.Name} }
