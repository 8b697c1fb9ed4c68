package python

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

var editing = lang.Editing{
	Importing:  importing,
	Relocating: &lang.Relocating{RunsInOrder: true, Gap: 2, Hinders: hindersMove, Registrar: registrar},
	Follow:     followMoves,
	Naming: lang.Naming{
		Reserved: `False None True and as assert async await break class continue def del elif else except finally for from global if
			import in is lambda nonlocal not or pass raise return try while with yield`,
		Guests: []string{".pyx", ".pxd", ".ipynb"},
		Fixed:  fixedName, Lookalike: servesProtocol, Barred: barredName,
		NamedInText: namedInText, LocalsInText: true, Exposed: exposure, Reflective: lang.NotPrivate,
	},
	Patterns: lang.Patterns{
		Contexts:    []string{"%\n", "{%}\n", "f(%)\n", "%\ndef f(): pass\n", "try: pass\n%\n"},
		Lists:       []string{"block"},
		Indented:    "block",
		Parentheses: true, Ungrouped: needsParentheses,
	},
}

func needsParentheses(n syntax.Node) bool {
	return lang.Among(n.Kind(), "conditional_expression lambda") && n.Parent().Kind() == "conditional_expression" && n.Next().Exists()
}

// Bases that call no method of their subclasses by an ordinary name.
const harmlessBases = `object ABC Generic Protocol NamedTuple TypedDict Enum IntEnum StrEnum Flag IntFlag BaseException Exception
	ValueError TypeError KeyError RuntimeError OSError LookupError Warning UserWarning DeprecationWarning`

func fixedName(r lang.Resolver, s lang.Symbol, _ []byte) (string, bool) {
	if isDunder(s.Name()) {
		return "Python looks it up by that name", true
	}
	if why := lookedUp(r, s); why != "" || !s.IsMember() || s.Has(facts.Test|onInstance) || strings.HasPrefix(s.Name(), "__") {
		return why, false
	}
	if base := lang.OutsideAncestor(r, s, harmlessBases); base != "" {
		return "may override, or be looked up by, " + base, false
	}
	return "", false
}

// barredName knows that within a class, a name that starts with "__" takes that of the class too.
func barredName(s lang.Symbol, name string, u *lang.Unit, at uint32) string {
	if !strings.HasPrefix(name, "__") || isDunder(name) || !s.IsMember() && s.Decl().Scope != facts.FileScope {
		return ""
	}
	var innermost lang.Symbol
	for _, listed := range u.Symbols {
		if class := (lang.Symbol{Unit: u, ID: listed.Decl}); class.Kind().IsType() && listed.Body.Holds(at) {
			innermost = class
		}
	}
	switch {
	case s.IsMember() && s.Parent().Listed() != nil && innermost != s.Parent():
		return "would be private to " + s.Parent().Name() + ", but stands outside it"
	case !s.IsMember() && innermost.Exists():
		return "would be taken for a private name of " + innermost.Name()
	}
	return ""
}

// servesProtocol reports whether one member's class has all that the other's, a Protocol, asks for.
func servesProtocol(r lang.Resolver, s, other lang.Symbol) bool {
	serves := func(class, protocol lang.Symbol) bool {
		return class.Kind() == facts.Class && slices.ContainsFunc(protocol.Unit.Sites(protocol.Decl().Bases), func(base lang.Site) bool {
			return base.Name() == "Protocol" || base.X().Name() == "Protocol"
		}) && lang.Covers(r, class, protocol)
	}
	return serves(s.Parent(), other.Parent()) || serves(other.Parent(), s.Parent())
}

var ofItsFile = lazy.Regexp(`(?m)^\s*global\s|^(def )?__\w+__|\b(__file__|__name__|__package__|globals\(\))|^\s+from \.`)

// hindersMove keeps in its file the code whose meaning is tied to that.
func hindersMove(code []byte, from, to *lang.Unit) string {
	for _, at := range ofItsFile().FindAllIndex(code, -1) {
		tie := strings.TrimSpace(string(code[at[0]:at[1]]))
		isMember := at[0] > 0 && code[at[0]-1] == '.'
		if !isMember && (tie != "from ." || path.Dir(from.Path) != path.Dir(to.Path)) {
			return "its " + strconv.Quote(tie) + " would mean something else in another file"
		}
	}
	return ""
}
