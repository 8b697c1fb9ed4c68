package nominal

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// Search finds what a name means among levels of candidates, such as the members
// of a receiver and then the extensions of each scope. The first level in which
// one applies decides; where that is not known, those of several levels are in doubt.
type Search struct {
	system *System
	call   lang.Site

	found []lang.Meaning
	// rejected are the functions that take the arguments by number, but not by type.
	rejected []lang.Meaning
	// outside is what the name means if a library declares it.
	outside *lang.Meaning
	// isRival reports that a library's declaration would win over the next candidates.
	isRival                bool
	settled, doubt, isOpen bool
}

// Search starts one for the callee of call. Where the name is not called, call is unknown.
func (s *System) Search(call lang.Site) *Search { return &Search{system: s, call: call} }

// Settled reports that a candidate certainly applies, so that no further level matters.
func (q *Search) Settled() bool { return q.settled }

// HasCandidates reports that one has been found which may apply.
func (q *Search) HasCandidates() bool { return len(q.found) > 0 }

// Offer adds a level: a meaning for each function or other declaration in it.
func (q *Search) Offer(level ...lang.Meaning) {
	if q.settled {
		return
	}
	var fits []fit
	meanings := map[*lang.Type]lang.Meaning{}
	for _, m := range level {
		if !IsFunction(m) {
			continue
		}
		if f := q.system.fitOf(q.call, m.Type); f.verdict != lang.No {
			fits, meanings[m.Type] = append(fits, f), m
		} else if len(f.args) > 1 || len(f.args) == 1 && (m.Type.Receiver == nil || !ReceiverOf(m.Type.Symbol).Exists()) {
			q.rejected = append(q.rejected, m)
		}
	}
	applies := slices.ContainsFunc(fits, func(f fit) bool { return f.verdict == lang.Yes })
	if q.call.ID != 0 {
		fits = q.system.best(fits)
	}
	for _, f := range fits {
		q.add(meanings[f.fn], f.verdict)
	}
	q.settled = applies
	if i := slices.IndexFunc(level, func(m lang.Meaning) bool { return !IsFunction(m) }); i >= 0 {
		q.Add(level[i], lang.Yes)
	}
}

// OfferExtensions adds a level of extension functions and properties, taken from a receiver.
func (q *Search) OfferExtensions(receiver *lang.Type, level ...lang.Meaning) {
	var functions []lang.Meaning
	var properties []fit
	meanings := map[*lang.Type]lang.Meaning{}
	for _, m := range level {
		if IsFunction(m) {
			functions = append(functions, Extending(m, receiver))
			continue
		}
		// A property is weighed as a function that takes only its receiver.
		getter := Extending(lang.Typed(&lang.Type{Form: lang.Func, Symbol: m.Symbols[0]}), receiver).Type
		if f := q.system.fitOf(lang.Site{}, getter); f.verdict != lang.No && len(f.args) > 0 {
			m.Type = q.system.Substitute(m.Type, q.system.Infer(f.args[0].wanted, receiver, nil))
			properties, meanings[getter] = append(properties, f), m
		}
	}
	if q.Offer(functions...); q.settled {
		return
	}
	for _, f := range q.system.best(properties) {
		q.add(meanings[f.fn], f.verdict)
		q.settled = q.settled || f.verdict == lang.Yes
	}
}

// TakesAnything reports whether an extension applies to every receiver.
func (s *System) TakesAnything(extension lang.Symbol) bool {
	return s.Receives(extension, nil, s.Denoted(extension.Unit.Site(ReceiverOf(extension).Decl().Type))) == lang.Yes
}

// IsFunction reports whether m is one function or constructor, as opposed to data that holds one.
func IsFunction(m lang.Meaning) bool {
	return m.Type.Is(lang.Func) && len(m.Symbols) > 0 && m.Symbols[0].Kind() != facts.Parameter && !m.Symbols[0].Kind().IsData()
}

// Add adds one candidate, with the verdict on whether it applies.
func (q *Search) Add(m lang.Meaning, applies lang.Verdict) {
	if !q.settled && applies != lang.No {
		q.add(m, applies)
		q.settled = applies == lang.Yes
	}
}

func (q *Search) add(m lang.Meaning, applies lang.Verdict) {
	q.doubt = q.doubt || q.isRival || q.outside != nil && applies != lang.Yes
	q.isOpen = q.isOpen || m.IsUnknown()
	if !slices.ContainsFunc(q.found, func(other lang.Meaning) bool { return slices.Equal(other.Symbols, m.Symbols) }) {
		q.found = append(q.found, m)
	}
}

// Beside notes what else the current level may hold, as [Members.Missing] gives it.
// A library's declaration puts in doubt the candidates that are not proven to apply.
func (q *Search) Beside(missing lang.Meaning) {
	switch {
	case q.settled || missing.IsAbsent():
	case missing.IsUnknown():
		q.isOpen = true
	default:
		q.doubt = q.doubt || len(q.found) > 0
		if q.outside == nil || missing.Type == nil {
			q.outside = &missing
		}
	}
}

// Rival says whether a library's declaration, noted by [Search.Beside], also puts in
// doubt the coming candidates that are proven to apply.
func (q *Search) Rival(is bool) { q.isRival = is && q.outside != nil }

// Meaning returns the result, which is [lang.Absent] if nothing was found or noted.
func (q *Search) Meaning() lang.Meaning {
	found, doubt := q.found, q.doubt || q.isOpen
	if len(found) == 0 && q.outside == nil {
		found, doubt = q.rejected, true // a conversion that is not known may be at work
	}
	switch {
	case len(found) > 0:
	case q.isOpen:
		return lang.Meaning{}
	case q.outside != nil:
		return *q.outside
	default:
		return lang.Absent
	}
	m := lang.Merge(found...)
	if doubt {
		m = m.Doubted()
	}
	isSame := func(other lang.Meaning) bool {
		return len(other.Symbols) > 0 && len(m.Symbols) > 0 && slices.Contains(q.system.Same(m.Symbols[0]), other.Symbols[0])
	}
	m.Sure = m.Sure && (len(found) == 1 || len(Keep(found, isSame)) == len(found))
	m.Open = m.Open || q.isOpen
	return m
}

// Extending returns the meaning m of an extension function, taken from a receiver,
// which may be unknown.
func Extending(m lang.Meaning, receiver *lang.Type) lang.Meaning {
	if m.Type.Is(lang.Func) {
		fn := *m.Type
		if fn.Receiver = receiver; receiver == nil {
			fn.Receiver = lang.BuiltinType(Intersection, nil)
		}
		m.Type = &fn
	}
	return m
}

// Construct returns those of the constructors of t that a call may run, for
// [lang.Rules.Constructors].
func (s *System) Construct(call lang.Site, t *lang.Type, constructors []lang.Symbol) lang.Meaning {
	var level []lang.Meaning
	for _, constructor := range constructors {
		level = append(level, s.Access(t, &lang.Type{Form: lang.Named, Symbol: constructor.Parent(), Args: t.Args, Env: t.Env}, constructor))
	}
	q := s.Search(call)
	if q.Offer(level...); len(q.found) == 0 && len(q.rejected) == 0 {
		return lang.Absent
	}
	if len(q.found) == 0 {
		return lang.Merge(q.rejected...)
	}
	return lang.Merge(q.found...)
}
