package audit

import (
	"slices"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// The most that a function may have before it is reported.
const (
	mostLines      = 50
	mostCyclomatic = 20
	mostCognitive  = 30
	mostNesting    = 5
)

var reviewRules = []*Rule{
	{
		ID: "long-function", Checks: in(Review), Severity: Low, tableless: true, code: findLongFunctions,
		Reason: "A function has over 50 lines of code, not counting comments, blank lines, the rest of a long string or its named inner functions. Over 150 the finding is medium.",
		Fix:    "Move its steps into functions of their own.",
	},
	{
		ID: "complex-function", Checks: in(Review, Quality), Severity: Medium, tableless: true, supports: hasMetrics, code: findComplexFunctions,
		Reason: "A function's cognitive complexity is over 30, or its cyclomatic complexity is over 20 for more than one flat switch.",
		Fix:    "Return early, and move branches into functions or a table.",
	},
	{
		ID: "deep-nesting", Checks: in(Review), Severity: Low, tableless: true, supports: hasMetrics, code: findDeepNesting,
		Reason: "Branches and loops are nested more than five deep.",
		Fix:    "Return early, or move the inner levels into a function.",
	},
	{
		ID: "duplicate-code", Checks: in(Review), Severity: Low, tableless: true, whole: findDuplicates,
		Reason: "Ten or more substantial lines of a function, or the whole of one with six, stand elsewhere too, but for spacing and comments.",
		Fix:    "Share one copy.",
	},
	{
		ID: "missing-docs", Checks: in(Review), Severity: Low, code: findMissingDocs,
		Reason: "Fewer than half of a file's public functions and types are documented. Files with under three do not count, nor do members, except in Java.",
		Fix:    "Say what each is for, and what its callers must know.",
	},
}

func hasMetrics(l *lang.Language) bool { return len(l.Flow) > 0 }

func findLongFunctions(p *pass) {
	for i, s := range p.unit.Symbols {
		if first, last := p.document.Lines(int(s.Body.Start), int(s.Body.End)); !s.Kind.IsCallable() || s.Kind == facts.Macro || last-first < mostLines {
			continue
		}
		if lines := p.linesOfCode(i); lines > mostLines {
			if f := p.reportSymbol(i, "%s has %d lines of code", s.Name, lines); lines > 3*mostLines {
				f.Severity = Medium
			}
		}
	}
}

// linesOfCode counts the lines on which a token of a function's own body starts.
func (s *source) linesOfCode(function int) (lines int) {
	v, body, last := s.view(), s.unit.Symbols[function].Body, 0
	if v.Tree == nil {
		return 0
	}
	v.Tree.Root().Covering(body.Start, body.End).Walk(func(n syntax.Node) bool {
		if code.IsComment(n) {
			return false
		}
		if n.FirstChild().Exists() && v.Role(n) != code.String {
			return true
		}
		if line := s.document.Line(int(n.Start())); line != last && body.Holds(n.Start()) && s.unit.Around(n.Start()) == function {
			lines, last = lines+1, line
		}
		return false
	})
	return lines
}

func findComplexFunctions(p *pass) {
	for i, s := range p.unit.Symbols {
		if m := s.Metrics; m.Cognitive > mostCognitive || m.Cyclomatic > mostCyclomatic && m.Cognitive > mostCognitive/2 {
			p.reportSymbol(i, "%s has a cyclomatic complexity of %d and a cognitive one of %d", s.Name, m.Cyclomatic, m.Cognitive)
		}
	}
}

func findDeepNesting(p *pass) {
	for i, s := range p.unit.Symbols {
		if s.Metrics.Nesting > mostNesting {
			p.reportSymbol(i, "%s is nested %d deep", s.Name, s.Metrics.Nesting)
		}
	}
}

func findMissingDocs(p *pass) {
	var bare []string
	documented, first := map[string]bool{}, facts.NoSymbol
	isPublic := func(s *facts.Symbol) bool {
		isFree := s.Parent == facts.NoSymbol && s.Qualifier == "" && (s.Kind == facts.Function || s.Kind.IsType())
		isService := s.Kind == facts.Method && p.dialect.Matches("public_method", []byte(s.Signature)) && !p.dialect.Matches("self_explaining", p.header(s))
		return s.Flags.Has(facts.Exported) && (isFree || isService) && !p.isTestCode(s.NameSpan.Start)
	}
	for i := range p.unit.Symbols {
		if s := &p.unit.Symbols[i]; isPublic(s) && (s.Doc != "" || p.isDocumentedElsewhere(s)) {
			documented[s.Name] = true
		}
	}
	for i := range p.unit.Symbols {
		if s := &p.unit.Symbols[i]; isPublic(s) && !documented[s.Name] && !slices.Contains(bare, s.Name) {
			if bare = append(bare, s.Name); first == facts.NoSymbol {
				first = i
			}
		}
	}
	if total := len(bare) + len(documented); total >= 3 && 2*len(documented) < total {
		p.reportSymbol(first, "%d of this file's %d public functions and types have no documentation: %s", len(bare), total, some(bare)).owner = ""
	}
}

// isDocumentedElsewhere reports whether a prototype or the like carries the symbol's documentation.
func (s *source) isDocumentedElsewhere(symbol *facts.Symbol) bool {
	same, err := s.program.Same(lang.Symbol{Unit: s.unit, ID: symbol.Decl})
	return !s.fail(err) && slices.ContainsFunc(same, func(other lang.Symbol) bool { return other.Listed() != nil && other.Listed().Doc != "" })
}
