package audit

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

var mockRules = []*Rule{
	{
		ID: "mock-target", Checks: in(Mocks), Severity: High, InTests: true, needs: []string{"mock_member", "mock_expectation"}, whole: eachMock(checkMockTarget),
		Reason: "A mock replaces a member that the workspace's module or class does not have.",
		Fix:    "Mock the member by its present name.",
		Bounds: "In compiled languages the compiler checks a mock against what it replaces. So only members named by a string are looked at there: testify's in Go, and those of Spring's ReflectionTestUtils and PowerMock's Whitebox in Java.",
	},
	{
		ID: "mock-signature", Checks: in(Mocks), Severity: Medium, InTests: true, needs: []string{"mock_replacement"}, whole: eachMock(checkMockSignature),
		Reason: "A mock's function wants more arguments than the real one takes or, where that is an error, cannot take those that it needs; or a test expects a call that the real one would refuse.",
		Fix:    "Give it the real function's parameters.",
	},
	{
		ID: "mock-result", Checks: in(Mocks), Severity: Medium, InTests: true, needs: []string{"mock_result"}, whole: eachMock(checkMockResult),
		Reason: "A mock returns a string, number or truth value where the real function declares another of those, or a collection.",
		Fix:    "Return a value of the declared type.",
	},
}

// eachMock looks at the mocks in the scope, and at those anywhere of something in the scope.
func eachMock(check func(*pass, mock)) func(context.Context, *run, *Rule) error {
	return func(ctx context.Context, r *run, rule *Rule) error {
		files := slices.DeleteFunc(slices.Clone(r.snapshot.Files()), func(f *index.File) bool { return !r.inScope(f) && (f.Role != index.Test || isBorrowed(f)) })
		return r.eachCode(ctx, files, rule, func(p *pass) {
			if !slices.ContainsFunc(p.unit.Names, func(name string) bool { return p.dialect.Lists("mock_names", name) }) {
				return
			}
			for _, c := range p.view().Calls {
				for _, m := range append(p.factoryMocks(c), p.mockAt(c)) {
					if m.home != nil && (r.inScope(p.file) || r.inScope(m.home)) {
						check(p, m)
					}
				}
			}
		})
	}
}

func checkMockTarget(p *pass, m mock) {
	v := p.view()
	if m.recorder != "" && !m.real.Exists() {
		p.report(m.call.At, "%s is expected of %s, which has no such method", clip(m.name, 60), m.recorder)
	}
	if m.real.Exists() || !m.closed || v.Lists("builtin_names", m.name) || strings.HasPrefix(m.name, "__") || v.Option(m.call, "create").Exists() || v.Option(m.call, "raising").Exists() {
		return
	}
	content, err := p.run.snapshot.Document(m.home)
	if !p.fail(err) && m.home != p.file && !text.HasWord(content.Text, m.name) && !v.Matches("open_module", content.Text) {
		p.report(cmp.Or(m.key, m.call.At), "%s is mocked, and %s has nothing of that name", clip(m.name, 60), m.home.Path)
	}
}

// arity returns how many positional arguments a function needs and takes, besides its receiver.
func arity(function lang.Symbol) (least, most int) {
	for _, parameter := range function.Children(facts.Parameter) {
		switch {
		case parameter.Has(facts.Receiver | facts.ByName):
		case parameter.Has(facts.Variadic):
			most = math.MaxInt16
		case parameter.Has(facts.Optional):
			most++
		default:
			least, most = least+1, most+1
		}
	}
	return least, most
}

// functionAt returns the function that n names, or that n is if it has parameters.
func (s *source) functionAt(n syntax.Node) lang.Symbol {
	v := s.view()
	if own := code.Own(v.Meaning(n)); own.Kind() == facts.Function {
		return own
	}
	if n = v.Origin(n); v.Role(n) == code.Function {
		for id := range s.unit.Decls {
			if d := &s.unit.Decls[id]; d.Kind == facts.Parameter && facts.SpanOf(v.Operand(n, 0)).Holds(d.At) {
				return lang.Symbol{Unit: s.unit, ID: d.Parent}
			}
		}
	}
	return lang.Symbol{}
}

func checkMockSignature(p *pass, m mock) {
	if !m.real.Kind().IsCallable() || len(m.real.Decl().Marks) > 0 || len(m.real.Redeclarations()) > 1 {
		return
	}
	replacements := m.settings(p.view(), "mock_replacement")
	if len(replacements) == 0 {
		replacements = append(replacements, m.given)
	}
	for _, written := range replacements {
		checkStandIn(p, m, written)
	}
	for _, c := range m.callsOn(p.view(), "mock_assertion") {
		checkExpectedCall(p, m, c)
	}
}

// checkExpectedCall reports a test that expects a call which the real function would refuse.
func checkExpectedCall(p *pass, m mock, c *code.Call) {
	least, most := arity(m.real)
	if m.real.IsMember() {
		most++
	}
	given, positional := len(c.Args), 0
	for _, arg := range c.Args {
		if strings.HasPrefix(arg.Text(), "*") {
			return
		}
		if p.view().Role(arg) != code.Field {
			positional++
		}
	}
	if given < least || positional > most {
		p.report(c.At, "%s is expected to get %d arguments, and the real one in %s needs %d", m.name, given, m.home.Path, least)
	}
}

func checkStandIn(p *pass, m mock, written syntax.Node) {
	v := p.view()
	standIn := p.functionAt(written)
	origin := v.Origin(written)
	takesNothing := v.Has("exact_arity") && v.Role(origin) == code.Function && !v.Operand(origin, 0).Exists()
	if !standIn.Exists() && !takesNothing {
		return
	}
	least, most := arity(m.real)
	wants, takes := arity(standIn)
	slack := 0 // whether a stand-in gets the receiver depends on how it is installed
	if m.real.IsMember() && v.Has("exact_arity") {
		slack = 1
	}
	byName := slices.ContainsFunc(standIn.Children(facts.Parameter), func(s lang.Symbol) bool { return s.Has(facts.ByName) }) ||
		slices.ContainsFunc(m.real.Children(facts.Parameter), func(s lang.Symbol) bool { return s.Has(facts.ByName) })
	switch {
	case byName:
	case wants > most+slack:
		p.report(written, "the mock of %s wants %d arguments, and the real one in %s takes %d", m.name, wants, m.home.Path, most)
	case takes < least && v.Has("exact_arity"):
		p.report(written, "the mock of %s takes %d arguments, and the real one in %s needs %d", m.name, takes, m.home.Path, least)
	}
}

var literalTypes = map[code.Role]string{code.String: "string_types", code.Number: "number_types", code.Boolean: "boolean_types"}

func checkMockResult(p *pass, m mock) {
	v := p.view()
	if !m.real.Kind().IsCallable() || len(m.real.Redeclarations()) > 1 || m.real.Listed() == nil {
		return
	}
	signature := m.real.Listed().Signature
	declared := strings.Trim(signature[strings.LastIndexByte(signature, ')')+1:], " :->{=")
	compare := func(list, declared string) {
		for _, result := range m.settings(v, list) {
			given := v.Role(result) // a cast says that the author knows
			isOther := v.Matches("collection_type", []byte(declared))
			for role, types := range literalTypes {
				isOther = isOther || role != given && v.Lists(types, declared)
			}
			if isOther && literalTypes[given] != "" {
				p.report(result, "the mock of %s returns a %s, and the real one in %s returns %s", m.name, given, m.home.Path, declared)
			}
		}
	}
	compare("mock_result", declared)
	if _, promised, ok := strings.Cut(strings.TrimRight(declared, ">"), "Promise<"); ok {
		compare("mock_promise", promised)
	}
}
