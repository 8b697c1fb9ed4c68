package read

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/secret"
	"tenon/internal/target"
)

// Surroundings are the things elsewhere in a file that some of its text depends on.
type Surroundings struct {
	// Within are the declarations around the text, outermost first.
	Within []Header `json:"within,omitempty"`
	// Imports are those whose names the text uses.
	Imports []string `json:"imports,omitempty"`
	// Uses are the first few of the file's other symbols that the text names directly.
	Uses []Header `json:"uses,omitempty"`
}

// Header is the first line of a declaration.
type Header struct {
	Target    string `json:"target"`
	Line      int    `json:"line"`
	Signature string `json:"signature"`
}

const (
	maxWithin  = 4
	maxImports = 20
	maxUses    = 8
	// longestImport is the longest statement that is shown whole.
	longestImport = 120
)

// Surround returns the surroundings of a symbol or of lines. A whole file has
// none, and neither has a file that was not parsed.
func Surround(p *target.Place, mask bool) (Surroundings, error) {
	if p.Kind == target.File || p.File == nil || !p.File.Status.HasFacts() {
		return Surroundings{}, nil
	}
	file, err := p.Snapshot.Facts(p.File)
	if err != nil {
		return Surroundings{}, err
	}
	span := facts.Span{Start: uint32(p.Start), End: uint32(p.End)}
	header := func(symbol int) Header {
		s := &file.Symbols[symbol]
		signature := s.Signature
		if mask { // here, so that a reply does not flag the text itself as masked
			signature, _ = secret.MaskString(signature)
		}
		return Header{target.Symbol(p.Path, file.Selector(symbol)), p.Document.Line(int(s.NameSpan.Start)), signature}
	}
	var result Surroundings
	within := enclosing(file.Outline, span)
	for _, symbol := range within[max(0, len(within)-maxWithin):] {
		result.Within = append(result.Within, header(symbol))
	}
	used := declarationsUsed(file, span)
	for _, site := range file.Imports {
		if slices.Contains(used, site.Decl) && !span.Holds(site.Item.Start) {
			if shown := importText(p, site, mask); len(result.Imports) < maxImports && !slices.Contains(result.Imports, shown) {
				result.Imports = append(result.Imports, shown)
			}
		}
	}
	for _, decl := range used {
		symbol := int(file.Decls[decl].Symbol)
		if symbol != facts.NoSymbol && !span.Holds(file.Decls[decl].At) && !slices.Contains(within, symbol) && len(result.Uses) < maxUses {
			result.Uses = append(result.Uses, header(symbol))
		}
	}
	slices.SortStableFunc(result.Uses, func(a, b Header) int { return a.Line - b.Line })
	return result, nil
}

// enclosing returns the symbols whose name comes before span and whose range goes on into it.
func enclosing(outline *facts.Outline, span facts.Span) []int {
	var found []int
	for i := range outline.Symbols {
		s := &outline.Symbols[i]
		if s.Range.Start > span.Start {
			break
		}
		if s.NameSpan.Start < span.Start && s.Range.Holds(span.Start) {
			found = append(found, i)
		}
	}
	return found
}

// declarationsUsed returns, in order of first use, the declarations that the
// plain names in span mean by scope alone. A name with several is left out.
func declarationsUsed(file *facts.File, span facts.Span) []facts.DeclID {
	var uses []*facts.Expr
	named := map[string][]facts.DeclID{}
	for i := range file.Exprs {
		if e := &file.Exprs[i]; e.Op == facts.OpName && e.IsUse() && span.Holds(e.At) {
			uses = append(uses, e)
			named[file.Names[e.Name]] = nil
		}
	}
	for id := range file.Decls {
		d := &file.Decls[id]
		if _, wanted := named[d.Name]; wanted && d.Kind != facts.Refinement && d.Kind != facts.Impl && d.Owner == 0 && !d.Flags.Has(facts.Forward) {
			named[d.Name] = append(named[d.Name], facts.DeclID(id))
		}
	}
	slices.SortStableFunc(uses, func(a, b *facts.Expr) int { return int(a.At) - int(b.At) })
	var used []facts.DeclID
	seen := map[facts.DeclID]bool{}
	for _, use := range uses {
		if found := lookUp(file, use, named[file.Names[use.Name]]); len(found) == 1 && !seen[found[0]] {
			seen[found[0]] = true
			used = append(used, found[0])
		}
	}
	return used
}

// lookUp returns those of a name's declarations that are in the nearest scope of a use.
func lookUp(file *facts.File, use *facts.Expr, namesakes []facts.DeclID) (found []facts.DeclID) {
	for scope := use.Scope; scope != 0 && len(namesakes) > 0; scope = file.Scopes[scope].Parent {
		kind := file.Scopes[scope].Kind
		if kind == facts.ClassBody && scope != use.Scope {
			continue
		}
		for _, id := range namesakes {
			if d := &file.Decls[id]; d.Scope == scope && d.Visible <= use.At && d.Space.Meets(use.Space) {
				found = append(found, id)
			}
		}
		switch {
		case found != nil && kind == facts.Members:
			return nil // only the language knows whether its code sees them
		case found != nil || kind == facts.Closed:
			return found
		}
	}
	return nil
}

// importText is the statement if that is short, else just the item and its module.
func importText(p *target.Place, site facts.ImportSite, mask bool) string {
	statement, _ := show(p.Document, int(site.Statement.Start), int(site.Statement.End), mask)
	if statement = strings.TrimSpace(statement); len(statement) <= longestImport && !strings.Contains(statement, "\n") {
		return strings.TrimSuffix(statement, ";")
	}
	item, _ := show(p.Document, int(site.Item.Start), int(site.Item.End), mask)
	if item = strings.Join(strings.Fields(item), " "); strings.Contains(item, site.Specifier) {
		return item
	}
	return item + " from " + site.Specifier
}
