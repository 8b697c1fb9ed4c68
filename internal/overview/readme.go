package overview

import (
	"path"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lazy"
)

// readmeBoost is how much more a symbol weighs if a README shows it as code.
const readmeBoost = 4

// longestReadme is how much of a README is read: what is central comes early.
const longestReadme = 12 << 10

var (
	// readmeCode matches a fenced block, a quoted span, or a line of a block that is only indented.
	readmeCode = lazy.Regexp("(?ms:^ *```[^\n]*\n.*?^ *```)|`[^`\n]+`|(?m:^(?: {4}|\t)[^\n]+)")
	// notCode matches the strings and comments in such code.
	notCode  = lazy.Regexp(`"[^"\n]*"|'[^'\n]*'|(?m:(?:^|\s)(?://|# ).*)`)
	codeWord = lazy.Regexp(`[\pL_$][\pL\d_$]*`)
)

// readme holds the names that the root's README shows as code.
type readme map[string]bool

func readmeOf(s *index.Snapshot) readme {
	names := readme{}
	for _, f := range s.Files() {
		if !strings.EqualFold(strings.TrimSuffix(f.Path, path.Ext(f.Path)), "readme") || f.IsCode() {
			continue
		}
		doc, err := s.Document(f)
		if err != nil {
			continue // the ranks only lose a hint
		}
		for _, code := range readmeCode().FindAll(doc.Text[:min(len(doc.Text), longestReadme)], -1) {
			for _, word := range codeWord().FindAll(notCode().ReplaceAll(code, nil), -1) {
				names[string(word)] = true
			}
		}
	}
	return names
}

// appeal returns what the README makes of a symbol. A member's name says
// less, since many types share it.
func (names readme) appeal(s *facts.Symbol) float64 {
	switch {
	case !names[s.Name] || !s.Flags.Has(facts.Exported) || s.Flags.Has(facts.Local):
		return 1
	case s.Parent != facts.NoSymbol || s.Qualifier != "":
		return readmeBoost / 2
	}
	return readmeBoost
}
