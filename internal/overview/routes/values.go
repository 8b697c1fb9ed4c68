package routes

import (
	"fmt"
	"slices"
	"strings"

	"tenon/internal/lang"
)

// spot identifies a declaration by its name, or a call or a function literal by its extent.
type spot struct {
	file       string
	start, end uint32
}

// exportOf stands for what a whole file offers: its default export, or its urlpatterns.
func exportOf(file string) spot { return spot{file, 1, 0} }

// value is the spots that an expression takes its value from.
type value []spot

// fact is what is known of a spot.
type fact struct {
	// from is what a variable, field or parameter is given, or what a call hands on.
	from value
	// call is set for a call that no framework explains.
	call *invocation
	// function is set for a function, and for a class with a constructor.
	function *function
	// made is set for a call that makes a router.
	made *made
	// foreign marks what comes from a library, and application what has the type of one.
	foreign, application bool
}

type invocation struct {
	callee   value
	args     []value
	keywords map[string]value
}

type function struct {
	parameters []parameter
	results    value
}

type parameter struct {
	spot
	name string
}

func (in *invocation) argument(i int, p parameter) value {
	if i < len(in.args) {
		return in.args[i]
	}
	return in.keywords[p.name]
}

// flow says where the values of a code base come from, without regard to order or conditions.
type flow map[spot]*fact

// at returns a spot's fact, to be added to.
func (f flow) at(s spot) *fact {
	if f[s] == nil {
		f[s] = &fact{}
	}
	return f[s]
}

func (f flow) merge(other flow) {
	for s, more := range other {
		known := f[s]
		if known == nil {
			f[s] = more
			continue
		}
		known.from = append(known.from, more.from...)
		known.foreign, known.application = known.foreign || more.foreign, known.application || more.application
		if more.function != nil {
			known.function = more.function
		}
	}
}

// passArguments gives each parameter what its function is called with.
func (f flow) passArguments(calls []*invocation) {
	for _, in := range calls {
		for _, callee := range f.trace(in.callee, false) {
			if known := f[callee.spot]; known != nil && known.function != nil {
				for i, p := range known.function.parameters {
					if given := in.argument(i, p); given != nil {
						f.at(p.spot).from = append(f.at(p.spot).from, given...)
					}
				}
			}
		}
	}
}

// origin is where a value starts. Two calls of one function make two values: via lists the
// calls that returned it, the outermost first.
type origin struct {
	spot
	via string
}

// mayBe reports whether two origins can be the same value.
func (o origin) mayBe(other origin) bool {
	return o.spot == other.spot && (strings.HasSuffix(o.via, other.via) || strings.HasSuffix(other.via, o.via))
}

func (f flow) madeAt(o origin) *made {
	if known := f[o.spot]; known != nil {
		return known.made
	}
	return nil
}

func (f flow) isRouter(o origin) bool { return f.madeAt(o) != nil }

// maxSteps bounds the tracing of one value.
const maxSteps = 2000

// trace returns the origins of a value: only its routers, if it has any. With unwrap, a call
// that returns none stands for those that it is given, as middleware does.
func (f flow) trace(v value, unwrap bool) []origin {
	return f.routersIfAny(f.origins(v, unwrap))
}

func (f flow) origins(v value, unwrap bool) []origin {
	return (&tracer{flow: f, unwrap: unwrap}).all(v, frame{})
}

func (f flow) routersIfAny(found []origin) []origin {
	if slices.ContainsFunc(found, f.isRouter) {
		return slices.DeleteFunc(found, func(o origin) bool { return !f.isRouter(o) })
	}
	return found
}

type tracer struct {
	flow
	unwrap bool
	open   []spot
	steps  int
}

// frame is a call whose result is being traced. The zero value is outside any.
type frame struct {
	via      string
	call     *invocation
	function *function
	outer    *frame
}

func (t *tracer) all(v value, in frame) (found []origin) {
	for _, s := range v {
		found = lang.AppendNew(found, t.one(s, in)...)
	}
	return found
}

func (t *tracer) one(s spot, in frame) []origin {
	if in.function != nil {
		if i := slices.IndexFunc(in.function.parameters, func(p parameter) bool { return p.spot == s }); i >= 0 {
			return t.all(in.call.argument(i, in.function.parameters[i]), *in.outer)
		}
	}
	known := t.flow[s]
	if t.steps++; t.steps > maxSteps || slices.Contains(t.open, s) {
		return nil
	}
	if known == nil {
		return []origin{{s, in.via}}
	}
	t.open = append(t.open, s)
	defer func() { t.open = t.open[:len(t.open)-1] }()
	found := t.all(known.from, in)
	if known.call != nil {
		found = t.results(s, known.call, in, found)
	}
	if len(found) == 0 {
		return []origin{{s, in.via}}
	}
	return found
}

// results adds what the call at s returns to what was found.
func (t *tracer) results(s spot, call *invocation, in frame, found []origin) []origin {
	for _, callee := range t.all(call.callee, in) {
		if known := t.flow[callee.spot]; known != nil && known.function != nil {
			found = append(found, t.all(known.function.results, frame{in.via + fmt.Sprint(s), call, known.function, &in})...)
		}
	}
	if t.unwrap && !slices.ContainsFunc(found, t.isRouter) {
		if wrapped := t.all(slices.Concat(call.args...), in); slices.ContainsFunc(wrapped, t.isRouter) {
			return t.routersIfAny(wrapped)
		}
	}
	return found
}
