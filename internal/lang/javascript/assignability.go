package javascript

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// isLiteral reports whether t has just one value.
func isLiteral(t *lang.Type) bool {
	return t.Is(lang.Builtin) && strings.ContainsAny(t.Name[:min(1, len(t.Name))], "'#?") || t.Is(lang.Named) && t.Symbol.Kind() == facts.Variant
}

// primitiveOf returns the name of the primitive type that t is or is part of, or "".
func primitiveOf(t *lang.Type) string {
	switch {
	case !t.Is(lang.Builtin):
		return ""
	case t.Name == stringType, t.Name == keysOf, strings.HasPrefix(t.Name, stringLiteral):
		return stringType
	case t.Name == numberType, strings.HasPrefix(t.Name, numberLiteral):
		return numberType
	case t.Name == booleanType, t.Name == predicate, t.Name == thisIs, t.Name == trueLiteral, t.Name == falseLiteral:
		return booleanType
	case t.Name == symbolType:
		return t.Name
	}
	return ""
}

// maxNesting is how far into two types a comparison looks.
const maxNesting = 3

type comparison struct{ given, wanted *lang.Type }

// fits says whether a given can be passed as a wanted.
func (r *rules) fits(given, wanted *lang.Type) lang.Verdict {
	isCostly := func(t *lang.Type) bool { return t.Is(lang.Named) || t.Is(lang.Union) || t.IsBuiltin(intersection) }
	if !isCostly(given) || !isCostly(wanted) {
		return r.compare(given, wanted, maxNesting)
	}
	// The memo keeps meanings: a type for yes, Nothing for no, and unknown for maybe.
	outcomes := []*lang.Type{lang.No: lang.NothingType, lang.Maybe: nil, lang.Yes: anything}
	m := r.Memo(comparison{given, wanted}, func() lang.Meaning { return lang.Typed(outcomes[r.compare(given, wanted, maxNesting)]) })
	return lang.Verdict(slices.Index(outcomes, m.Type))
}

func (r *rules) compare(given, wanted *lang.Type, depth int) lang.Verdict {
	if wanted == anything || wanted.IsParameter() && len(wanted.Symbol.Decl().Bases) == 0 || given != nil && given.Equal(wanted) {
		return lang.Yes
	}
	if depth == 0 {
		return lang.Maybe
	}
	given, wanted = r.reduced(given), r.reduced(wanted)
	switch {
	case given == nil || wanted == nil || given == anything || given.Is(lang.Nothing):
		return lang.Maybe
	case given.Is(lang.Union), wanted.Is(lang.Union), wanted.IsBuiltin(intersection):
		return r.compareArms(given, wanted, depth)
	case wanted.IsParameter(), given.IsParameter():
		return r.compareBounds(given, wanted, depth)
	case wanted.Is(lang.Nothing):
		return min(lang.Maybe, lang.VerdictOf(given.IsBuiltin(intersection) || given.IsBuiltin(keysOf) || isGeneric(given) || given.Is(lang.Outside)))
	case isGeneric(given) && !given.IsBuiltin(intersection) && !given.IsBuiltin(lang.Tuple), wanted.IsBuiltin(indexed), wanted.Symbol.Has(conditional):
		return lang.Maybe
	}
	return r.compareSingle(given, wanted, depth)
}

// compareArms compares where given is a union, or wanted a union or an intersection.
func (r *rules) compareArms(given, wanted *lang.Type, depth int) lang.Verdict {
	verdict := lang.Yes
	switch {
	case given.Is(lang.Union):
		for i := 0; i < len(given.Args) && verdict != lang.No; i++ {
			verdict = min(verdict, r.compare(given.Args[i], wanted, depth))
		}
	case wanted.Is(lang.Union):
		verdict = lang.No
		for i := 0; i < len(wanted.Args) && verdict != lang.Yes; i++ {
			verdict = max(verdict, r.compare(given, wanted.Args[i], depth))
		}
	default:
		for i := len(wanted.Args) - 1; i >= 0 && verdict != lang.No; i-- { // what is shared usually comes first
			verdict = min(verdict, r.compare(given, wanted.Args[i], depth))
		}
	}
	return verdict
}

// compareBounds compares where either type is a parameter, for which its bound stands.
func (r *rules) compareBounds(given, wanted *lang.Type, depth int) lang.Verdict {
	if wanted.IsParameter() {
		if bounds := r.Bases(wanted); len(bounds) > 0 {
			return r.compare(given, bounds[0], depth-1)
		}
		return lang.Yes
	}
	if bounds := r.Bases(given); len(bounds) > 0 {
		return max(lang.Maybe, r.compare(bounds[0], wanted, depth-1))
	}
	return lang.Maybe
}

// compareSingle compares types that are no unions and rest on no type parameter.
func (r *rules) compareSingle(given, wanted *lang.Type, depth int) lang.Verdict {
	isEnum := func(t *lang.Type) bool { return t.Symbol.Kind() == facts.Enum || t.Symbol.Kind() == facts.Variant }
	switch primitive := primitiveOf(given); {
	case given.Is(lang.Outside) && wanted.Is(lang.Outside) && given.Name != "" && given.Name == wanted.Name:
		return lang.Yes
	case given.Is(lang.Outside), wanted.Is(lang.Outside):
		return lang.Maybe
	case isEnum(given) && isEnum(wanted):
		if wanted.Symbol == given.Symbol.Parent() {
			return lang.Yes
		}
		return min(lang.Maybe, lang.VerdictOf(given.Symbol == wanted.Symbol.Parent()))
	case isEnum(given) || isEnum(wanted):
		return min(lang.Maybe, lang.VerdictOf(primitive != "" || primitiveOf(wanted) != ""))
	case primitiveOf(wanted) != "":
		return r.comparePrimitive(given, wanted, depth)
	case wanted.IsBuiltin(objectType):
		return lang.VerdictOf(primitive == "")
	case wanted.IsBuiltin(functionType), wanted.Is(lang.Func), wanted.IsStandard("Function"):
		return r.compareFunction(given, wanted, depth)
	case wanted.IsBuiltin(lang.Tuple) && given.IsBuiltin(lang.Tuple):
		all := lang.VerdictOf(len(given.Args) <= len(wanted.Args))
		for i := range min(len(given.Args), len(wanted.Args)) {
			all = min(all, r.compare(given.Args[i], wanted.Args[i], depth-1))
		}
		return all
	case wanted.IsBuiltin(lang.Tuple):
		return min(lang.Maybe, lang.VerdictOf(given.IsStandard(arrayType)))
	case !wanted.Is(lang.Named):
		return lang.Maybe
	}
	return r.compareNamed(given, wanted, depth)
}

func (r *rules) comparePrimitive(given, wanted *lang.Type, depth int) lang.Verdict {
	switch {
	case given.IsBuiltin(intersection):
		best := lang.No
		for _, arm := range given.Args {
			best = max(best, r.compare(arm, wanted, depth))
		}
		return best
	case primitiveOf(given) != primitiveOf(wanted):
		return lang.No
	case wanted.IsBuiltin(keysOf) && isLiteral(given):
		if m := r.memberOf(lang.Site{}, wanted.Arg(0), given.Name[1:], facts.Values); m.IsAbsent() || m.Found() {
			return lang.VerdictOf(m.Found())
		}
		return lang.Maybe
	case wanted.IsBuiltin(predicate):
		return lang.VerdictOf(given.IsBuiltin(predicate))
	case isLiteral(wanted), wanted.IsBuiltin(keysOf):
		return min(lang.Maybe, lang.VerdictOf(!isLiteral(given)))
	}
	return lang.Yes
}

func (r *rules) compareFunction(given, wanted *lang.Type, depth int) lang.Verdict {
	if given.Is(lang.Static) {
		return lang.VerdictOf(!wanted.Is(lang.Func) || wanted.Symbol.Has(constructs))
	}
	fn := r.callable(given)
	switch {
	case given.IsBuiltin(functionType), given.IsStandard("Function"):
		return lang.Maybe
	case fn == nil:
		return min(lang.Maybe, lang.VerdictOf(r.Member(lang.Site{}, given, callSignature, facts.Values).IsUnknown()))
	case wanted.Is(lang.Func) && r.Result(wanted).IsBuiltin(predicate):
		// Only a declared result is looked at, since a body may need this very verdict.
		return lang.VerdictOf(fn.Is(lang.Func) && fn.Symbol.Decl().Type != 0 && r.compare(r.Result(fn), r.Result(wanted), depth) == lang.Yes)
	}
	return lang.Yes
}

func (r *rules) compareNamed(given, wanted *lang.Type, depth int) lang.Verdict {
	ancestors := r.Ancestors(given)
	if i := slices.IndexFunc(ancestors, func(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol == wanted.Symbol }); i >= 0 && !isComputed(wanted) {
		all := lang.Yes
		for j, arg := range wanted.Args {
			if !ancestors[i].Arg(j).Is(lang.Nothing) {
				all = min(all, r.compare(ancestors[i].Arg(j), arg, depth-1))
			}
		}
		if len(wanted.Env) == 0 {
			return all
		}
	}
	isOpen := slices.ContainsFunc(ancestors, func(t *lang.Type) bool { return t == nil || t.Is(lang.Outside) })
	if wanted.Symbol.Unit.Prelude && !isComputed(wanted) {
		return min(lang.Maybe, lang.VerdictOf(isOpen || wanted.Symbol.Kind() != facts.Class && isOurs(given) && !given.Is(lang.Func) && !given.Symbol.Has(objectLiteral)))
	}
	return r.compareMembers(given, wanted, depth)
}

// compareMembers compares by structure.
func (r *rules) compareMembers(given, wanted *lang.Type, depth int) lang.Verdict {
	members, complete := r.memberNames(wanted)
	all := max(lang.Maybe, lang.VerdictOf(complete))
	if primitiveOf(given) != "" && (len(members) > 0 || isComputed(wanted)) {
		return lang.No
	}
	for _, member := range r.telling(members) {
		if member.Name() == callSignature || member.Name() == constructSignature {
			all = min(all, r.compareFunction(given, lang.BuiltinType(functionType), depth))
		} else {
			all = min(all, r.compareMember(given, wanted, member, depth))
		}
		if all == lang.No {
			break
		}
	}
	return all
}

// isTag reports whether a member holds one of some literals.
func (r *rules) isTag(member lang.Symbol) bool {
	return member.Kind() == facts.Field && !slices.ContainsFunc(r.reduced(r.Mean(member).Type).Arms(), func(t *lang.Type) bool { return !isLiteral(t) && !t.IsParameter() })
}

// telling returns the members that tell a type from others: its tags, and then the
// first few that it requires, among which are its own rather than its bases'.
func (r *rules) telling(members []lang.Symbol) []lang.Symbol {
	const maxRequired = 12
	var tags, required []lang.Symbol
	for _, member := range members {
		if r.isTag(member) {
			tags = append(tags, member)
		} else if !member.Has(facts.Optional) && len(required) < maxRequired {
			required = append(required, member)
		}
	}
	return append(tags, required...)
}

// compareMember checks that given has a member that wanted needs. Only the types
// of tags are compared.
func (r *rules) compareMember(given, wanted *lang.Type, member lang.Symbol, depth int) lang.Verdict {
	m := r.memberOf(lang.Site{}, given, member.Name(), facts.Values)
	switch {
	case m.IsAbsent() || isRuledOut(m) && (primitiveOf(given) != "" || given.Symbol.Exists() && given.Symbol.Unit.Prelude || given.IsBuiltin(lang.Tuple)):
		return lang.VerdictOf(member.Has(facts.Optional))
	case !m.Found():
		return lang.Maybe
	case r.isTag(member):
		if tags := r.reduced(r.memberType(wanted, member.Name())); isLiteral(tags.Arms()[0]) {
			return r.compare(m.Type, tags, depth)
		}
	}
	return lang.Yes
}
