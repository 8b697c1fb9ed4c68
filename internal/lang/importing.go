package lang

import (
	"bytes"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

// ParsedFile is a file whose imports are being looked at.
type ParsedFile struct {
	Resolver Resolver
	Unit     *Unit
	Source   []byte
	Root     syntax.Node
}

// Text returns a part of the source.
func (f ParsedFile) Text(span facts.Span) string { return string(f.Source[span.Start:span.End]) }

// Node returns the smallest node that holds a span.
func (f ParsedFile) Node(span facts.Span) syntax.Node { return f.Root.Covering(span.Start, span.End) }

// BesideItem returns the insertion of an item after that of an import, on a line of
// its own if that one has.
func (f ParsedFile) BesideItem(site facts.ImportSite, item string) text.Splice {
	lead, separator := f.Source[bytes.LastIndexByte(f.Source[:site.Item.Start], '\n')+1:site.Item.Start], ", "
	if len(bytes.TrimSpace(lead)) == 0 && !bytes.Contains(f.Source[site.Statement.Start:site.Statement.End], []byte(`\`)) {
		separator = ",\n" + string(lead)
	}
	return text.Splice{Start: int(site.Item.End), End: int(site.Item.End), Text: separator + item}
}

// Supply is an import that would bind a name.
type Supply struct {
	// Module is the specifier, as the importing file would write it.
	Module string
	// Member is what is taken from the module, or "" for the module itself.
	Member string
	// Name is what the file calls it.
	Name string
	// Modifier is a word that the import needs, such as "static".
	Modifier string
	// Symbol is what it leads to, if that is in the workspace.
	Symbol Symbol
}

// Want is a name that nothing binds.
type Want struct {
	Name string
	Uses []Site
	// Members are the names that the file selects from it.
	Members []string
}

// Importing says which imports a file needs, and how they are written.
type Importing struct {
	// PassesOn reports that other files can take from a file what it merely imports.
	PassesOn bool
	// HasGlobals reports that hosts supply names which nothing declares or imports.
	HasGlobals bool

	// Keeps reports whether an import must stay although no code uses its name.
	Keeps func(f ParsedFile, site facts.ImportSite) bool
	// Mentions reports whether a name in n, where facts show no use, needs its import.
	Mentions func(n syntax.Node) bool

	// Lacks reports whether a bare name with this meaning could be made good by an import.
	Lacks func(f ParsedFile, use Site, m Meaning) bool
	// Borrowed returns how f would repeat an import of another file.
	Borrowed func(f ParsedFile, other *Unit, site facts.ImportSite, want Want) (Supply, bool)
	// Offers returns the imports, from the workspace and the standard library, that fit.
	Offers func(f ParsedFile, want Want) []Supply
	// Spell returns the statement that imports s.
	Spell func(f ParsedFile, s Supply) string
	// Join, if set, puts supplies into the statements that stay where it can. It
	// returns the statements that must be added for the others.
	Join func(f ParsedFile, kept []facts.ImportSite, supplies []Supply) ([]text.Splice, []string)
	// Home, if set, returns the node among whose children the import for a use goes.
	// The default is the root.
	Home func(use syntax.Node) syntax.Node
	// Header reports whether a node at the top of a home must stay above the imports.
	Header func(n syntax.Node) bool
}

// RunsCode reports whether loading a file does more than declare things.
func (u *Unit) RunsCode() bool {
	for i := range u.Exprs {
		x := &u.Exprs[i]
		acts := x.Role == facts.AsCall || x.Role == facts.AsWrite && x.Op == facts.OpMember
		if acts && u.Around(x.At) == facts.NoSymbol {
			return true
		}
	}
	return u.Partial()
}

// LoadsOtherwise reports whether another import, whose name the file uses, loads the same module as site.
func (u *Unit) LoadsOtherwise(site facts.ImportSite) bool {
	return slices.ContainsFunc(u.Imports, func(other facts.ImportSite) bool {
		name := uint32(slices.Index(u.Names, u.Decls[other.Decl].Name))
		return other != site && other.Specifier == site.Specifier &&
			slices.ContainsFunc(u.Exprs, func(x facts.Expr) bool { return x.Op == facts.OpName && x.IsUse() && x.Name == name })
	})
}

// Listing returns the keys of a table whose value, a list of words, holds word.
func Listing(table map[string]string, word string) (keys []string) {
	for key, words := range table {
		if Among(word, words) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
