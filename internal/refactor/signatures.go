package refactor

import (
	"context"
	"slices"
	"strings"

	"tenon/internal/edit"
	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/target"
)

// takesOldCalls reports whether a new signature is that of old with only parameters
// added at the end, which a call may leave out.
func (r *reviewer) takesOldCalls(ctx context.Context, old lang.Symbol, change edit.SymbolChange) bool {
	now, err := target.Subject(ctx, r.after, change.Target)
	if err != nil {
		return false // so the calls are listed
	}
	had, has := old.Children(facts.Parameter), now.Children(facts.Parameter)
	if len(has) <= len(had) || !slices.EqualFunc(had, has[:len(had)], func(a, b lang.Symbol) bool { return a.Name() == b.Name() }) {
		return false
	}
	isRequired := func(p lang.Symbol) bool { return !p.Has(facts.Optional | facts.Variadic) }
	return !slices.ContainsFunc(has[len(had):], isRequired) && growsLastInList(change.Was, change.Signature)
}

// growsLastInList reports whether now is was with whole items put before a closing parenthesis.
func growsLastInList(was, now string) bool {
	for i := range len(was) {
		if was[i] != ')' || len(now) <= len(was) || !strings.HasPrefix(now, was[:i]) || !strings.HasSuffix(now, was[i:]) {
			continue
		}
		if now[i] == ',' || strings.HasSuffix(was[:i], "(") {
			return true
		}
	}
	return false
}
