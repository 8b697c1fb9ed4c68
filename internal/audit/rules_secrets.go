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
		Reason: "A password of four or more characters is written in the source, be it only as a default, or in a URL. In a file of settings it must have eight, with a digit.",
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
		if name != "" && !repeated().Match(at.Bytes()) && !isEquality(p.function(at.Start())) && !isQueryCondition(v, at) {
			p.report(at, "%s is compared in a way that leaks it through timing", clip(name, 60)).about(name)
		}
	}
	for _, n := range v.All(code.Binary) {
		if left, operator, right := code.Operation(n); slices.Contains([]string{"==", "!=", "===", "!=="}, operator) {
			compare(n, left, right)
		}
	}
	for _, c := range v.Calls {
		if v.Is("equals", c) && len(c.Args) == 1 {
			compare(c.Node, c.Receiver, c.Arg(0))
		} else if v.Is("equals", c) {
			compare(c.Node, c.Arg(0), c.Arg(1))
		}
	}
}

// discriminator matches the name of what tells kinds apart, so that a "SigningKey" beside it is one of those kinds.
var discriminator = lazy.Regexp(`(?:^|_)(?:type|kind|mode|usage)$`)

// checkedSecret returns the name of own if it is a secret and other could be a guess at it.
func checkedSecret(p *pass, own, other syntax.Node) string {
	v := p.view()
	name := v.NameOf(own)
	if role := v.Role(v.Bare(own)); !other.Exists() || role == code.String || role == code.Word || !isSecretName(name) && !vagueName().MatchString(snakeCase(name)) {
		return ""
	}
	if code.Own(v.Meaning(own)).Kind() == facts.Variant || discriminator().MatchString(snakeCase(v.NameOf(other))) {
		return ""
	}
	text, isLiteral := v.Literal(other)
	value := v.Value(other)
	_, fromRequest := requested(v, value)
	isSignature := !strings.HasSuffix(snakeCase(name), "token") && bytes.Contains(bytes.ToLower(p.document.Text), []byte("hmac"))
	isGuess := !value.Constant() || isLiteral && len(text) >= 4 && !secretWord().MatchString(text) || isSecretName(v.NameOf(other))
	isChecked := expectation().MatchString(snakeCase(name)+" "+snakeCase(v.NameOf(other))) && !parsing().Match(p.document.Text)
	if isGuess && (isSecretName(name) || fromRequest || isSignature || isChecked) {
		return name
	}
	return ""
}

var (
	repeated = lazy.Regexp(`(?i)confirm|repeat|again|password_?2|new_?password`)
	// expectation matches a name that is one side of a check.
	expectation = lazy.Regexp(`\b(?:expected|stored|valid|correct|provided|supplied)(?:_(?:token|signature|sig|mac|hmac))?\b`)
	// These tell a file in which a token is a word of some text from one in which it is a credential.
	parsing        = lazy.Regexp(`(?i)lexer|tokeni[sz]|checksum|(?:class|struct|type|impl)\s+\w*(?:parser|scanner)`)
	authenticating = lazy.Regexp(`(?i)jwt|\bauth|bearer|log_?in\b|password`)
)

// isQueryCondition reports whether a comparison only describes a query, which a database runs.
func isQueryCondition(v *code.File, comparison syntax.Node) bool {
	c := v.CallAt(v.Around(comparison, code.Invocation))
	return c != nil && v.Is("query_condition", c) && slices.ContainsFunc(c.Args, func(arg syntax.Node) bool { return v.Bare(arg) == comparison })
}

func isEquality(function *facts.Symbol) bool {
	return function != nil && slices.ContainsFunc(wordsOf(function.Name), func(word string) bool { return word == "eq" || strings.HasPrefix(word, "equal") })
}

func findLoggedSecrets(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		if !v.Is("log", c) {
			continue
		}
		var shown []string
		for _, arg := range c.Args {
			for _, n := range slices.Concat(v.Shown(arg), v.Value(arg).Holes) {
				shown = append(shown, v.NameOf(n))
			}
		}
		if v.Has("formats_capture") {
			for _, match := range capturedName().FindAllStringSubmatch(c.Arg(0).Text(), -1) {
				shown = append(shown, match[1])
			}
		}
		if at := slices.IndexFunc(shown, p.namesCredential); at >= 0 {
			name := clip(shown[at], 60)
			p.report(c.At, "%s is written to the log", name).about(name)
		}
	}
}

var capturedName = lazy.Regexp(`\{(\w+)[:}]`)

func (s *source) namesCredential(name string) bool {
	return isSecretName(name) || name == "token" && authenticating().Match(s.document.Text) && !parsing().Match(s.document.Text)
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
