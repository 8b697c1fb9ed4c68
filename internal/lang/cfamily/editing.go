package cfamily

import (
	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
)

const (
	reservedInC = `auto break case char const continue default do double else enum extern float for goto if inline int long register
		restrict return short signed sizeof static struct switch typedef union unsigned void volatile while`
	reservedInCPP = reservedInC + ` alignas alignof and and_eq asm bitand bitor bool catch char16_t char32_t char8_t class co_await co_return
		co_yield compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export false friend mutable
		namespace new noexcept not not_eq nullptr operator or or_eq private protected public reinterpret_cast requires static_assert
		static_cast template this thread_local throw true try typeid typename using virtual wchar_t xor xor_eq`
)

var (
	editingC   = editingOf(reservedInC)
	editingCPP = editingOf(reservedInCPP)
)

func editingOf(reserved string) lang.Editing {
	return lang.Editing{
		Naming: lang.Naming{Reserved: reserved, Destructor: "~", Guests: []string{".m", ".mm", ".cu", ".y", ".l", ".S", ".s"}, Fixed: fixedName},
		Patterns: lang.Patterns{
			Contexts:    []string{"void f() { return %; }", "void f() {\n%\n}", "void f() {\n%;\n}", "%\n", "struct S {\n%\n};"},
			Alike:       [][]string{{"declaration", "field_declaration"}},
			Parentheses: true,
		},
	}
}

var overrideSpecifier = lazy.Regexp(`\)[^(]*\b(?:override|final)\b`)

func fixedName(r lang.Resolver, s lang.Symbol, _ []byte) (string, bool) {
	isDefined := false
	for _, same := range r.Same(s) {
		isDefined = isDefined || !same.Has(facts.Forward)
	}
	switch {
	case s.Kind() == facts.Function && s.Name() == "main" && !s.Parent().Exists():
		return "the program starts at that name", true
	case s.Kind() == facts.Function && !isDefined:
		return "is defined outside the workspace, under that name", false
	case s.Kind() != facts.Method || s.Has(facts.Static) || len(r.Namesakes(s)) > 0:
		return "", false
	case s.Listed() != nil && overrideSpecifier().MatchString(s.Listed().Signature):
		return "it overrides a method from outside the workspace", true
	case lang.Among(s.Name(), "begin end"):
		return "is called by that name in a range-based for", false
	}
	if base := lang.OutsideAncestor(r, s, "enable_shared_from_this"); base != "" {
		return "may override a method of " + base, false
	}
	return "", false
}
