package resolve

import "tenon/internal/lang"

// engine is the [lang.Resolver] of one family of languages in one snapshot. It is
// not safe for concurrent use.
type engine struct {
	*loader
	rules lang.Rules

	memo
	slots     []*unitSlots // by Unit.Serial
	keyed     map[any]*slot
	inferring int // depth of Infer
}

type unitSlots struct{ exprs, decls slots }

func newEngine(l *loader) *engine {
	e := &engine{loader: l, keyed: map[any]*slot{}}
	e.cycles = map[*slot]*cycleMember{}
	e.rules = l.family.NewRules(e)
	return e
}

func (e *engine) slotsOf(u *lang.Unit) *unitSlots {
	for len(e.slots) <= u.Serial {
		e.slots = append(e.slots, nil)
	}
	if e.slots[u.Serial] == nil {
		e.slots[u.Serial] = &unitSlots{newSlots(len(u.Exprs)), newSlots(len(u.Decls))}
	}
	return e.slots[u.Serial]
}

func (e *engine) Memo(key any, compute func() lang.Meaning) lang.Meaning {
	s := e.keyed[key]
	if s == nil {
		s = new(slot)
		e.keyed[key] = s
	}
	return e.get(s, lang.Absent, compute)
}
