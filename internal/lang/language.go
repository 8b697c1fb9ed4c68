// Package lang is what a language supplies, and the terms in which it does: an
// extractor from trees to facts, and the rules by which its names are resolved.
// Each language is a package below this one.
package lang

import (
	"iter"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// Language describes one language. It is immutable.
type Language struct {
	// Name is also the name of its grammar, which says what files it parses.
	Name string
	// Version changes whenever the same bytes would give other facts.
	Version int
	// Revision does so for a grammar that the user has added.
	Revision string
	// ByNameAlone says that no name is resolved: each use may mean any namesake.
	ByNameAlone bool
	// Family is shared by the languages whose files refer to each other.
	Family *Family
	// Data says that its files hold data, markup or prose. They have outlines, but are
	// no code: they rank below it, and take no part in the graph.
	Data bool
	// IndexLimit is the size above which a Data file is outlined only when a target names it.
	IndexLimit int64

	// Files says which files are its own, if no built-in grammar does.
	Files Files
	// Embeds is set where the code stands inside markup. Prepare then blanks the markup.
	Embeds *Embedding
	// Read, if set, makes the tree in place of a grammar. It runs outside the sandbox.
	Read func(source []byte) (*syntax.Tree, error)
	// Claims, if set, takes a file that the patterns give to no grammar, or to
	// this one and others. It gets the file's text.
	Claims func(path string, source []byte) bool
	// MayClaim, if set, says which unmatched paths Claims should see.
	MayClaim func(path string) bool
	// Prepare, if set, returns a copy of source, of the same length, that the
	// grammar parses better; or source itself.
	Prepare func(source []byte) []byte
	// PassesOn reports whether an import is part of its file's API, where no mark on it says so.
	PassesOn func(imported Symbol) bool
	// NeedsLineEnd reports that the grammar misreads a last line without one, so that it is lent one.
	NeedsLineEnd bool
	// Workarounds are tried, in order, where the prepared source has syntax errors.
	Workarounds []Workaround
	// Extract reports everything under root, which may hold syntax errors.
	Extract func(b *facts.Builder, root syntax.Node)
	// Flaws, if set, yields the offset and wording of each syntax error that the
	// grammar lets pass. Edits may not add one.
	Flaws func(source []byte) iter.Seq2[int, string]
	// TreeFlaws is like Flaws, for those that show in the tree.
	TreeFlaws func(root syntax.Node) iter.Seq2[syntax.Node, string]
	// Lenient, if set, reports whether source may be valid although its tree has
	// errors or flaws. An edit is then only warned of them.
	Lenient func(source []byte) bool
	// Flow gives the node kinds that branch, from which metrics are counted.
	Flow map[string]Flow
	// FlowOf, if set, gives the part of each node whose kind Flow has, where the kind alone does not say.
	FlowOf func(n syntax.Node) Flow
	// IsTest reports whether the language's conventions make path a test file.
	IsTest func(path string) bool
	// Editing is what refactorings need to know.
	Editing Editing
}

// Embedding says how the files of a language hold the code of another.
type Embedding struct {
	// Script is that other language. Its grammar parses the prepared source.
	Script *Language
	// Code returns the stretches of a source that are in it.
	Code func(source []byte) []facts.Span
	// Host, if set, is a Data language that outlines the markup.
	Host *Language
}

// Grammar returns the name of the grammar that parses the language's files.
func (l *Language) Grammar() string {
	if l.Embeds != nil {
		return l.Embeds.Script.Name
	}
	return l.Name
}

// Host returns the language of the markup around the code, or nil.
func (l *Language) Host() *Language {
	if l.Embeds == nil {
		return nil
	}
	return l.Embeds.Host
}

// Files are the names and shebang lines by which a language's files are known.
type Files struct{ Extensions, Filenames, Interpreters []string }

// Family is a set of languages that resolve names together.
type Family struct {
	// NewRules returns the rules for one snapshot of a workspace. They are never
	// called concurrently, and may keep what they work out from files and facts.
	NewRules func(r Resolver) Rules
	// Prelude declares, in the language itself, the parts of its standard library
	// that hand workspace types back, such as containers. It is a txtar archive,
	// whose files the rules get from [Resolver.Prelude].
	Prelude string
	// Keywords reports whether arguments can be passed by a parameter's name.
	Keywords bool
	// FoldsCase reports whether a name may be used in another case than it was declared
	// in. The extractor then mentions each such use in lower case too.
	FoldsCase bool
	// SharesImports reports whether other files can see an import that is not exported.
	SharesImports bool
	// SelfNames are the names, such as "super", under which a type's own code or
	// a subtype's runs its constructors.
	SelfNames []string
}
