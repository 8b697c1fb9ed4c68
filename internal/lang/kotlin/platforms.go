package kotlin

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// isOfPlatforms reports whether s, or a class around it, is "expect" or "actual".
func isOfPlatforms(s lang.Symbol) bool {
	for !s.Has(platform) && s.IsMember() {
		s = s.Parent()
	}
	return s.Has(platform)
}

// same joins a constructor's parameter with its property, and "expect" with "actual".
func (k *rules) same(s lang.Symbol) []lang.Symbol {
	var namesakes []lang.Symbol
	switch parent := s.Parent(); {
	case s.Kind() == facts.Parameter && s.Has(positional):
		return k.Same(nominal.Keep(nominal.Twins(s), lang.Symbol.IsMember)[0])
	case s.Kind() == facts.Parameter && s.Name() != "" && parent.Listed() != nil && isOfPlatforms(parent):
		for _, function := range k.Same(parent) {
			namesakes = append(namesakes, nominal.Keep(function.Children(facts.Parameter), func(p lang.Symbol) bool { return p.Name() == s.Name() })...)
		}
		return namesakes
	case s.Listed() == nil || !isOfPlatforms(s):
		if s.Has(positional) && s.Name() != "" {
			return nominal.Twins(s)
		}
		return []lang.Symbol{s}
	case parent.Exists():
		for _, class := range k.Same(parent) {
			namesakes = append(namesakes, class.Members(s.Name(), s.Decl().Space)...)
		}
	default:
		namesakes = nominal.Keep(k.topLevel(s.Unit.Package, s.Name()), func(other lang.Symbol) bool { return other.Has(platform) && other.Decl().Space == s.Decl().Space })
	}
	var same []lang.Symbol
	for _, other := range namesakes {
		if other.Listed() != nil && other.Listed().Overload == s.Listed().Overload {
			same = append(same, nominal.Twins(other)...)
		}
	}
	return same
}

// expected returns the declaration that an "actual" function has its default values from, or "none".
func (k *rules) expected(function lang.Symbol) lang.Symbol {
	hasDefault := func(other lang.Symbol) bool {
		return slices.ContainsFunc(other.Children(facts.Parameter), func(p lang.Symbol) bool { return p.Has(facts.Optional) })
	}
	if !function.Has(platform) || hasDefault(function) {
		return lang.Symbol{}
	}
	return append(nominal.Keep(k.Same(function), hasDefault), lang.Symbol{})[0]
}

// ofOtherPlatforms returns the members of a name that only the other declarations of the receiver's classes have.
func (k *rules) ofOtherPlatforms(site lang.Site, receiver *lang.Type) (members []lang.Symbol) {
	for _, ancestor := range nominal.Lineage(k, receiver) {
		if !ancestor.Is(lang.Named) || !isOfPlatforms(ancestor.Symbol) {
			continue
		}
		for _, class := range k.Same(ancestor.Symbol) {
			if class != ancestor.Symbol {
				members = append(members, nominal.Keep(class.Members(site.Name(), 0), func(s lang.Symbol) bool { return k.plausible(site, s) })...)
			}
		}
	}
	return members
}
