package audit

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// namedLiteral is a string in the source, and the name that says what it is for.
type namedLiteral struct {
	name, value string
	at          uint32
	span        facts.Span
}

var authorization = lazy.Regexp(`^(?:Bearer|Basic|[Tt]oken) `)

// namedLiterals returns those whose names speak of a secret.
func (s *source) namedLiterals() (found []namedLiteral) {
	if s.dialect == nil {
		return s.settings()
	}
	v := s.view()
	add := func(name string, at, value syntax.Node) {
		if literal, ok := v.Literal(defaultOf(v, value)); ok {
			if strings.EqualFold(name, "authorization") {
				literal = authorization().ReplaceAllString(literal, "")
			}
			found = append(found, namedLiteral{name, literal, at.Start(), facts.SpanOf(value)})
		}
	}
	for _, a := range v.Assignments {
		if name := v.NameOf(a.Target); secretWord().MatchString(name) {
			add(name, a.Target, a.Value)
			if pattern := v.Patterns["default_value"]; pattern != nil && pattern.Match(a.Value.Bytes()) {
				found = append(found, namedLiteral{name, pattern.FindStringSubmatch(a.Value.Text())[1], a.Target.Start(), facts.SpanOf(a.Value)})
			}
		}
	}
	for _, c := range v.Calls {
		if at, ok := v.In("takes_password", c); ok {
			add("password", c.At, c.Arg(at))
		} else if name, sets := strings.CutPrefix(c.Name, "set"); sets && len(c.Args) == 1 && isSecretName(name) {
			add(strings.TrimPrefix(name, "_"), c.At, c.Arg(0))
		}
	}
	for _, macro := range s.unit.Symbols { // these are not in the tree
		if body := bytes.TrimSpace(s.textOf(macro.Body)); macro.Kind == facts.Macro && len(body) > 2 && body[0] == '"' && bytes.Count(body, []byte(`"`)) == 2 {
			found = append(found, namedLiteral{macro.Name, string(body[1 : len(body)-1]), macro.NameSpan.Start, macro.Body})
		}
	}
	return found
}

// defaultOf returns what n falls back to where a setting is missing, or else n.
func defaultOf(v *code.File, n syntax.Node) syntax.Node {
	if _, operator, right := code.Operation(v.Bare(n)); v.Role(v.Bare(n)) == code.Binary && slices.Contains([]string{"||", "??", "or"}, operator) {
		return right
	}
	if c := v.CallAt(n); c != nil && v.Is("getenv", c) && len(c.Args) == 2 {
		return c.Args[1]
	}
	return n
}

var (
	settingsFile = lazy.Regexp(`\.(?:ya?ml|json|toml|ini|cfg|conf|properties)$|(?:^|/)Dockerfile$`)
	// specimenFile matches where a value only shows its form, or serves a test.
	specimenFile = lazy.Regexp(`(?i)example|sample|template|openapi|swagger|locale|i18n|(?:^|/)(?:docs?|\.github|\.circleci)/|\.gitlab-ci|lock|(?:^|/)(?:package\.json|composer\.json|Cargo\.toml)$`)
	// resourceName matches words and a version, as the name of a stored secret is.
	resourceName = lazy.Regexp(`^[a-z]+(?:[-_.][a-z]+)+[-_.]?v?\d\d?$`)
	setting      = lazy.Regexp(`([\w.-]+)["']?[ \t]*[:=][ \t]*["']?([^\s"',]{8,})["']?[ \t]*(?:[,}#\r]|$)`)
)

// settings returns the entries of a configuration file that have a letter and a digit. Most others are labels or names.
func (s *source) settings() (found []namedLiteral) {
	if !settingsFile().MatchString(s.file.Path) || specimenFile().MatchString(s.file.Path) {
		return nil
	}
	for number := 1; number <= s.document.LineCount(); number++ {
		line, start := s.document.LineText(number), uint32(s.document.LineStart(number))
		if len(line) > 400 || bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) || !secretWord().Match(line) {
			continue
		}
		for _, at := range setting().FindAllSubmatchIndex(line, -1) {
			if value := string(line[at[4]:at[5]]); alternations(value) > 0 && !resourceName().MatchString(value) && !strings.ContainsAny(value[:1], "!&*") {
				found = append(found, namedLiteral{string(line[at[2]:at[3]]), value, start + uint32(at[2]), facts.Span{Start: start + uint32(at[4]), End: start + uint32(at[5])}})
			}
		}
	}
	return found
}
