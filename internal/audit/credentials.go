package audit

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/lazy"
	"tenon/internal/secret"
)

// These match the end of a name in snake case.
var (
	passwordName = lazy.Regexp(`(?:^|_)(?:password|passwd|passphrase|(?:db|admin|user|root)_(?:pass|pwd))(?:_(?:prod|production|staging|dev))?$`)
	// Only a value that looks the part makes these secrets.
	shortPasswordName = lazy.Regexp(`(?:^|_)(?:pass|pwd|pw)$`)
	anyKeyName        = lazy.Regexp(`_key$`)
	openKeyName       = lazy.Regexp(`(?:^|_)(?:pub|public|publishable|site|search|anon|client|cache|storage|idempotency|project)_`)
	keyName           = lazy.Regexp(`(?:^|_)(?:secret|(?:api|secret|access|private|signing|encryption|jwt|hmac|aes|master)_?key|(?:api|auth|access|refresh|bearer|session|csrf|bot|secret|admin)_?token)$`)
	vagueName         = lazy.Regexp(`(?:^|_)(?:token|sig|signature|digest|mac|hmac)$`)
	// flagName matches a name that speaks of a secret without holding it.
	flagName = lazy.Regexp(`^(?:is|has|use|need|needs|show|hide|no|with|require|requires|invalid|missing|wrong|bad|empty|forgot|reset|change|enter|confirm|err|error|msg|label|env|header)_|(?:^|_)(?:public|hashed|masked|redacted)_`)
)

var (
	// standIn matches text that holds the place of a secret, or names where one is.
	standIn = lazy.Regexp(`(?i)\s|^[<{%\[/.~-]|^\$(?:\W|\d|[a-z_.]+$|(?-i:[A-Z_][A-Z0-9_]*)\b|\w+\$)|\{[\w.:$-]*\}|\{\{|\$\{|<[\w./-]*>|xxx|\*\*\*|\.\.\.|your|example|placeholder|dummy|redacted|^(?:none|null|true|false|string|required|optional)$|^\w+://|\\`)
	// nameLike matches words without digits, as a field's or a variable's name is.
	nameLike    = lazy.Regexp(`^[A-Za-z_.:/@-]+$`)
	exampleHost = lazy.Regexp(`^@(?:(?:www\.)?example\.|host\b)`)
	// disclaimer matches a comment after a credential that says that it is none.
	disclaimer = lazy.Regexp(`(?i)(?://|#).*\b(?:not (?:a )?real|fake|dummy)\b`)
	secretWord = lazy.Regexp(`(?i)pass|pw|secret|key|token|auth`)
)

func isSecretName(name string) bool {
	name = snakeCase(name)
	return (passwordName().MatchString(name) || keyName().MatchString(name)) && !flagName().MatchString(name)
}

// reportShaped reports the credentials that have a form of their own, of the kinds that pick accepts.
func reportShaped(p *pass, pick func(kind string) bool) {
	for _, match := range p.shapedSecrets() {
		if pick(match.Kind) {
			p.reportAt(uint32(match.Start), "a credential of the kind %s is written here", match.Kind).about(match.Kind)
		}
	}
}

func (s *source) shapedSecrets() []secret.Match {
	if s.secrets == nil {
		s.secrets = slices.DeleteFunc(append([]secret.Match{}, secret.Find(s.document.Text)...), func(m secret.Match) bool {
			value, after := s.document.Text[m.Start:m.End], s.document.Text[m.End:min(m.End+40, len(s.document.Text))]
			isExample := m.Kind == "url-password" && (exampleHost().Match(after) || !bytes.ContainsAny(bytes.ReplaceAll(value, []byte("%20"), nil), "0123456789") && secretWord().Match(value))
			rest, _, _ := bytes.Cut(s.document.Text[m.End:], []byte("\n"))
			return isExample || m.Kind == secret.Shortened || disclaimer().Match(rest[:min(len(rest), 120)]) || m.Kind != "private-key" && standIn().Match(value) && !s.usesAsKey(m)
		})
	}
	return s.secrets
}

var keyAssignment = lazy.Regexp(`(?i)(?:key|id)["']?\s*(?::?=|:)\s*["']\z`)

// usesAsKey reports whether code gives a name a key that has the full form of a real one, though it spells EXAMPLE.
func (s *source) usesAsKey(m secret.Match) bool {
	return s.dialect != nil && bytes.Contains(s.document.Text[m.Start:m.End], []byte("EXAMPLE")) &&
		keyAssignment().Match(s.document.Text[max(m.Start-40, 0):m.Start]) && slices.ContainsFunc(s.view().Assignments, func(a code.Assignment) bool {
		return int(a.Value.Start())+1 == m.Start
	})
}

// literalSecrets returns the literals that are given to a name, have no form of their own, and that isSecret accepts.
func (s *source) literalSecrets(isSecret func(name, value string) bool) []namedLiteral {
	if s.literals == nil {
		s.literals = append([]namedLiteral{}, s.namedLiterals()...)
	}
	return slices.DeleteFunc(slices.Clone(s.literals), func(l namedLiteral) bool {
		shaped := slices.ContainsFunc(s.shapedSecrets(), func(m secret.Match) bool { return l.span.Holds(uint32(m.Start)) })
		isName := nameLike().MatchString(l.value) && secretWord().MatchString(l.value) && isSpeltAsName(l.name, l.value)
		snake := snakeCase(l.name)
		return shaped || isName || flagName().MatchString(snake) || standIn().MatchString(l.value) || !isSecret(snake, l.value)
	})
}

func reportNamed(p *pass, isSecret func(name, value string) bool) {
	for _, l := range p.literalSecrets(isSecret) {
		p.reportAt(l.at, "%s is given a literal secret", clip(l.name, 60)).about(l.name)
	}
}

var longWord = lazy.Regexp(`[^\s"'=:,;()]{6,}`)

// withoutSecrets masks, in the words of a comment, the file's own secrets and what the comment may give as one.
func (s *source) withoutSecrets(note string) string {
	const mask = "«masked:secret»"
	if note, _ = secret.MaskString(note); note == "" || !secretWord().Match(s.document.Text) {
		return note
	}
	for _, l := range s.literalSecrets(func(name, value string) bool { return isPassword(name, value) || isKey(name, value) }) {
		note = strings.ReplaceAll(note, l.value, mask)
	}
	if at := credentialWord().FindStringIndex(note); at != nil {
		note = note[:at[1]] + longWord().ReplaceAllStringFunc(note[at[1]:], func(word string) string {
			if alternations(word) == 0 || strings.Contains(word, "/") {
				return word
			}
			return mask
		})
	}
	return note
}

var credentialWord = lazy.Regexp(`(?i)passw(?:or)?d|secret|(?:api|access|private).?key|\btoken\b`)

// alternations counts the places where a letter and a digit meet, which are many in random text and few in names.
func alternations(value string) (count int) {
	isDigit, isLetter := func(c byte) bool { return c-'0' < 10 }, func(c byte) bool { return c|0x20-'a' < 26 }
	for i := 1; i < len(value); i++ {
		if isDigit(value[i-1]) && isLetter(value[i]) || isLetter(value[i-1]) && isDigit(value[i]) {
			count++
		}
	}
	return count
}

// isSpeltAsName reports whether value repeats the last word of name, as in PASSWORD = "db.password",
// rather than merely holding it, as in "supersecret".
func isSpeltAsName(name, value string) bool {
	own, words := wordsOf(name), wordsOf(value)
	return strings.ToUpper(value) == value || strings.HasSuffix(strings.Join(own, ""), strings.Join(words, "")) ||
		len(own) > 0 && slices.Contains(words, own[len(own)-1]) && !slices.Contains(words, "my") && !slices.Contains(words, "super")
}

func findPasswords(p *pass) {
	reportShaped(p, func(kind string) bool { return kind == "url-password" })
	reportNamed(p, isPassword)
}

func isPassword(name, value string) bool {
	return passwordName().MatchString(name) && len(value) >= 4 || shortPasswordName().MatchString(name) && len(value) >= 6 && alternations(value) > 0
}

func findKeys(p *pass) {
	reportShaped(p, func(kind string) bool { return kind != "url-password" && kind != "jwt" })
	reportNamed(p, isKey)
}

func isKey(name, value string) bool {
	looksRandom := len(value) >= 16 && strings.ContainsAny(value, "0123456789") && strings.Count(value, "_") < 3 || len(value) >= 12 && alternations(value) > 0 && !strings.ContainsAny(value, "_.")
	return keyName().MatchString(name) && len(value) >= 8 || (strings.HasSuffix(name, "token") || name == "authorization") && looksRandom ||
		anyKeyName().MatchString(name) && !openKeyName().MatchString(name) && len(value) >= 20 && alternations(value) >= 5
}

func findTokenSecrets(p *pass) {
	reportShaped(p, func(kind string) bool { return kind == "jwt" })
	if p.dialect == nil {
		return
	}
	v := p.view()
	for _, c := range v.Calls {
		if at, ok := v.In("sign_token", c); ok {
			given := c.Arg(at)
			if v.Role(given) == code.Field {
				given = v.Option(c, "key")
			}
			if key, known := v.Value(given).Known(); known && key != "" {
				p.report(c.At, "%s is given a literal signing key", c.Name).about(c.Name)
			}
		}
	}
}
