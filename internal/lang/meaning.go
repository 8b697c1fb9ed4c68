package lang

import (
	"cmp"
	"slices"
)

// Meaning is what an expression stands for. It is one of:
//
//   - bound: Sure, with Symbols;
//   - in doubt: not Sure, and Symbols are the only candidates;
//   - open: not Sure, and Symbols are some candidates; see Open;
//   - ruled out: Sure, with no Symbols, as for something outside the workspace;
//   - unknown: the zero Meaning, so that any namesake may be meant.
type Meaning struct {
	// Symbols are the declarations that a name binds to, through any imports.
	// There are several for overloads, alternatives and a union's members.
	Symbols []Symbol
	Type    *Type
	Sure    bool
	// Open reports that namesakes other than Symbols may be meant too.
	Open bool
	// Via is the import through which a bare name was found, if any.
	Via Symbol

	absent bool
}

// Absent is the meaning of a name that is certainly not where it was sought.
var Absent = Meaning{Sure: true, absent: true}

// Typed returns the meaning of something that binds to no declaration of the
// workspace, and has the given type, which may be unknown.
func Typed(t *Type) Meaning { return Meaning{Type: t, Sure: true} }

// OutsideMember returns the meaning of a member that something outside the
// workspace declares. Its type is from outside too, unless the receiver holds
// types of the workspace, which it may hand back.
func OutsideMember(receiver *Type, name string) Meaning {
	switch {
	case !receiver.IsForeign():
		return Typed(nil)
	case receiver.Name == "" || name == "":
		return Typed(OutsideType(""))
	}
	return Typed(OutsideType(receiver.Name + "." + name))
}

// IsAbsent reports whether m is [Absent].
func (m Meaning) IsAbsent() bool { return m.absent }

// Found reports whether a look-up gave a declaration or a module.
func (m Meaning) Found() bool { return len(m.Symbols) > 0 || m.Type.Is(Module) }

// IsUnknown reports whether any declaration of the name may be meant.
func (m Meaning) IsUnknown() bool { return !m.Sure && (m.Open || len(m.Symbols) == 0) }

// Doubted returns m with its symbols, and what is reached through them, in doubt.
func (m Meaning) Doubted() Meaning {
	return Meaning{Symbols: m.Symbols, Type: UnionType(m.Type, nil), Open: m.IsUnknown(), Via: m.Via}
}

// Merge returns the meaning of a name that has all the given ones at once:
// overloads if they are all functions, and else a union.
func Merge(meanings ...Meaning) Meaning {
	if len(meanings) == 1 {
		return meanings[0]
	}
	merged := Join(meanings...)
	var overloads []*Type
	for _, arm := range merged.Type.Arms() {
		switch {
		case arm.Is(Func):
			overloads = append(overloads, arm)
		case arm.Is(Overloads):
			overloads = append(overloads, arm.Args...)
		default:
			return merged
		}
	}
	if len(overloads) > 1 {
		merged.Type = &Type{Form: Overloads, Args: overloads}
	}
	return merged
}

// Join returns the meaning of a name that has one or another of the given ones,
// as the member of a union does. Absent ones are left out.
func Join(meanings ...Meaning) Meaning {
	joined := Meaning{Sure: true}
	var types []*Type
	for _, m := range meanings {
		if m.IsAbsent() {
			continue
		}
		for _, s := range m.Symbols {
			if !slices.Contains(joined.Symbols, s) {
				joined.Symbols = append(joined.Symbols, s)
			}
		}
		types = append(types, m.Type)
		joined.Via = cmp.Or(joined.Via, m.Via)
		joined.Sure = joined.Sure && m.Sure
		joined.Open = joined.Open || m.IsUnknown()
	}
	if len(types) == 0 {
		return Absent
	}
	joined.Type = UnionType(types...)
	return joined
}
