package kotlin

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// narrowed returns the type of a value that is known to have the type tested too.
func (k *rules) narrowed(declared, tested *lang.Type) *lang.Type {
	switch {
	case tested == nil && (declared == nil || declared.IsBuiltin(nominal.Intersection) && slices.Contains(declared.Args, nil)):
		return declared
	case tested == nil:
		return nominal.Intersect(declared, nil)
	}
	return nominal.Intersect(tested, declared)
}

// reassigned returns the type of a variable that a value may have narrowed.
func (k *rules) reassigned(declared, value *lang.Type) *lang.Type {
	if declared == nil || value.Is(lang.Nothing) || value != nil && isLike(declared)(value) {
		return declared
	}
	return k.narrowed(declared, nil)
}

// survived returns the type of a value that was tested, once one of some branches has run. If
// any of them may not end, as a call of error() does not, what the others knew may still hold.
func (k *rules) survived(declared *lang.Type, branches []lang.Site) *lang.Type {
	mayNotEnd := func(branch lang.Site) bool {
		t := k.Eval(branch).Type
		return t.Is(lang.Nothing) || t.Is(lang.Outside) || slices.Contains(t.Arms(), nil)
	}
	if slices.ContainsFunc(branches, mayNotEnd) {
		return k.narrowed(declared, nil)
	}
	return declared
}

// contractCalls returns the calls in a file that may, going by their names, be of a function whose contract narrows.
func (k *rules) contractCalls(u *lang.Unit) []lang.Site {
	if k.contracts == nil {
		k.contracts, k.callsOfContracts = lang.SetOf("assertIs assertInstanceOf shouldBeInstanceOf shouldBeTypeOf"), map[*lang.Unit][]lang.Site{}
		for _, declaring := range k.Mentioning(contractMark) {
			for _, s := range declaring.Symbols {
				k.contracts[s.Name] = k.contracts[s.Name] || s.Flags.Has(narrows)
			}
		}
	}
	calls, ok := k.callsOfContracts[u]
	if !ok {
		for id := range u.Exprs {
			if callee := u.Site(facts.ExprID(id)); callee.Expr().Role == facts.AsCall && k.contracts[callee.Name()] {
				calls = append(calls, callee)
			}
		}
		k.callsOfContracts[u] = calls
	}
	return calls
}

// followsContract reports whether, earlier in the function around site, such a call was given what has a name.
func (k *rules) followsContract(site lang.Site, name string) bool {
	return slices.ContainsFunc(k.contractCalls(site.Unit), func(callee lang.Site) bool {
		call := callee.Call()
		if call.ID > site.ID || listedAround(callee) != listedAround(site) {
			return false
		}
		return callee.Op() == facts.OpName && name == this || slices.ContainsFunc(append(call.Args(), callee.X()), func(given lang.Site) bool {
			if given.Op() == facts.OpKeyword || given.Op() == facts.OpOperator {
				given = given.X()
			}
			return given.Name() == name
		})
	})
}

func listedAround(site lang.Site) lang.Symbol {
	s := site.Enclosing()
	for s.Exists() && (s.Listed() == nil || s.Has(facts.Local)) {
		s = s.Parent()
	}
	return s
}

// underContracts lets the value that site names have any further type, if a contract may have given it one.
func (k *rules) underContracts(site lang.Site, m lang.Meaning) lang.Meaning {
	if m.Type.Is(lang.Named) && k.followsContract(site, site.Name()) {
		m.Type = k.narrowed(m.Type, nil)
	}
	return m
}
