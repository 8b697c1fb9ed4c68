package elixir

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
)

// conventions are the functions that supervisors, plugs, Access and sorting call on any module.
const conventions = "child_spec start_link init call fetch get_and_update pop compare"

func fixedName(r lang.Resolver, s lang.Symbol, source []byte) (string, bool) {
	e := rules{r}
	switch d := s.Decl(); {
	case strings.HasPrefix(d.Name, "__") && strings.HasSuffix(d.Name, "__"), d.Space == functions && strings.HasPrefix(d.Name, "sigil_"):
		return "Elixir looks it up by that name", true
	case d.Kind == facts.Field:
		return "may also be named by keywords, as those given to struct or raise", false
	case d.Space == modules && (len(s.Children(facts.Module))+len(s.Children(facts.Interface)) > 0 || bytes.Contains(source, []byte("__MODULE__.")) || bytes.Contains(source, []byte("alias __MODULE__"))):
		return "may be the start of other modules' names", false
	case d.Space == modules:
		return moduleLookup(r, s), false
	case d.Space == variables && len(scripting.Noting(r, unhygienic+d.Name)) > 0:
		return "may be shared with a macro through var!", false
	case d.Space == attributes && len(s.Parent().Members(useDirective, aliases)) > 0 && bytes.Count(source, []byte(d.Name)) == 1:
		return "may be read by a macro", false
	case d.Space == variables && (bytes.Contains(source, []byte("binding(")) || d.Name == "assigns" || bytes.HasPrefix(source[d.At:], []byte(d.Name+":"))):
		return "may be read by name", false
	case d.Space != functions || s.Has(facts.Private|facts.Forward) || s.Listed() == nil || len(e.overridden(s)) > 0:
		return "", false
	case s.Has(implements):
		return "it implements a callback from outside the workspace", true
	case lang.Among(d.Name, "message exception blame") && bytes.Contains(source, []byte("defexception")):
		return "may be a callback of Exception", false
	case lang.Among(d.Name, conventions):
		return "may be called by a library under that name", false
	}
	if library := e.libraryOf(s.Parent()); library != "" && !bytes.Contains(source, []byte("@impl")) { // a file that marks one callback marks all
		return "may be called by " + library, false
	}
	return scripting.Composed(r, s.Name()), false
}

func exposure(_ lang.Resolver, s lang.Symbol) string {
	if s.Decl().Space == modules {
		return "also shows wherever the module's atom is printed or stored"
	}
	return ""
}

func namedInText(s lang.Symbol, p lang.Passage) bool {
	return s.Decl().Space == modules && scripting.IsQuoted(p, ".") || scripting.IsInTemplate(p) || scripting.MayBeEvaluated(p, "eval_string compile_string")
}

// libraryOf returns a module from outside the workspace that module uses or is a behaviour of.
func (e rules) libraryOf(module lang.Symbol) string {
	for _, m := range append(slices.DeleteFunc(e.behaviours(module), func(s lang.Symbol) bool { return !s.Has(quoted) }), module) {
		for _, site := range namedBy(m) {
			if t := e.Eval(site).Type; t.Is(lang.Module) && !t.Symbol.Exists() && t.Name != "ExUnit.Case" {
				return t.Name
			}
		}
	}
	return ""
}
