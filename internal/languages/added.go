package languages

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"tenon/internal/lang"
	"tenon/internal/lang/outline"
	"tenon/internal/sandbox"
)

// The files in the folder of a grammar that the user has added.
const (
	ModuleFile  = "module.wasm"
	OutlineFile = "outline.toml"
	// ComparedFile is there if the batch driver has given the stock runtime's trees.
	ComparedFile = "compared"
)

// Added is one such grammar.
type Added struct {
	Name, Dir string
	// Language is nil if Problem says why the grammar cannot be used.
	Language *lang.Language
	Problem  error
	Batch    bool

	// stamp tells one state of the module from another without reading it.
	stamp string
}

// registry is the languages of this process.
type registry struct {
	added    []Added
	all      []*lang.Language
	patterns func() patterns
}

func newRegistry(added []Added) *registry {
	r := &registry{added: added, all: slices.Clone(All)}
	for _, grammar := range added {
		if grammar.Language != nil {
			r.all = append(r.all, grammar.Language)
		}
	}
	r.patterns = sync.OnceValue(func() patterns { return patternsOf(r.all) })
	return r
}

var (
	builtIn   = sync.OnceValue(func() *registry { return newRegistry(nil) })
	withAdded atomic.Pointer[registry]
)

func current() *registry { return cmp.Or(withAdded.Load(), builtIn()) }

// Known returns the built-in languages, and then the added ones. The caller must not change them.
func Known() []*lang.Language { return current().all }

// UseAdded makes the grammars in a folder known to the whole process, before any index is opened.
// Only the user may be able to write there. No module is read until a file needs it.
func UseAdded(dir string) {
	if added := ReadAdded(dir); len(added) > 0 {
		withAdded.Store(newRegistry(added))
	}
}

// Problem returns a sentence on the first added grammar that cannot be used, or "".
func Problem() string {
	for _, grammar := range current().added {
		if grammar.Problem != nil {
			return fmt.Sprintf("the added grammar %s is not used: %v", grammar.Name, grammar.Problem)
		}
	}
	return ""
}

// ReadAdded returns the grammars in a folder, by name.
func ReadAdded(dir string) (added []Added) {
	entries, _ := os.ReadDir(dir) // most users have no such folder
	for _, entry := range entries {
		if grammar := (Added{Name: entry.Name(), Dir: filepath.Join(dir, entry.Name())}); grammar.Name[0] != '.' {
			grammar.Problem = grammar.read()
			added = append(added, grammar)
		}
	}
	return added
}

func (a *Added) read() error {
	if IsBuiltIn(a.Name) {
		return fmt.Errorf("%s is built in", a.Name)
	}
	source, err := os.ReadFile(filepath.Join(a.Dir, OutlineFile))
	if err != nil {
		return err
	}
	definition, err := outline.Read(source)
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(a.Dir, OutlineFile), err)
	}
	if a.stamp, err = a.moduleStamp(); err != nil {
		return err
	}
	_, err = os.Stat(filepath.Join(a.Dir, ComparedFile))
	a.Batch = err == nil
	a.Language = definition.Language(a.Name)
	a.Language.Revision = fmt.Sprintf("%x %s %t", sha256.Sum256(source), a.stamp, a.Batch)
	return nil
}

func (a *Added) moduleStamp() (string, error) {
	info, err := os.Stat(filepath.Join(a.Dir, ModuleFile))
	if err != nil {
		return "", err
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano()), nil
}

// IsBuiltIn reports whether a name is taken.
func IsBuiltIn(name string) bool {
	return name == PlainText || slices.ContainsFunc(All, func(language *lang.Language) bool { return language.Name == name })
}

// PlainText is the name that maps files to no language.
const PlainText = "text"

// AddedModule serves as [sandbox.Options.Added].
func AddedModule(name string) (module sandbox.Module, err error) {
	for _, a := range current().added {
		if a.Name != name || a.Language == nil {
			continue
		}
		module.Batch = a.Batch
		module.Wasm, err = os.ReadFile(filepath.Join(a.Dir, ModuleFile))
		// Facts from another module would be stored as this one's.
		if stamp, _ := a.moduleStamp(); stamp != a.stamp {
			return module, fmt.Errorf("the grammar %s has changed since Tenon started; start it again", name)
		}
	}
	return module, err
}
