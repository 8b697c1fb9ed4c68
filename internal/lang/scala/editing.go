package scala

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// guests are the files of the other languages that share a program with Scala.
var guests = []string{".java", ".kt", ".groovy"}

var editing = lang.Editing{
	Naming: lang.Naming{
		Reserved: `_ abstract case catch class def do else enum export extends false final finally for forSome given if implicit import
			lazy macro match new null object override package private protected return sealed super then this throw trait true try type
			val var while with yield`,
		Guests: guests, Spellings: spellings, Fixed: fixedName, Companions: companions,
	},
	Patterns: lang.Patterns{Contexts: []string{"object O {\n%\n}", "%\n"}},
}

// spellings returns the name of the object or trait whose "apply" or "unapply" s is, or
// the assignment that runs the operator s.
func spellings(s lang.Symbol) []string {
	switch {
	case lang.Among(s.Name(), "apply unapply unapplySeq") && s.Parent().Name() != "":
		return []string{s.Parent().Name()}
	case s.Kind() == facts.Method && precedence(s.Name()) > 1:
		return []string{s.Name() + "="}
	}
	return nil
}

func fixedName(r lang.Resolver, s lang.Symbol, _ []byte) (string, bool) {
	switch name := s.Name(); {
	case s.Has(packageObject), s.Kind() == facts.Namespace:
		return "it names a package", true
	case !s.IsMember() && !nominal.ReceiverOf(s).Exists():
		return "", false
	case lang.Among(name, "this apply unapply unapplySeq update main") && s.Kind().IsCallable(), strings.HasSuffix(name, "_="), strings.HasPrefix(name, "unary_"):
		return "Scala runs it without naming it", true
	case precedence(name) > 1:
		return "its name gives it its precedence", true
	case lang.Among(name, "map flatMap foreach withFilter"):
		return `may be run by a "for"`, false
	case len(s.Parent().Members(name+"_=", facts.Values)) > 0:
		return "may need its setter to be renamed with it", false
	case s.Has(facts.Private) || s.Kind().IsType():
		return "", false
	}
	base := lang.OutsideAncestor(r, s, "Any AnyRef AnyVal Serializable")
	switch isOwn := len(nominal.Keep(r.Namesakes(s), func(other lang.Symbol) bool { return !other.Unit.Prelude })) > 0; {
	case isOwn || isOfSelfType(r, s):
		return "", false
	case s.Has(nominal.Overrides):
		return "it overrides a member from outside the workspace", true
	case base == "":
		return "", false
	}
	return "may implement a member of " + base, false
}

// isOfSelfType reports whether the workspace gives the self type of a member's trait a member of its name.
func isOfSelfType(r lang.Resolver, member lang.Symbol) bool {
	return slices.ContainsFunc(member.Unit.Sites(member.Parent().Decl().Marks), func(self lang.Site) bool {
		return slices.ContainsFunc(r.Ancestors(r.Denoted(self)), func(t *lang.Type) bool {
			return t.Is(lang.Named) && t.Symbol != member.Parent() && !t.Symbol.Unit.Prelude && len(t.Symbol.Members(member.Name(), member.Decl().Space)) > 0
		})
	})
}

// companions ties a class to the object of its name.
func companions(_ lang.Resolver, s lang.Symbol) []lang.Symbol {
	return slices.DeleteFunc([]lang.Symbol{companion(s)}, func(other lang.Symbol) bool { return !other.Exists() })
}
