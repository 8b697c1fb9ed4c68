package python

import (
	"path"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// requestFixtures notes the parameters of a test or fixture that pytest fills.
func (x *extractor) requestFixtures(function *facts.Draft, parameters []*facts.Draft) {
	if !function.Flags.Has(facts.Test | fixture) {
		return
	}
	for _, d := range parameters {
		if !d.Flags.Has(facts.Receiver|facts.Optional|facts.Variadic) && d.Name != "" {
			d.Marks = []facts.ExprID{x.NameAt(d.Name, d.At, facts.AsValue, requested)}
		}
	}
}

// requestedFixture finds the fixture that a parameter asks for: in its class, its
// module or a conftest.py above. The use stays in doubt, since plug-ins and
// parametrize can put another in its place.
func (p *rules) requestedFixture(site lang.Site) lang.Meaning {
	name, function := site.Name(), site.Enclosing()
	pick := func(m lang.Meaning) bool {
		return len(m.Symbols) > 0 && m.Symbols[0].Has(fixture) && m.Symbols[0] != function
	}
	m := p.Member(site, p.OwnerOf(function), name, 0)
	if !pick(m) {
		m = p.InScope(site.Unit, facts.FileScope, name, 0)
	}
	for dir, more := path.Dir(site.Unit.Path), true; more && !pick(m); dir, more = path.Dir(dir), dir != "." {
		if conftest := p.Unit(path.Join(dir, "conftest.py")); conftest != nil {
			m = p.InScope(conftest, facts.FileScope, name, 0)
		}
	}
	if pick(m) {
		return lang.Meaning{Symbols: m.Symbols, Type: m.Type, Via: m.Via}
	}
	elsewhere := lang.Typed(nil)
	for _, s := range p.Declaring(name) {
		if s.Has(fixture) && !s.IsMember() && s != function {
			elsewhere = lang.Meaning{Symbols: append(elsewhere.Symbols, s)}
		}
	}
	return elsewhere
}

// fixtureValue returns what pytest passes for the fixture that site asks for.
func (p *rules) fixtureValue(site lang.Site) *lang.Type {
	return p.Result(p.value(site)).Map(func(t *lang.Type) *lang.Type {
		if isYielding(t) || standard(t) == "Awaitable" {
			return t.Arg(0)
		}
		return t
	})
}
