package swift

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

var editing = lang.Editing{
	Naming: lang.Naming{
		Reserved: `_ Any Self as associatedtype await break case catch class continue default defer deinit do else enum extension
			fallthrough false fileprivate for func guard if import in init inout internal is let nil operator precedencegroup private
			protocol public repeat rethrows return self static struct subscript super switch throw throws true try typealias var where while`,
		Guests: []string{".m", ".mm", ".storyboard", ".xib"},
		Fixed:  fixedName, Companions: codingKeys,
	},
	Patterns: lang.Patterns{Contexts: []string{"func f() {\n%\n}", "%\n", "class C {\n%\n}"}},
}

// calledByName are the members that the compiler looks for.
const calledByName = `init deinit subscript callAsFunction dynamicallyCall wrappedValue projectedValue main appendInterpolation appendLiteral
	buildBlock buildExpression buildOptional buildEither buildArray buildPartialBlock buildFinalResult buildLimitedAvailability CodingKeys`

func fixedName(resolver lang.Resolver, s lang.Symbol, _ []byte) (string, bool) {
	r := &rules{Resolver: resolver}
	if s.Kind() == facts.Parameter && s.Has(facts.ByName) && !s.Has(stored) {
		if why, sure := r.obligation(s.Parent()); why != "" {
			return "is a label of a function, which " + why, sure
		}
	}
	switch {
	case isOperator(s.Name()):
		return "the uses of operators are not followed", true
	case s.IsMember() && lang.Among(s.Name(), calledByName):
		return "Swift looks for it by that name", true
	case s.Kind() == facts.Variant && r.isNamedByRawValue(s):
		return "its name is its raw value, which may be stored", false
	case s.Has(facts.Abstract) && r.isMetByLibrary(s):
		return "a library's type may meet it with a member of its own", false
	case s.Has(objc):
		return "may be reached by name from Objective-C or Interface Builder", false
	}
	why, sure := r.obligation(s)
	if sure {
		return "it " + why, true
	}
	return why, false
}

func (r *rules) isNamedByRawValue(variant lang.Symbol) bool {
	bases := r.Bases(r.OwnerOf(variant))
	return len(bases) > 0 && bases[0].IsStandard("String") && !strings.Contains(variant.Listed().Signature, variant.Name()+" =")
}

// isMetByLibrary reports whether a library's type conforms with no declaration, or default, of a requirement.
func (r *rules) isMetByLibrary(requirement lang.Symbol) bool {
	declared := func(t *lang.Type) int { return len(r.declaredIn(t, requirement.Name(), requirement.Decl().Space)) }
	return declared(r.OwnerOf(requirement)) == 1 && slices.ContainsFunc(r.libraryAdopters(requirement.Parent()), func(t *lang.Type) bool { return declared(t) == 0 })
}

// obligation says what a library may expect of the name of a member.
func (r *rules) obligation(s lang.Symbol) (why string, sure bool) {
	owner := r.OwnerOf(s)
	if !s.IsMember() || !owner.Is(lang.Named) {
		return "", false
	}
	ancestors := r.Ancestors(owner)
	if s.Has(overrides) {
		isOwn := func(t *lang.Type) bool { return !isLibrary(t) && len(r.declaredIn(t, s.Name(), s.Decl().Space)) > 0 }
		if !slices.ContainsFunc(ancestors[1:], isOwn) {
			return "overrides a member from outside the workspace", true
		}
		return "", false
	}
	for _, base := range ancestors[1:] {
		switch name := nameOf(base); {
		case s.Has(stored) && !s.Has(facts.Static) && lang.Among(name, "Codable Decodable Encodable"), s.Kind() == facts.Variant && name == "CodingKey":
			return "may be the key under which it is encoded", false
		case s.Has(facts.Private) || s.Kind() == facts.Variant || name == "NSObject" || isLibrary(owner) && base.Symbol.Exists() && base.Symbol.Unit.Prelude:
		case base == nil:
			return "may meet a requirement of a protocol that is not known", false
		case isOpaque(base) && (s.Has(facts.Exported) || !s.Parent().Has(facts.Exported) || s.Parent().Kind() == facts.Impl) && name != "XCTestCase":
			return "may meet a requirement of " + name, false
		}
	}
	return "", false
}

// codingKeys ties a property to the case of CodingKeys that encodes it.
func codingKeys(resolver lang.Resolver, s lang.Symbol) (tied []lang.Symbol) {
	r := &rules{Resolver: resolver}
	switch parent := s.Parent(); {
	case s.Kind() == facts.Field:
		for _, keys := range r.declaredIn(r.OwnerOf(s), "CodingKeys", facts.Types) {
			tied = append(tied, keys.Members(s.Name(), facts.Values)...)
		}
	case s.Kind() == facts.Variant && parent.Name() == "CodingKeys":
		tied = r.declaredIn(r.OwnerOf(parent), s.Name(), facts.Values)
	}
	return tied
}
