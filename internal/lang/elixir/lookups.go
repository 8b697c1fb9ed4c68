package elixir

import (
	"strings"

	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
)

// A file notes where a name is not reached by scopes, so that a rename can say so. The notes start with these.
const (
	// unhygienic is followed by a variable that a macro shares with its caller.
	unhygienic = "var! "
	// modulesUnder is followed by the last part of a name that code adds more parts to.
	modulesUnder = ".* of "
)

func isConcat(call syntax.Node) bool {
	return call.Child("target").Is("Module.concat") || call.Child("target").Is("Module.safe_concat")
}

// noteShared notes the variables that a quote reads or binds through var!.
func (x *extractor) noteShared(quote syntax.Node) {
	quote.Walk(func(n syntax.Node) bool {
		if n.Kind() == "call" && n.Child("target").Is("var!") {
			x.Mention(unhygienic + formOf(n).arg(0).Text())
		}
		return true
	})
}

// notePrefixes notes each module in n as one that others may be looked up under.
func (x *extractor) notePrefixes(n syntax.Node) {
	n.Walk(func(n syntax.Node) bool {
		if name, _ := lastPart(n); n.Kind() == "alias" {
			x.Mention(modulesUnder + name)
		} else if n.Is("__MODULE__") && x.module != nil {
			x.Mention(modulesUnder + x.module.Name)
		}
		return true
	})
}

// noteComposed notes the names that an atom with code in it, or a string on its way to one, may make.
func (x *extractor) noteComposed(n syntax.Node) {
	if prefix, ok := strings.CutSuffix(n.Part(0).Text(), "."); ok && strings.HasPrefix(prefix, "Elixir.") {
		x.Mention(modulesUnder + prefix[strings.LastIndexByte(prefix, '.')+1:])
	}
	if n.Kind() == "quoted_atom" || becomesAtom(n) {
		scripting.NoteInterpolated(x.Builder, n, "quoted_content")
		if n.Parent().Child("operator").Is("<>") {
			scripting.NoteFragment(x.Builder, n.Part(0).Text(), n.Field() == "left")
		}
	}
}

// becomesAtom reports whether a string is given, or piped, to String.to_atom or the like.
func becomesAtom(n syntax.Node) bool {
	const reach = 4
	for range reach {
		n = n.Parent()
		for _, call := range []syntax.Node{n, n.Child("right")} {
			if name := call.Child("target").Child("right"); name.Is("to_atom") || name.Is("to_existing_atom") || isConcat(call) {
				return true
			}
		}
	}
	return false
}

// moduleLookup says, as [lang.Naming.Fixed] does, where the name of a module may be put together.
func moduleLookup(r lang.Resolver, s lang.Symbol) string {
	if parts := strings.Split(fullName(s), "."); len(parts) > 1 {
		prefix := parts[len(parts)-2]
		if units := scripting.Noting(r, modulesUnder+prefix); len(units) > 0 {
			return "may be among the modules under " + prefix + " that " + units[0].Path + " looks up"
		}
	}
	return scripting.Composed(r, s.Name())
}
