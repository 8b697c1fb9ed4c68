package audit

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/index/scan"
	"tenon/internal/languages"
	"tenon/internal/lazy"
	"tenon/internal/secret"
	"tenon/internal/syntax"
	"tenon/internal/target"
)

const moveSecret = "Revoke it, and read the new one from the environment or a secret store."

var dotenvRule = &Rule{
	ID: "dotenv-secret", Checks: in(Security), Severity: Medium, whole: findUnignoredEnvironments,
	Reason: "An environment file is tracked or not ignored, so any secret in it gets committed. Its content is never read.",
	Fix:    "Ignore and untrack it, and commit a .env.example without values.",
}

var secretRules = []*Rule{
	{
		ID: "password-hardcode", Checks: in(Security), Severity: High, text: findPasswords, Fix: moveSecret,
		Reason: "A password of four or more characters is written in the source or in a URL.",
	},
	{
		ID: "api-key-hardcode", Checks: in(Security), Severity: High, text: findKeys, Fix: moveSecret,
		Reason: "A key or token is written in the source: one of a known form, or eight or more characters given to a name that says so.",
	},
	{
		ID: "jwt-hardcoded", Checks: in(Security), Severity: High, text: findTokenSecrets, Fix: moveSecret,
		Reason: "A JSON Web Token, or the key that signs one, is written in the source.",
	},
	dotenvRule,
	{
		ID: "insecure-compare", Checks: in(Security), Severity: Medium, needs: []string{"member"}, code: findSecretComparisons,
		Reason: "An ordinary comparison of a secret takes longer the more of it is right.",
		Fix:    "Use the library's constant-time comparison.",
	},
	{
		ID: "debug-log", Checks: in(Security), Severity: Low, needs: []string{"log"}, code: findLoggedSecrets,
		Reason: "A secret is printed or logged.",
		Fix:    "Leave it out of the message.",
	},
	{
		ID: "crypto-md5", Checks: in(Security), Severity: Low, needs: []string{"weak_hash", "named_hash"}, code: findWeakHashes,
		Reason: "MD5 and SHA-1 collisions can be made at will.",
		Fix:    "Use SHA-256, or for passwords Argon2, scrypt or bcrypt, unless a format demands this hash.",
	},
}

// These match the end of a name in snake case.
var (
	passwordName = lazy.Regexp(`(?:^|_)(?:password|passwd|passphrase|(?:db|admin|user|root)_(?:pass|pwd))$`)
	keyName      = lazy.Regexp(`(?:^|_)(?:secret|(?:api|secret|access|private|signing|encryption)_?key|(?:api|auth|access|refresh|bearer|session|csrf|bot|secret|admin)_?token)$`)
	vagueName    = lazy.Regexp(`(?:^|_)(?:token|signature|digest|mac|hmac)$`)
	// flagName matches a name that speaks of a secret without holding it.
	flagName = lazy.Regexp(`^(?:is|has|use|need|needs|show|hide|no|with|require|requires|invalid|missing|wrong|bad|empty|forgot|reset|change|enter|confirm|err|error|msg|label|env|header)_|(?:^|_)(?:public|hashed|masked|redacted)_`)
)

var (
	// standIn matches text that holds the place of a secret, or names where one is.
	standIn = lazy.Regexp(`(?i)\s|^[<{$%\[/.~-]|[{<]|xxx|\*\*\*|\.\.\.|your|example|placeholder|dummy|redacted|^(?:none|null|true|false|string|required|optional)$|^\w+://|\\`)
	// nameLike matches words without digits, as a field's or a variable's name is.
	nameLike    = lazy.Regexp(`^[A-Za-z_.:/@-]+$`)
	exampleHost = lazy.Regexp(`^@(?:(?:www\.)?example\.|host\b)`)
	// disclaimer matches a comment after a credential that says that it is none.
	disclaimer = lazy.Regexp(`(?i)(?://|#).*\b(?:not (?:a )?real|fake|dummy)\b`)
	secretWord = lazy.Regexp(`(?i)pass|pwd|secret|key|token|auth`)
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
			return isExample || disclaimer().Match(rest[:min(len(rest), 120)]) || m.Kind != "private-key" && standIn().Match(value)
		})
	}
	return s.secrets
}

// reportNamed reports the literals that are given to a name and that isSecret accepts.
func reportNamed(p *pass, isSecret func(name, value string) bool) {
	if p.dialect == nil {
		return
	}
	consider := func(name string, at uint32, value string, span facts.Span) {
		shaped := slices.ContainsFunc(p.shapedSecrets(), func(m secret.Match) bool { return span.Holds(uint32(m.Start)) })
		isName := nameLike().MatchString(value) && secretWord().MatchString(value) && isSpeltAsName(name, value)
		if snake := snakeCase(name); !shaped && !isName && !flagName().MatchString(snake) && !standIn().MatchString(value) && isSecret(snake, value) {
			p.reportAt(at, "%s is given a literal secret", clip(name, 60)).about(name)
		}
	}
	v := p.view()
	for _, a := range v.Assignments {
		if name := v.NameOf(a.Target); secretWord().MatchString(name) {
			if value, ok := v.Literal(a.Value); ok {
				consider(name, a.Target.Start(), value, facts.SpanOf(a.Value))
			}
		}
	}
	for _, s := range p.unit.Symbols { // macros, which are not in the tree
		if body := bytes.TrimSpace(p.textOf(s.Body)); s.Kind == facts.Macro && len(body) > 2 && body[0] == '"' && bytes.Count(body, []byte(`"`)) == 2 {
			consider(s.Name, s.NameSpan.Start, string(body[1:len(body)-1]), s.Body)
		}
	}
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
	reportNamed(p, func(name, value string) bool { return passwordName().MatchString(name) && len(value) >= 4 })
}

func findKeys(p *pass) {
	reportShaped(p, func(kind string) bool { return kind != "url-password" && kind != "jwt" })
	reportNamed(p, func(name, value string) bool {
		looksRandom := len(value) >= 16 && strings.ContainsAny(value, "0123456789") && strings.Count(value, "_") < 3
		return keyName().MatchString(name) && len(value) >= 8 || strings.HasSuffix(name, "token") && looksRandom
	})
}

func findTokenSecrets(p *pass) {
	reportShaped(p, func(kind string) bool { return kind == "jwt" })
	if p.dialect == nil {
		return
	}
	v := p.view()
	for _, c := range v.Calls {
		if at, ok := v.In("sign_token", c); ok {
			if key, known := v.Value(c.Arg(at)).Known(); known && key != "" && v.Role(c.Arg(at)) != code.Field {
				p.report(c.At, "%s is given a literal signing key", c.Name).about(c.Name)
			}
		}
	}
}

func findUnignoredEnvironments(_ context.Context, r *run, rule *Rule) error {
	for _, skip := range r.snapshot.Skipped() {
		name := strings.ToLower(path.Base(skip.Path))
		if skip.Reason != scan.Sensitive || !strings.HasPrefix(name, ".env") && path.Ext(name) != ".env" || name == ".envrc" ||
			languages.IsTest(nil, skip.Path) || !slices.ContainsFunc(r.Paths, func(root string) bool { return under(root, skip.Path) }) {
			continue
		}
		policy, err := r.policies.of(skip.Path)
		if err != nil {
			return err
		}
		f := Finding{Rule: rule.ID, Severity: rule.Severity, File: skip.Path, Line: 1, Col: 1, Target: target.Lines(skip.Path, 1, 1), Fix: rule.Fix, rule: rule,
			Message: "git does not ignore this environment file (its content was not read)"}
		f.Suppression = policy.suppression(&f)
		r.findings = append(r.findings, f)
	}
	return nil
}

func findSecretComparisons(p *pass) {
	v := p.view()
	compare := func(at, left, right syntax.Node) {
		name := cmp.Or(checkedSecret(p, left, right), checkedSecret(p, right, left))
		// Fields are compared to tell two values apart, and a repeated password guards nothing.
		if name != "" && !repeated().Match(at.Bytes()) && !isEquality(p.function(at.Start())) {
			p.report(at, "%s is compared in a way that leaks it through timing", clip(name, 60)).about(name)
		}
	}
	for _, n := range v.All(code.Binary) {
		if left, operator, right := code.Operation(n); slices.Contains([]string{"==", "!=", "===", "!=="}, operator) {
			compare(n, left, right)
		}
	}
	for _, c := range v.Calls {
		if v.Is("equals", c) && c.Receiver.Exists() {
			compare(c.Node, c.Receiver, c.Arg(0))
		} else if v.Is("equals", c) {
			compare(c.Node, c.Arg(0), c.Arg(1))
		}
	}
}

// checkedSecret returns the name of own if it is a secret and other could be a guess at it.
func checkedSecret(p *pass, own, other syntax.Node) string {
	v := p.view()
	name := v.NameOf(own)
	if role := v.Role(v.Bare(own)); !other.Exists() || role == code.String || role == code.Word || !isSecretName(name) && !vagueName().MatchString(snakeCase(name)) {
		return ""
	}
	text, isLiteral := v.Literal(other)
	value := v.Value(other)
	_, fromRequest := requested(v, value)
	isSignature := !strings.HasSuffix(snakeCase(name), "token") && bytes.Contains(bytes.ToLower(p.document.Text), []byte("hmac"))
	isGuess := !value.Constant() || isLiteral && len(text) >= 4 && !secretWord().MatchString(text) || isSecretName(v.NameOf(other))
	if isGuess && (isSecretName(name) || fromRequest || isSignature) {
		return name
	}
	return ""
}

var repeated = lazy.Regexp(`(?i)confirm|repeat|again|password_?2|new_?password`)

func isEquality(function *facts.Symbol) bool {
	return function != nil && slices.ContainsFunc(wordsOf(function.Name), func(word string) bool { return word == "eq" || strings.HasPrefix(word, "equal") })
}

func findLoggedSecrets(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		if !v.Is("log", c) {
			continue
		}
		var shown []syntax.Node
		for _, arg := range c.Args {
			if role := v.Role(v.Bare(arg)); role == code.Name || role == code.Member {
				shown = append(shown, arg)
			} else {
				shown = append(shown, v.Value(arg).Holes...)
			}
		}
		if at := slices.IndexFunc(shown, func(n syntax.Node) bool { return isSecretName(v.NameOf(n)) }); at >= 0 {
			name := clip(v.NameOf(shown[at]), 60)
			p.report(c.At, "%s is written to the log", name).about(name)
		}
	}
}

var weakHashName = lazy.Regexp(`(?i)^(?:md[245]|sha-?1)$`)

func findWeakHashes(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		switch {
		case v.Is("weak_hash", c) && !v.Option(c, "usedforsecurity").Exists():
			p.report(c.At, "%s uses a broken hash", cmp.Or(v.Path(c), c.Name))
		case v.Is("named_hash", c) && !v.Option(c, "usedforsecurity").Exists():
			if name := v.Value(c.Arg(0)).Text; weakHashName().MatchString(name) {
				p.report(c.At, "%s is a broken hash", name)
			}
		}
	}
}
