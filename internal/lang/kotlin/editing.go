package kotlin

import (
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

func guests() []string { return []string{".java", ".scala", ".groovy", ".gradle"} }

// There are no patterns: the grammar groups "!a.b" as "(!a).b", which a rewrite would act on.
var editing = lang.Editing{
	Naming: lang.Naming{
		Reserved: `_ as break class constructor continue do else false for fun if in interface is it null object package return super this throw
			true try typealias typeof val var when while`,
		Guests: guests(), GuestSpellings: accessorNames, Fixed: fixedName, Clash: clashingName, Paths: fileOfType,
	},
}

// accessorNames returns those by which Java reads and writes a property.
func accessorNames(s lang.Symbol) []string {
	name := s.Name()
	if s.Listed() == nil || !s.Kind().IsData() || s.Kind() == facts.Variant || s.Kind() == facts.Constant || s.Has(facts.Private) {
		return nil
	}
	if rest, ok := strings.CutPrefix(name, "is"); ok && isCapitalised(rest) {
		return []string{"set" + rest}
	}
	if 'a' <= name[0] && name[0] <= 'z' {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	return []string{"get" + name, "set" + name}
}

func fixedName(r lang.Resolver, s lang.Symbol, _ []byte) (string, bool) {
	switch listed := s.Listed(); {
	case listed == nil:
		return "", false
	case s.Has(operator), s.Has(nominal.Overrides) && slices.ContainsFunc(r.Namesakes(s), func(base lang.Symbol) bool { return base.Has(operator) }):
		return "syntax calls an operator by that name", true
	case s.Name() == "main" && s.Kind().IsCallable() && (!s.Parent().Exists() || s.Parent().Has(object)):
		return "the runtime calls it by that name", true
	case slices.Contains(strings.Fields(listed.Signature), "external"), s.Parent().Listed() != nil && strings.Contains(s.Parent().Listed().Signature, "external "):
		return "it is linked by name to other code", true
	case s.Has(nominal.Overrides) && len(r.Namesakes(s)) == 0:
		return "it overrides a member from outside the workspace, or from another language", true
	}
	return "", false
}

// clashingName finds a top-level namesake in another file of the package.
func clashingName(r lang.Resolver, s lang.Symbol, name string) lang.Symbol {
	if s.Listed() == nil || s.Parent().Exists() {
		return lang.Symbol{}
	}
	for _, other := range r.Declaring(name) {
		isBeside := !other.Parent().Exists() && other.Unit.Package == s.Unit.Package && other.Decl().Space == s.Decl().Space
		if isBeside && other.Listed().Overload == s.Listed().Overload && (s.Kind().IsType() || !other.Has(facts.Private) || !s.Has(facts.Private)) {
			return other
		}
	}
	return lang.Symbol{}
}

// fileOfType moves a file that is named after a class, unless it also has functions or
// properties, which Java knows by the file's name.
func fileOfType(_ lang.Resolver, s lang.Symbol, name string) []lang.PathChange {
	file := s.Unit.Path
	isByFile := func(other facts.Symbol) bool {
		return other.Parent == facts.NoSymbol && !other.Kind.IsType() && !other.Flags.Has(facts.Private)
	}
	if !s.Kind().IsType() || s.Parent().Exists() || path.Base(file) != s.Name()+".kt" || slices.ContainsFunc(s.Unit.Symbols, isByFile) {
		return nil
	}
	return []lang.PathChange{{From: file, To: path.Join(path.Dir(file), name+".kt")}}
}
