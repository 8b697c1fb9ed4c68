// Package grammars embeds the description of each built-in grammar: where its
// source comes from and which files it parses.
package grammars

import (
	"embed"
	"encoding/json"
	"fmt"
	"sync"
)

//go:embed */grammar.json
var folders embed.FS

// Pin names C sources in one release of an npm package.
type Pin struct {
	Package   string `json:"package"` // from the sources' own makers
	Version   string `json:"version"`
	Integrity string `json:"integrity"` // of the package's tarball
	Source    string `json:"source"`    // the folder in it; for a grammar, that of parser.c
}

// Spec is one grammar.json.
type Spec struct {
	Name string `json:"-"` // the folder's name

	Pin

	// Function is the C function that returns the grammar, if not tree_sitter_NAME.
	Function string `json:"function"`

	// Repairs are the replacements, each a text and what takes its place, that the
	// grammar's scanner needs in order to be sound on a 32-bit target, or not to allocate at every token.
	Repairs [][2]string `json:"repairs"`

	// Batch turns the batch driver on. Set it only for a grammar whose trees
	// equal the stock runtime's on real code.
	Batch bool `json:"batch"`

	Extensions   []string `json:"extensions"`
	Filenames    []string `json:"filenames"`
	Interpreters []string `json:"interpreters"` // named by a shebang line, less any version
}

// All returns every grammar, sorted by name. The caller must not change them.
var All = sync.OnceValue(func() []Spec {
	entries, err := folders.ReadDir(".")
	if err != nil {
		panic(err)
	}
	specs := make([]Spec, len(entries))
	for i, entry := range entries {
		specs[i].Name = entry.Name()
		data, err := folders.ReadFile(entry.Name() + "/grammar.json")
		if err == nil {
			err = json.Unmarshal(data, &specs[i])
		}
		if err != nil {
			panic(fmt.Errorf("embedded grammar %s: %w", entry.Name(), err))
		}
	}
	return specs
})
