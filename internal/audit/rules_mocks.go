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
		Reason: "A mock's function wants more arguments than the real one takes or, where that is an error, cannot take those that it needs.",
		Fix:    "Give it the real function's parameters.",
	},
	{
		ID: "mock-result", Checks: in(Mocks), Severity: Medium, InTests: true, needs: []string{"mock_result"}, whole: eachMock(checkMockResult),
		Reason: "A mock returns a string, number or truth value where the real function declares another of those.",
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
				if m := p.mockAt(c); m.home != nil && (r.inScope(p.file) || r.inScope(m.home)) {
					check(p, m)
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
		p.report(m.call.At, "%s is mocked, and %s has nothing of that name", clip(m.name, 60), m.home.Path)
	}
}

// setting returns what a mock is given under one of a list of names, as a keyword or through a chained call.
func (m mock) setting(v *code.File, list string) syntax.Node {
	for _, name := range v.Words[list] {
		if value := v.Option(m.call, name); value.Exists() {
			return value
		}
	}
	if next := v.Chained(m.call); next != nil && v.Lists(list, next.Name) {
		return next.Arg(0)
	}
	return syntax.Node{}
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
	v := p.view()
	written := cmp.Or(m.setting(v, "mock_replacement"), m.given)
	standIn := p.functionAt(written)
	origin := v.Origin(written)
	takesNothing := v.Has("exact_arity") && v.Role(origin) == code.Function && !v.Operand(origin, 0).Exists()
	if !m.real.Kind().IsCallable() || !standIn.Exists() && !takesNothing || len(m.real.Decl().Marks) > 0 || len(m.real.Redeclarations()) > 1 {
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
	result := v.Bare(m.setting(v, "mock_result"))
	if !m.real.Kind().IsCallable() || literalTypes[v.Role(result)] == "" || len(m.real.Redeclarations()) > 1 || m.real.Listed() == nil {
		return
	}
	signature := m.real.Listed().Signature
	declared := strings.Trim(signature[strings.LastIndexByte(signature, ')')+1:], " :->{=")
	for role, types := range literalTypes {
		if role != v.Role(result) && v.Lists(types, declared) {
			p.report(result, "the mock of %s returns a %s, and the real one in %s returns %s", m.name, v.Role(result), m.home.Path, declared)
		}
	}
}
