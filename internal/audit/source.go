package audit

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/resolve"
	"tenon/internal/secret"
	"tenon/internal/syntax"
	"tenon/internal/target"
	"tenon/internal/text"
)

// source is one file while rules look at it.
type source struct {
	ctx      context.Context
	run      *run
	file     *index.File
	document *text.Document
	// These are nil for a file that was not parsed, and dialect for a language without a table too.
	program *resolve.Program
	unit    *lang.Unit
	dialect *code.Dialect

	parsed    *code.File
	selectors []string
	secrets   []secret.Match
	literals  []namedLiteral
	findings  []*Finding
	err       error
}

func (r *run) open(ctx context.Context, f *index.File, program *resolve.Program, u *lang.Unit) (*source, error) {
	document, err := r.snapshot.Document(f)
	s := &source{ctx: ctx, run: r, file: f, document: document, program: program, unit: u}
	if u != nil {
		s.dialect = code.DialectOf(f.Language)
	}
	return s, err
}

// view parses the file on first use. If that fails the view is empty, and close reports why.
func (s *source) view() *code.File {
	if s.parsed == nil {
		tree, err := s.run.snapshot.Tree(s.ctx, s.file)
		if s.fail(err) {
			s.parsed = &code.File{Dialect: s.dialect, Unit: s.unit}
		} else {
			s.parsed = code.New(s.program, s.unit, tree)
		}
	}
	return s.parsed
}

// fail keeps the first error for close, and reports whether err is one.
func (s *source) fail(err error) bool {
	s.err = cmp.Or(s.err, err)
	return err != nil
}

// close hands the findings to the run.
func (s *source) close() error {
	for _, f := range s.findings {
		f.Suppression = s.suppression(f)
	}
	forTests := len(s.findings) > 0 && s.isTestModule()
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	for _, f := range s.findings {
		if f.rule.InTests || s.file.Role == index.Test || !forTests && !s.isTestCode(f.offset) {
			s.run.findings = append(s.run.findings, *f)
		}
	}
	if s.parsed != nil {
		s.fail(s.parsed.Err)
	}
	return s.err
}

// isMinified reports whether the source is code in very long lines that was not asked about by name.
func (s *source) isMinified() bool {
	return s.dialect != nil && !s.run.names(s.file) && len(s.document.Text) > max(8<<10, 300*s.document.LineCount())
}

// assetFolder matches the folders from which a site serves scripts as they are.
var assetFolder = lazy.Regexp(`(?:^|/)(?:_?static|assets|public|www|libs|javascripts|js)/`)

// isCopiedLibrary reports whether the source is, by its first lines, another project's, and was not asked about by name.
func (s *source) isCopiedLibrary() bool {
	top := s.document.Text[:min(len(s.document.Text), 1500)]
	isCopy := s.dialect.Matches("disowned", top) ||
		s.dialect.Matches("library_banner", top) && path.Ext(s.file.Path) == ".js" && (assetFolder().MatchString(s.file.Path) || !s.standsUnder("package.json"))
	return isCopy && !s.run.names(s.file)
}

// standsUnder reports whether a file of that name is beside the source or above it.
func (s *source) standsUnder(name string) bool {
	for folder := s.file.Path; folder != "."; {
		if folder = path.Dir(folder); s.run.snapshot.File(path.Join(folder, name)) != nil {
			return true
		}
	}
	return false
}

// isTestModule reports whether a module above the source declares it, or a module around it, for tests alone.
func (s *source) isTestModule() bool {
	if !s.dialect.Has("test_module") {
		return false
	}
	for module := strings.TrimSuffix(s.file.Path, path.Ext(s.file.Path)); path.Dir(module) != "."; module = path.Dir(module) {
		for _, ending := range s.dialect.Words["module_files"] {
			parent := s.run.snapshot.File(path.Dir(module) + ending)
			if parent == nil {
				continue
			}
			content, err := s.run.snapshot.Document(parent)
			if !s.fail(err) && slices.ContainsFunc(s.dialect.Patterns["test_module"].FindAllSubmatch(content.Text, -1), func(match [][]byte) bool {
				return string(match[1]) == path.Base(module)
			}) {
				return true
			}
		}
	}
	return false
}

// isTestCode reports whether offset lies in a test that shares its file with other code.
func (s *source) isTestCode(offset uint32) bool {
	if s.dialect == nil {
		return false
	}
	for i := s.unit.Around(offset); i != facts.NoSymbol; i = s.unit.Symbols[i].Parent {
		if symbol := &s.unit.Symbols[i]; symbol.Flags.Has(facts.Test) || s.dialect.Matches("test_scope", s.header(symbol)) {
			return true
		}
	}
	return false
}

// header returns a symbol's doc comment, decorators and modifiers, and its name.
func (s *source) header(symbol *facts.Symbol) []byte {
	return s.document.Text[symbol.Range.Start:max(symbol.Range.Start, symbol.NameSpan.End)]
}

func (s *source) textOf(span facts.Span) []byte { return s.document.Text[span.Start:span.End] }

func (s *source) targetOf(symbol int) string {
	if s.selectors == nil {
		s.selectors = s.unit.Selectors()
	}
	return target.Symbol(s.file.Path, s.selectors[symbol])
}

// function returns the innermost listed function around offset, or nil.
func (s *source) function(offset uint32) *facts.Symbol {
	if i := s.unit.Around(offset); i != facts.NoSymbol && s.unit.Symbols[i].Kind.IsCallable() {
		return &s.unit.Symbols[i]
	}
	return nil
}

var quoted = lazy.Regexp("\"[^\"]*\"?|'[^']*'?|`[^`]*`?")

// pass is one rule at work on one file.
type pass struct {
	*source
	rule *Rule
}

// report adds a finding at a node. The rule may adjust the result.
func (p *pass) report(n syntax.Node, format string, args ...any) *Finding {
	return p.reportAt(n.Start(), format, args...)
}

// reportSymbol adds a finding about a symbol as a whole, which stays the same one while its code changes.
func (p *pass) reportSymbol(i int, format string, args ...any) *Finding {
	symbol := &p.unit.Symbols[i]
	f := p.reportAt(max(symbol.NameSpan.Start, symbol.Range.Start), format, args...)
	f.Target, f.owner, f.subject = p.targetOf(i), p.unit.Qualified(i), ""
	return f
}

func (p *pass) reportAt(offset uint32, format string, args ...any) *Finding {
	f := &Finding{Rule: p.rule.ID, Severity: p.rule.Severity, File: p.file.Path, Fix: p.rule.Fix, rule: p.rule, offset: offset}
	f.Message, _ = secret.MaskString(fmt.Sprintf(format, args...))
	f.Line, f.Col = p.document.Position(int(offset))
	f.Target = target.Lines(f.File, f.Line, f.Line)
	// From the finding on, so that what stands before it does not count; and without
	// strings, so that a fingerprint cannot be used to test guesses of a secret.
	rest := p.document.Text[offset:min(int(offset)+120, len(p.document.Text))]
	rest, _, _ = bytes.Cut(rest, []byte("\n"))
	f.subject = strings.Join(strings.Fields(quoted().ReplaceAllString(string(rest), `""`)), "")
	if p.unit != nil {
		if i := p.unit.Around(offset); i != facts.NoSymbol {
			f.Target, f.owner = p.targetOf(i), p.unit.Qualified(i)
		}
	}
	p.findings = append(p.findings, f)
	return f
}

// quote returns a short form of an expression for a message. It shows no string, which could be a secret.
func quote(n syntax.Node) string {
	written := strings.Join(strings.Fields(n.Text()), " ")
	if n.Previous().Is("$") {
		written = "$" + written
	}
	ends := "\"'`"
	if strings.HasPrefix(written, "$(") || strings.HasPrefix(written, "${") { // a shell's strings need no quotes
		ends += " :-="
	}
	if cut := strings.IndexAny(written, ends); cut >= 0 {
		written = written[:cut] + "…"
	}
	if written == "…" {
		return "a value"
	}
	return clip(written, 48)
}

func clip(s string, most int) string {
	if s, _ = secret.MaskString(s); len(s) <= most {
		return s
	}
	return strings.ToValidUTF8(s[:most], "") + "…"
}
