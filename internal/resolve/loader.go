package resolve

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/languages"
)

// loader gives an engine the files of its snapshot, each as one Unit for good.
type loader struct {
	snapshot *index.Snapshot
	family   *lang.Family
	// looks must hear of all that is learned from the snapshot.
	looks looks
	// failed is a read that went wrong, so that what was worked out since is void.
	failed error

	paths     []string
	folders   map[string][]string
	units     map[*index.File]*lang.Unit
	prelude   []txtar.File
	preludes  map[string]*lang.Unit
	declaring map[string][]lang.Symbol
	loaded    int
	footprint int // of the facts of units
}

func newLoader(snapshot *index.Snapshot, family *lang.Family, looks looks) *loader {
	return &loader{
		snapshot: snapshot, family: family, looks: looks, prelude: txtar.Parse([]byte(family.Prelude)).Files,
		folders: map[string][]string{}, units: map[*index.File]*lang.Unit{},
		preludes: map[string]*lang.Unit{}, declaring: map[string][]lang.Symbol{},
	}
}

func pathOf(f *index.File) string { return f.Path }

func rootName(s *index.Snapshot) string { return filepath.Base(s.Root().Path()) }

func (l *loader) RootName() string {
	l.looks.note(lookRoot, "")
	return rootName(l.snapshot)
}

func (l *loader) Paths() []string {
	if l.paths == nil {
		l.looks.note(lookAll, "")
		l.paths = each(l.snapshot.Files(), pathOf)
	}
	return l.paths
}

func (l *loader) Folder(dir string) []string {
	files, ok := l.folders[dir]
	if !ok {
		l.looks.note(lookFolder, dir)
		files = each(l.snapshot.In(dir), pathOf)
		l.folders[dir] = files
	}
	return files
}

func (l *loader) file(path string) *index.File {
	l.looks.note(lookEntry, path)
	return l.snapshot.File(path)
}

func (l *loader) Has(path string) bool { return l.file(path) != nil }

func (l *loader) Package(path string) string {
	if f := l.file(path); f != nil {
		return f.Package()
	}
	return ""
}

func (l *loader) Text(path string) []byte {
	l.looks.note(lookContent, path)
	f := l.file(path)
	if f == nil || f.Size > l.snapshot.Settings().ParseLimit {
		return nil
	}
	document, err := l.snapshot.Document(f)
	if err != nil {
		l.failed = err
		return nil
	}
	return document.Text
}

func (l *loader) Unit(path string) *lang.Unit { return l.unitOf(l.file(path)) }

func (l *loader) unitOf(f *index.File) *lang.Unit {
	if l.lacks(f) {
		file, err := l.snapshot.Facts(f)
		l.add(f, file, err)
	}
	return l.units[f]
}

// lacks reports whether f is to be a unit, and is none yet.
func (l *loader) lacks(f *index.File) bool {
	return l.units[f] == nil && f != nil && f.Status.HasFacts() && languages.Named(f.Language).Family == l.family
}

func (l *loader) add(f *index.File, file *facts.File, err error) {
	l.looks.note(lookContent, f.Path)
	if err != nil {
		l.failed = err
		return
	}
	l.units[f] = &lang.Unit{File: file, Path: f.Path, Language: languages.Named(f.Language), Serial: l.loaded}
	l.loaded++
	l.footprint += file.Footprint()
}

// manyFiles is how many files are worth reading on several cores.
const manyFiles = 8

func (l *loader) unitsOf(files []*index.File) []*lang.Unit {
	if lacking := slices.DeleteFunc(slices.Clone(files), func(f *index.File) bool { return !l.lacks(f) }); len(lacking) >= manyFiles {
		read, errs := l.snapshot.FactsOfAll(lacking)
		for i, f := range lacking {
			l.add(f, read[i], errs[i])
		}
	}
	return slices.DeleteFunc(each(files, l.unitOf), func(u *lang.Unit) bool { return u == nil })
}

func (l *loader) filesMentioning(name string) []*index.File {
	l.looks.note(lookMentioning, name)
	return l.snapshot.Mentioning(name)
}

func (l *loader) filesDeclaring(name string) []*index.File {
	l.looks.note(lookDeclaring, name)
	return l.snapshot.Declaring(name)
}

func (l *loader) Mentioning(name string) []*lang.Unit { return l.unitsOf(l.filesMentioning(name)) }

func (l *loader) Declaring(name string) []lang.Symbol {
	symbols, ok := l.declaring[name]
	if !ok {
		symbols = l.listedIn(l.filesDeclaring(name), name)
		l.declaring[name] = symbols
	}
	return slices.Clone(symbols)
}

func (l *loader) DeclaringIn(dir, name string) []lang.Symbol {
	l.looks.note(lookRosters, dir)
	return l.listedIn(directlyIn(dir, l.snapshot.Declaring(name)), name)
}

func (l *loader) DeclaringPaths(name string) []string {
	return each(l.filesDeclaring(name), pathOf)
}

func directlyIn(dir string, files []*index.File) []*index.File {
	prefix := strings.TrimPrefix(dir+"/", "./")
	return slices.DeleteFunc(files, func(f *index.File) bool {
		name, inside := strings.CutPrefix(f.Path, prefix)
		return !inside || strings.Contains(name, "/")
	})
}

func (l *loader) listedIn(files []*index.File, name string) (symbols []lang.Symbol) {
	for _, u := range l.unitsOf(files) {
		symbols = append(symbols, u.Listed(name)...)
	}
	return symbols
}

func (l *loader) Prelude(path string) *lang.Unit {
	if u, ok := l.preludes[path]; ok {
		return u
	}
	i := slices.IndexFunc(l.prelude, func(f txtar.File) bool { return f.Name == path })
	if i < 0 {
		l.preludes[path] = nil
		return nil
	}
	language := languages.Detect(path, l.prelude[i].Data)
	// Meanings outlive the call that asked for them, and a prelude parses at once.
	file, err := l.snapshot.Extract(context.Background(), language, l.prelude[i].Data)
	if err != nil {
		l.failed = err
		return nil
	}
	l.preludes[path] = &lang.Unit{File: file, Path: path, Language: language, Prelude: true, Serial: l.loaded}
	l.loaded++
	return l.preludes[path]
}

func (l *loader) PreludeMentioning(name string) (units []*lang.Unit) {
	for _, f := range l.prelude {
		if !bytes.Contains(f.Data, []byte(name)) {
			continue
		}
		if u := l.Prelude(f.Name); u != nil {
			units = append(units, u)
		}
	}
	return units
}
