package audit

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// Suppression says why a finding does not count.
type Suppression struct {
	// By is the marker in the source, or the path of the file that lists it.
	By     string `json:"by"`
	Reason string `json:"reason,omitempty"`

	inSource bool
}

var ignoreMarker = lazy.Regexp(`\b((?:tenon|malong)-ignore)(?: ?\[([^\]]*)\]|$|[\s:*])(.*)`)

// preamble matches a line that belongs to the code below it: a comment, a decorator or an attribute.
var preamble = lazy.Regexp(`^\s*(?://|#|/\*|\*[\s/]|@\w)`)

// suppression looks for a marker on a finding's line or alone in the preamble above it, and then at the policy.
func (s *source) suppression(f *Finding) *Suppression {
	hasMarkers := bytes.Contains(s.document.Text[:min(int(f.offset), len(s.document.Text))], []byte("-ignore"))
	for line := f.Line; line >= 1 && (line >= f.Line-1 || hasMarkers && s.isPreamble(line+1)); line-- {
		text := s.document.LineText(line)
		for _, at := range ignoreMarker().FindAllSubmatchIndex(text, -1) {
			marker := ignoreMarker().FindSubmatch(text[at[0]:])
			ids := strings.Fields(strings.ReplaceAll(string(marker[2]), ",", " "))
			standsAlone := len(bytes.Trim(text[:at[0]], " \t/#*{<!-;")) == 0
			if (line == f.Line || standsAlone) && (len(ids) == 0 || slices.ContainsFunc(ids, f.rule.answersTo)) && s.isComment(s.document.LineStart(line)+at[0]) {
				return &Suppression{By: string(marker[1]), Reason: clip(s.withoutSecrets(strings.Trim(string(marker[3]), " \t\r:-*/}>")), 200), inSource: true}
			}
		}
	}
	policy, err := s.run.policies.of(f.File)
	if s.fail(err) {
		return nil
	}
	return policy.suppression(f)
}

func (s *source) isPreamble(line int) bool {
	text := s.document.LineText(line)
	at := preamble().FindIndex(text)
	return at != nil && s.dialect != nil && (bytes.Contains(text[:at[1]], []byte("@")) || bytes.HasPrefix(text[at[1]:], []byte("[")) || s.isComment(s.document.LineStart(line)+at[1]-1))
}

// isComment reports whether offset lies in a comment. Without a dialect, anything may be one.
func (s *source) isComment(offset int) bool {
	return s.dialect == nil || slices.ContainsFunc(s.view().Comments, func(n syntax.Node) bool { return int(n.Start()) <= offset && offset < int(n.End()) })
}
