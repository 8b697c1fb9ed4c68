package java

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
)

var guests = []string{".kt", ".kts", ".scala", ".groovy", ".jsp"}

var editing = lang.Editing{
	Importing: importing,
	Naming: lang.Naming{
		Identifier: lazy.Regexp(`^[\pL_$][\pL\p{Nd}_$]*$`),
		Reserved: `_ abstract assert boolean break byte case catch char class const continue default do double else enum extends false
			final finally float for goto if implements import instanceof int interface long native new null package private protected
			public return short static strictfp super switch synchronized this throw throws transient true try void volatile while`,
		Guests: guests, GuestSpellings: propertyNames,
		Fixed: fixedName, Companions: recordParts, Clash: clashingName, Paths: fileOfType,
		NamedInText: namedInText, Exposed: exposure, Reflective: lang.NotPrivate,
	},
	Patterns: lang.Patterns{
		Contexts: []string{
			"class C { Object o = %; }", "class C { void m() {\n%\n} }", "class C { void m() {\n%;\n} }", "class C { void m() { try {} % } }",
			"class C {\n%\n}", "%\n", "%;\n", "class C { % f; }", "%\nclass C {}",
		},
		Alike:       [][]string{{"local_variable_declaration", "field_declaration", "constant_declaration"}, {"field_access", "scoped_type_identifier", "scoped_identifier"}},
		Parentheses: true,
	},
}

// Supertypes whose methods are all known, or that have none.
const harmlessBases = "Object Serializable Cloneable RandomAccess Enum Record Annotation"

var nativeModifier = lazy.Regexp(`\bnative\b`)

func fixedName(r lang.Resolver, s lang.Symbol, source []byte) (string, bool) {
	if why := lookedUp(r, s, source); why != "" || !s.IsMember() || s.Listed() == nil {
		return why, false
	}
	if lang.Among(s.Name(), "serialVersionUID serialPersistentFields") {
		return "serialization looks it up by that name", true
	}
	if s.Kind() != facts.Method {
		return "", false
	}
	owner := s.Parent().Listed()
	switch {
	case s.Name() == "main" && s.Has(facts.Static), lang.Among(s.Name(), "readObject writeObject readObjectNoData readResolve writeReplace") && len(s.Children(facts.Parameter)) < 2:
		return "Java calls it by that name", true
	case nativeModifier().MatchString(s.Listed().Signature):
		return "it is linked by name to native code", true
	case s.Name() == "value" && owner != nil && strings.Contains(owner.Signature, "@interface"):
		return "annotations set it without naming it", true
	case s.Has(facts.Private | facts.Static):
		return "", false
	}
	isMarked := slices.ContainsFunc(s.Unit.Sites(s.Decl().Marks), isOverride)
	switch {
	case isMarked && len(r.Namesakes(s)) == 0 && len(s.Parent().Members(s.Name(), facts.Values)) == 0:
		return "it overrides a method from outside the workspace", true
	case isMarked, !s.Has(facts.Exported), bytes.Contains(source, []byte("@Override")): // a file that marks one override marks all
		return "", false
	}
	if base := lang.OutsideAncestor(r, s, harmlessBases); base != "" {
		return "may override a method of " + base, false
	}
	return "", false
}

func isOverride(mark lang.Site) bool {
	for mark.ID != 0 && mark.Name() != "Override" {
		mark = mark.X()
	}
	return mark.ID != 0
}

// recordParts ties a record's component to its accessor and to the parameter of
// its canonical constructor.
func recordParts(_ lang.Resolver, s lang.Symbol) (parts []lang.Symbol) {
	record := s.Parent()
	if s.Kind() == facts.Parameter && record.Kind() == facts.Constructor {
		record = record.Parent()
	}
	components := slices.DeleteFunc(record.Children(facts.Field), func(f lang.Symbol) bool { return f.Decl().Space&facts.Functions == 0 })
	for _, component := range components {
		if component.Name() == s.Name() {
			parts = append(parts, component)
		}
	}
	if parts == nil {
		return nil
	}
	parts = append(parts, slices.DeleteFunc(record.Members(s.Name(), facts.Functions), func(m lang.Symbol) bool { return !isAccessor(m) })...)
	for _, constructor := range record.Children(facts.Constructor) {
		parameters := constructor.Children(facts.Parameter)
		if slices.EqualFunc(parameters, components, func(p, c lang.Symbol) bool { return p.Name() == c.Name() }) {
			parts = append(parts, parameters...)
		}
	}
	if !slices.Contains(parts, s) {
		return nil
	}
	return parts
}

// clashingName finds what Java forbids a name to hide or repeat: a local of the same
// method, a type around or inside a type, or a type of the same package.
func clashingName(r lang.Resolver, s lang.Symbol, name string) lang.Symbol {
	for _, id := range s.Unit.Named(name) {
		other := lang.Symbol{Unit: s.Unit, ID: id}
		if (isLocalValue(s) && isLocalValue(other) || isDeclaredType(s) && isDeclaredType(other)) && (hides(s, other) || hides(other, s)) {
			return other
		}
	}
	if isDeclaredType(s) && !s.Parent().Exists() {
		for _, other := range r.Declaring(name) {
			if isDeclaredType(other) && !other.Parent().Exists() && other.Unit.Package == s.Unit.Package {
				return other
			}
		}
	}
	return lang.Symbol{}
}

func isLocalValue(s lang.Symbol) bool {
	return s.Kind() == facts.Variable || s.Kind() == facts.Parameter
}

func isDeclaredType(s lang.Symbol) bool { return s.Kind().IsType() && s.Kind() != facts.TypeParameter }

// hides reports whether inner is a local in reach of an earlier one of its method, or a type inside the type outer.
func hides(inner, outer lang.Symbol) bool {
	scopes, isLocal := inner.Unit.Scopes, isLocalValue(inner)
	for scope := inner.Decl().Scope; scope != 0; scope = scopes[scope].Parent {
		if isLocal && scopes[scope].Kind == facts.Members {
			return false
		}
		if isLocal && scope == outer.Decl().Scope || !isLocal && scope == outer.Decl().Inner {
			return outer.Decl().At < inner.Decl().At
		}
	}
	return false
}

func fileOfType(_ lang.Resolver, s lang.Symbol, name string) []lang.PathChange {
	file := s.Unit.Path
	if !s.Kind().IsType() || s.Parent().Exists() || path.Base(file) != s.Name()+".java" {
		return nil
	}
	return []lang.PathChange{{From: file, To: path.Join(path.Dir(file), name+".java")}}
}

// propertyNames returns the name under which other languages read or write through an accessor.
func propertyNames(s lang.Symbol) []string {
	count := len(s.Children(facts.Parameter))
	if s.Kind() != facts.Method || s.Has(facts.Static|facts.Private) || count > 1 {
		return nil
	}
	name, isAccessor := strings.CutPrefix(s.Name(), []string{"get", "set"}[count])
	capitals := len(name) - len(strings.TrimLeftFunc(name, unicode.IsUpper))
	if !isAccessor || capitals == 0 {
		return nil
	}
	if capitals > 1 && capitals < len(name) {
		capitals-- // the last starts the next word, as in getURLPath
	}
	names := []string{strings.ToLower(name[:capitals]) + name[capitals:]}
	if count == 1 {
		names = append(names, "is"+name)
	}
	return names
}
