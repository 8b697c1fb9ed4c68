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

// suppression looks for a marker on a finding's line or alone on the one above, and then at the policy.
func (s *source) suppression(f *Finding) *Suppression {
	for line := f.Line; line >= max(f.Line-1, 1); line-- {
		text := s.document.LineText(line)
		for _, at := range ignoreMarker().FindAllSubmatchIndex(text, -1) {
			marker := ignoreMarker().FindSubmatch(text[at[0]:])
			ids := strings.Fields(strings.ReplaceAll(string(marker[2]), ",", " "))
			standsAlone := len(bytes.Trim(text[:at[0]], " \t/#*{<!-;")) == 0
			if (line == f.Line || standsAlone) && (len(ids) == 0 || slices.ContainsFunc(ids, f.rule.answersTo)) && s.isComment(s.document.LineStart(line)+at[0]) {
				return &Suppression{By: string(marker[1]), Reason: clip(strings.Trim(string(marker[3]), " \t\r:-*/}>"), 200), inSource: true}
			}
		}
	}
	policy, err := s.run.policies.of(f.File)
	if s.fail(err) {
		return nil
	}
	return policy.suppression(f)
}

// isComment reports whether offset lies in a comment. Without a dialect, anything may be one.
func (s *source) isComment(offset int) bool {
	return s.dialect == nil || slices.ContainsFunc(s.view().Comments, func(n syntax.Node) bool { return int(n.Start()) <= offset && offset < int(n.End()) })
}
