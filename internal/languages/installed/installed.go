// Package installed adds grammars to the user's folder and removes them. No tool
// reaches it, so neither a repository nor an agent's call can.
package installed

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/lang/outline"
	"tenon/internal/languages"
	"tenon/internal/sandbox"
	"tenon/internal/syntax"
)

// Grammar is a module and its outline file.
type Grammar struct {
	Name            string
	Module, Outline []byte
}

// CheckName refuses what cannot name both a language and a folder.
func CheckName(name string) error {
	if !regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`).MatchString(name) {
		return failure.New(failure.InvalidInput, "%q cannot name a grammar; use lower-case letters, digits and _", name)
	}
	return nil
}

// Parse returns the tree that a module gives source, in a sandbox of its own.
func Parse(ctx context.Context, module, source []byte) (*syntax.Tree, error) {
	box := sandboxOf(module, false)
	defer box.Close()
	tree, err := box.Parse(ctx, trialName, source)
	if fault := (*sandbox.Fault)(nil); errors.As(err, &fault) {
		return nil, failure.New(failure.Unsupported, "the module is refused: %s", fault.Reason)
	}
	return tree, err
}

const trialName = "given"

func sandboxOf(module []byte, batch bool) *sandbox.Sandbox {
	return sandbox.New(sandbox.Options{Added: func(string) (sandbox.Module, error) {
		return sandbox.Module{Wasm: append([]byte{}, module...), Batch: batch}, nil
	}})
}

// Add checks a grammar and puts it in dir, in place of any of its name. If
// compareIn names a folder, the batch driver is turned on once it has given the
// stock runtime's trees for the grammar's files there, whose number is returned.
func Add(ctx context.Context, dir string, g Grammar, compareIn string) (compared int, err error) {
	definition, err := check(ctx, dir, g)
	if err != nil {
		return 0, err
	}
	files := map[string][]byte{languages.ModuleFile: g.Module, languages.OutlineFile: g.Outline}
	if compareIn != "" {
		if compared, err = compare(ctx, g.Module, definition, compareIn); err != nil {
			return 0, err
		}
		files[languages.ComparedFile] = nil
	}
	return compared, replace(dir, g.Name, files)
}

func check(ctx context.Context, dir string, g Grammar) (*outline.Definition, error) {
	if err := CheckName(g.Name); err != nil {
		return nil, err
	}
	if languages.IsBuiltIn(g.Name) {
		return nil, failure.New(failure.AlreadyExists, "%s is built in; choose another name with --name", g.Name)
	}
	tree, err := Parse(ctx, g.Module, nil)
	if err != nil {
		return nil, err
	}
	definition, err := outline.Read(g.Outline)
	if err == nil {
		err = errors.Join(definition.Check(tree.Grammar), checkFiles(dir, g.Name, definition))
	}
	if err != nil {
		return nil, failure.New(failure.Unsupported, "the outline file is refused: %w", err)
	}
	return definition, nil
}

// checkFiles refuses the files of another language, which only a project may map elsewhere.
func checkFiles(dir, name string, definition *outline.Definition) error {
	others := slices.Clone(languages.All)
	for _, added := range languages.ReadAdded(dir) {
		if added.Language != nil && added.Name != name {
			others = append(others, added.Language)
		}
	}
	own := slices.Concat(definition.Extensions, definition.Filenames, definition.Interpreters)
	for _, other := range others {
		files := languages.FilesOf(other)
		for _, pattern := range slices.Concat(files.Extensions, files.Filenames, files.Interpreters) {
			if slices.Contains(own, pattern) {
				return errors.New(pattern + " belongs to " + other.Name + "; leave it out, and map it in a project's .tenon.toml")
			}
		}
	}
	return nil
}

// replace writes the files to a hidden folder first, so that no process sees half of them.
func replace(dir, name string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(dir, "."+name)
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	for file, content := range files {
		if err := os.WriteFile(filepath.Join(draft, file), content, 0o600); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
		return err
	}
	return os.Rename(draft, filepath.Join(dir, name))
}

// Remove takes a grammar out of dir.
func Remove(dir, name string) error {
	var names []string
	for _, added := range languages.ReadAdded(dir) {
		if names = append(names, added.Name); added.Name == name {
			return os.RemoveAll(added.Dir)
		}
	}
	if names == nil {
		return failure.New(failure.NotFound, "no grammar has been added")
	}
	return failure.New(failure.NotFound, "no grammar named %q has been added, only %s", name, strings.Join(names, ", "))
}
