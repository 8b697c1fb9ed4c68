package scripting

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// lookup starts the name of an operator that only says that a member of X is looked up
// by a computed name. What is known of that name follows: "on*", "*Handler" or "*".
const lookup = "lookup "

// NoteLookup records that code takes a member of object by a name with the given
// start and end, either of which may be "".
func NoteLookup(b *facts.Builder, object facts.ExprID, start, end string) {
	if len(start) >= minFragment-1 && IsWord(start) {
		NoteOperand(b, lookup+start+"*", object)
	} else if len(end) >= minFragment-1 && IsWord(end) {
		NoteOperand(b, lookup+"*"+end, object)
	} else if start == "" && end == "" && object != 0 {
		NoteOperand(b, lookup+"*", object)
	}
}

// ComposedOn is [Composed] for the lookups of [NoteLookup] whose object may have s.
func ComposedOn(r lang.Resolver, s lang.Symbol) string {
	for _, fragment := range fragmentsOf(s.Name()) {
		for _, u := range Noting(r, lookup+fragment) {
			for _, object := range Operands(u, lookup+fragment) {
				t := r.Eval(object).Type
				if Has(r, t, s) || s.IsMember() && slices.Contains(t.Arms(), nil) {
					return putTogether(u, fragment)
				}
			}
		}
	}
	return ""
}

// ComposedIn is [Composed] for the lookups of [NoteLookup] in one file that have no object.
func ComposedIn(u *lang.Unit, name string) string {
	for _, fragment := range fragmentsOf(name) {
		if slices.Contains(Operands(u, lookup+fragment), u.Site(0)) {
			return putTogether(u, fragment)
		}
	}
	return ""
}

// Indexing returns the first of units that looks any name up in something known to have s, or "".
func Indexing(r lang.Resolver, s lang.Symbol, units []*lang.Unit) string {
	for _, u := range units {
		if slices.ContainsFunc(Operands(u, lookup+"*"), func(object lang.Site) bool { return Has(r, r.Eval(object).Type, s) }) {
			return u.Path
		}
	}
	return ""
}

// NoteOperand keeps an expression in the facts, under a note that [Operands] finds it by.
func NoteOperand(b *facts.Builder, note string, operand facts.ExprID) {
	noted := b.Operator(note, operand)
	b.Expect(noted, noted) // an operator that nothing refers to is dropped
}

// Operands returns what u gave [NoteOperand] with a note.
func Operands(u *lang.Unit, note string) (operands []lang.Site) {
	number := slices.Index(u.Names, note)
	for id := 1; id < len(u.Exprs) && number > 0; id++ {
		if e := &u.Exprs[id]; e.Op == facts.OpOperator && int(e.Name) == number {
			operands = append(operands, u.Site(e.X))
		}
	}
	return operands
}

// Has reports whether s is a member of a value, class or module of type t, or of a subclass.
func Has(r lang.Resolver, t *lang.Type, s lang.Symbol) bool {
	return slices.ContainsFunc(t.Arms(), func(arm *lang.Type) bool {
		if arm == nil || arm.Is(lang.Outside) {
			return false
		}
		if slices.Contains(r.Member(lang.Site{Unit: s.Unit}, arm, s.Name(), s.Decl().Space).Symbols, s) {
			return true
		}
		return s.IsMember() && arm.Is(lang.Named) && !arm.Symbol.Unit.Prelude &&
			slices.ContainsFunc(r.Ancestors(r.OwnerOf(s)), func(base *lang.Type) bool { return base.Is(lang.Named) && base.Symbol == arm.Symbol })
	})
}

// Near returns the file of s, and those that may hold the name of anything around it.
func Near(r lang.Resolver, s lang.Symbol) []*lang.Unit {
	units := []*lang.Unit{s.Unit}
	for around := s.Parent(); around.Exists(); around = around.Parent() {
		if around.Name() == "" || around.Listed() == nil || around.Kind().IsCallable() {
			continue
		}
		units = lang.AppendNew(units, Noting(r, around.Name())...)
	}
	return units
}
