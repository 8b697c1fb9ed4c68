package cfamily

import (
	"path"
	"strings"

	"tenon/internal/facts"
)

// macroScope tracks which macros a file has defined so far, and under what condition.
type macroScope struct {
	macros          map[string]definition
	branches        []uint32 // where each open branch of a conditional starts
	macroParameters []string // of the macro being read
}

type definition struct {
	macro    *facts.Draft
	branches []uint32
}

func (x *extractor) directive(d directive) {
	start := d.tokens[0].start
	switch d.name() {
	case "include", "include_next", "import":
		x.include(d)
	case "define":
		x.define(d)
	case "undef":
		x.undefine(d)
	case "if", "ifdef", "ifndef":
		x.condition(d)
		x.branches = append(x.branches, start)
	case "elif", "elifdef", "elifndef", "else":
		x.condition(d)
		if len(x.branches) > 0 {
			x.branches[len(x.branches)-1] = start
		}
	case "endif":
		x.branches = x.branches[:max(0, len(x.branches)-1)]
	}
}

func (x *extractor) condition(d directive) {
	for i := 2; i < len(d.tokens); i++ {
		if t := d.tokens[i]; t.kind == identifier && strings.HasPrefix(t.text, "__has_") {
			for i < len(d.tokens) && d.tokens[i].text != ")" {
				i++
			}
		} else if t.kind == identifier {
			x.NameAt(t.text, t.start, facts.AsValue, facts.Macros)
		}
	}
}

// include declares a nameless import. Its module keeps the opening quote or
// bracket, which says where the header is sought.
func (x *extractor) include(d directive) {
	if d.specifier() == "" {
		x.condition(d)
		return
	}
	specifier := d.specifier()[1:]
	imported := x.DeclareAs(facts.Import, "", facts.Span{})
	imported.Value = x.Module(d.specifier(), d.at(2).start)
	// The file's name among the names lets the index find who includes a header.
	imported.Marks = []facts.ExprID{x.Literal(path.Base(specifier))}
	x.ImportedAt(imported, specifier, d.span(), d.span())
}

func (x *extractor) define(d directive) {
	name := d.at(2)
	if !name.isWord() {
		return
	}
	outer := x.Scope
	x.Scope = x.top
	macro := x.DeclareAs(facts.Macro, name.text, name.span())
	macro.Space, macro.Flags = facts.Macros, facts.Exported
	x.macros[name.text] = definition{macro, append([]uint32(nil), x.branches[:min(len(x.branches), maxBranches)]...)}
	x.Scope = outer // its text is most likely meant for the scope that it stands in
	x.Enter(macro, facts.Block)
	body := d.tokens[3:]
	if body.at(0).text == "(" && body[0].start == name.end() {
		macro.Flags |= functionLike
		body = x.declareMacroParameters(body)
	}
	var value facts.Span
	if len(body) > 0 {
		value, macro.Value = body.span(), x.loose(body)
	}
	x.Pop()
	x.macroParameters = x.macroParameters[:0]
	x.list(macro, d.span(), x.firstLine(d.span()), value)
}

// maxBranches is how many levels of conditionals a definition remembers.
const maxBranches = 32

// declareMacroParameters declares the parameters that ts starts with, and returns the rest.
func (x *extractor) declareMacroParameters(ts tokens) tokens {
	for i, t := range ts {
		switch {
		case t.text == ")":
			return ts[i+1:]
		case t.isWord():
			x.macroParameters = append(x.macroParameters, t.text)
			d := x.DeclareAs(facts.Parameter, t.text, t.span())
			if ts.at(i+1).text == "..." {
				d.Flags |= facts.Variadic
			} else if len(x.macroParameters) <= maxSpelt && isOnlySpelt(t.text, ts[i+1:]) {
				d.Flags |= spelt
			}
		case t.text == "..." && !ts.at(i-1).isWord():
			x.DeclareAs(facts.Parameter, "__VA_ARGS__", facts.Span{}).Flags |= facts.Variadic
		}
	}
	return nil
}

// maxSpelt is how many parameters of a macro are checked for being pasted.
const maxSpelt = 64

// isOnlySpelt reports whether a name occurs in ts, and always beside "#" or "##".
func isOnlySpelt(name string, ts tokens) (found bool) {
	for i, t := range ts {
		if t.text == name {
			if found = ts.at(i-1).is("#", "##") || ts.at(i+1).text == "##"; !found {
				break
			}
		}
	}
	return found
}

// undefine reads an #undef. Where that surely ends the last definition, the
// use of its name becomes the macro's mark.
func (x *extractor) undefine(d directive) {
	name := d.at(2)
	if name.kind != identifier {
		return
	}
	use := x.NameAt(name.text, name.start, facts.AsValue, facts.Macros)
	last, depth := x.macros[name.text], len(x.branches)
	if last.macro != nil && len(last.branches) == depth && (depth == 0 || last.branches[depth-1] == x.branches[depth-1]) {
		last.macro.Marks = []facts.ExprID{use}
		delete(x.macros, name.text)
	}
}
