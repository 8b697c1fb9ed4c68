// Package nominal is what statically typed, class-based languages share: packages,
// hierarchies, conversions, and the choice among overloads and extensions. It is
// no language itself.
package nominal

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// The flags that this package reads. A language's own start at FirstOwnFlag.
const (
	// YieldsValue and YieldsNothing say what the body of a function literal allows.
	YieldsValue = facts.FirstOwnFlag << iota
	YieldsNothing
	// Covariant marks a type parameter for which a subtype will do.
	Covariant
	// Overrides marks a member that says it overrides another.
	Overrides

	FirstOwnFlag
)

// LooksLikeType goes by the convention that types are capitalised, and constants all in capitals.
func LooksLikeType(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first) && (len(name) == 1 || strings.ContainsFunc(name, unicode.IsLower) || strings.HasPrefix(name, "UR"))
}

// Package returns the package or namespace with a dotted name.
func Package(name string) *lang.Type { return &lang.Type{Form: lang.Module, Name: name} }

// Qualify joins a name to that of its package, either of which may be empty.
func Qualify(pkg, name string) string { return strings.Trim(pkg+"."+name, ".") }

// Unqualified returns what follows the last dot of a name.
func Unqualified(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// Outer returns what precedes the last dot of a name.
func Outer(name string) string { return name[:max(0, strings.LastIndexByte(name, '.'))] }

// PackageFiles maps the package of each file with one of the extensions to those
// files, and each package around it to its own, which may be none. It reads no file.
func PackageFiles(w lang.Workspace, extensions ...string) map[string][]string {
	files := map[string][]string{}
	for _, file := range w.Paths() {
		if !slices.ContainsFunc(extensions, func(extension string) bool { return strings.HasSuffix(file, extension) }) {
			continue
		}
		pkg := w.Package(file)
		files[pkg] = append(files[pkg], file)
		for pkg = Outer(pkg); pkg != "" && files[pkg] == nil; pkg = Outer(pkg) {
			files[pkg] = []string{}
		}
	}
	return files
}

// EnclosingType returns s if it is a type, or else the innermost type around it.
func EnclosingType(s lang.Symbol) lang.Symbol {
	for s.Exists() && !s.Kind().IsType() {
		s = s.Parent()
	}
	return s
}

// Encloses reports whether site stands within s.
func Encloses(s lang.Symbol, site lang.Site) bool {
	for around := site.Enclosing(); around.Exists(); around = around.Parent() {
		if around == s {
			return true
		}
	}
	return false
}

// Nearest returns the first of the symbols whose path starts most like that of
// from, which may be nil. That tells apart the modules of a build that declare one name.
func Nearest(from *lang.Unit, symbols []lang.Symbol) (nearest lang.Symbol) {
	for _, s := range symbols {
		if !nearest.Exists() || from != nil && sharedPrefix(s.Unit.Path, from.Path) > sharedPrefix(nearest.Unit.Path, from.Path) {
			nearest = s
		}
	}
	return nearest
}

func sharedPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// Keep returns the items for which wanted holds, leaving the slice as it is.
func Keep[T any](items []T, wanted func(T) bool) (kept []T) {
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// ReceiverOf returns the parameter that an extension takes its receiver in, or "none".
func ReceiverOf(s lang.Symbol) lang.Symbol {
	if params := s.Children(facts.Parameter); len(params) > 0 && params[0].Has(facts.Receiver) {
		return params[0]
	}
	return lang.Symbol{}
}

// Undeclared returns the meaning of a type's dotted name that the family does not
// declare. The type is from outside the workspace, unless a file with one of the
// extensions guests declares such a name: then it may hand back any of the family's.
func Undeclared(r lang.Resolver, name string, guests []string) lang.Meaning {
	isGuest := func(file string) bool { return slices.Contains(guests, path.Ext(file)) }
	if slices.ContainsFunc(r.DeclaringPaths(Unqualified(name)), isGuest) {
		return lang.Typed(nil)
	}
	return lang.Typed(lang.OutsideType(name))
}

// Own returns a value of a class over its own type parameters, as its code sees it.
func Own(class lang.Symbol) *lang.Type {
	own := &lang.Type{Form: lang.Named, Symbol: class, Self: true}
	for _, param := range class.Children(facts.TypeParameter) {
		own.Args = append(own.Args, lang.NamedType(param))
	}
	return own
}

// Twins returns s and what the same name in the source declares, as a parameter of
// a constructor may declare a property.
func Twins(s lang.Symbol) (twins []lang.Symbol) {
	for _, id := range s.Unit.Named(s.Name()) {
		if s.Unit.Decls[id].At == s.Decl().At {
			twins = append(twins, lang.Symbol{Unit: s.Unit, ID: id})
		}
	}
	return twins
}

// LocalAround returns a variable or parameter of a name whose scope holds that of
// the local s, or lies within it, or "none".
func LocalAround(s lang.Symbol, name string) lang.Symbol {
	holds := func(outer, inner lang.Symbol) bool {
		id := inner.Decl().Scope
		for id != 0 && id != outer.Decl().Scope {
			id = s.Unit.Scopes[id].Parent
		}
		return id != 0
	}
	for _, id := range s.Unit.Named(name) {
		other := lang.Symbol{Unit: s.Unit, ID: id}
		if (other.Kind() == facts.Variable || other.Kind() == facts.Parameter) && (holds(s, other) || holds(other, s)) {
			return other
		}
	}
	return lang.Symbol{}
}
