package secret

import (
	"bytes"
	"slices"

	"tenon/internal/lazy"
)

// maxLength bounds a secret with its prefix. An 8192-bit RSA key takes 6.5 KB.
const maxLength = 16 << 10

// pattern is a credential with a shape of its own. Guesses from a variable's
// name or a string's entropy do not belong here: a mask hides code from its reader.
type pattern struct {
	kind string
	// prefixes are literals of three or more bytes, one of which starts a match.
	prefixes []string
	// rest must follow the prefix. If it has a group, only that is the secret.
	rest string
	// worthTrying, if set, spares running rest after a common prefix.
	worthTrying func(rest []byte) bool
	// accept, if set, rules out look-alikes.
	accept func(secret []byte) bool
}

// tokens are the patterns of one long word, whose prefix tells enough even if its middle is missing.
var tokens = []pattern{
	{kind: "github-token", prefixes: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}, rest: `[A-Za-z0-9]{30,}`},
	{kind: "github-token", prefixes: []string{"github_pat_"}, rest: `\w{50,}`},
	{kind: "gitlab-token", prefixes: []string{"glpat-"}, rest: `[\w-]{20,}`},
	{kind: "slack-token", prefixes: []string{"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"}, rest: `\d[A-Za-z0-9-]{16,}`},
	{kind: "stripe-key", prefixes: []string{"sk_live_", "rk_live_", "sk_test_", "whsec_"}, rest: `[A-Za-z0-9]{20,}`},
	{kind: "anthropic-key", prefixes: []string{"sk-ant-"}, rest: `[\w-]{24,}`, accept: hasDigit},
	{kind: "openai-key", prefixes: []string{"sk-"}, rest: `(?:proj|svcacct|admin)-[\w-]{24,}|[A-Za-z0-9]{32,}`, accept: hasDigit},
	{kind: "google-api-key", prefixes: []string{"AIza"}, rest: `[\w-]{35}`},
	{kind: "google-oauth-secret", prefixes: []string{"GOCSPX-"}, rest: `[\w-]{28}`},
	{kind: "npm-token", prefixes: []string{"npm_"}, rest: `[A-Za-z0-9]{36}\b`},
	{kind: "pypi-token", prefixes: []string{"pypi-AgE"}, rest: `[\w-]{50,}`},
	{kind: "huggingface-token", prefixes: []string{"hf_"}, rest: `[A-Za-z0-9]{34}\b`},
}

var patterns = slices.Concat(tokens, []pattern{
	{kind: "aws-access-key", prefixes: []string{"AKIA", "ASIA"}, rest: `[0-9A-Z]{16}\b`},
	{
		kind:     "aws-secret-key",
		prefixes: []string{"aws_secret", "AWS_SECRET", "awsSecret", "secretAccessKey", "SecretAccessKey"},
		rest:     `\w{0,12}["']?[ \t]*(?::=|[:=])[ \t]*["']?([A-Za-z0-9/+]{40})(?:[^A-Za-z0-9/+]|$)`,
		accept:   hasDigit,
	},
	{kind: "slack-webhook", prefixes: []string{"hooks.slack.com/services/"}, rest: `T\w+/B\w+/(\w{20,})`},
	{kind: "sendgrid-key", prefixes: []string{"SG."}, rest: `[\w-]{22}\.[\w-]{43}`},
	{kind: "azure-storage-key", prefixes: []string{"AccountKey="}, rest: `([A-Za-z0-9+/]{86}==)`},
	{kind: "jwt", prefixes: []string{"eyJ"}, rest: `[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}`},
	{
		// Test runners such as pytest cut the middle out of a long value, and leave much of it.
		kind:     Shortened,
		prefixes: prefixesOf(tokens),
		rest:     `[\w-]{0,40}(?:\.\.\.|…|\[\d+ chars\])[\w-]{8,}`,
		accept:   func(token []byte) bool { return looksRandom().Match(token) },
	},
	{
		kind:     "private-key",
		prefixes: []string{"-----BEGIN "},
		// The body, also when it is quoted, joined or commented line by line.
		rest: `[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----` + keyGap + `(?:[A-Z][\w-]+: [^\n\\]*` + keyGap + `)*` +
			`([A-Za-z0-9+/]{16,}(?:` + keyGap + `[A-Za-z0-9+/=]{16,})*(?:` + keyGap + `[A-Za-z0-9+/=]+)?(?:\s+=[A-Za-z0-9+/]{4})?)` +
			`(?:` + keyGap + `-----END|$|[^A-Za-z0-9+/=])`,
	},
	{
		kind:        "url-password",
		prefixes:    []string{"://"},
		rest:        `[\w.%+-]*:([^\s:/@"'` + "`" + `<>{}$*\\\[\]()]{6,128})@[\w\[]`,
		worthTrying: func(rest []byte) bool { return bytes.IndexByte(rest[:min(len(rest), 200)], '@') >= 0 },
		accept:      func(password []byte) bool { return !placeholder().Match(password) },
	},
})

func prefixesOf(patterns []pattern) (all []string) {
	for _, p := range patterns {
		all = append(all, p.prefixes...)
	}
	return all
}

// Shortened is the kind of a token that lacks its middle, and so is of no use as it stands.
const Shortened = "shortened-token"

// looksRandom matches a last word with a digit or a capital beyond its start.
var looksRandom = lazy.Regexp(`[\w-][A-Z\d][\w-]*$`)

const keyGap = `(?:\\[rn]|[\s"',+#*\\]|//)*`

// placeholder matches what examples write in place of a password.
var placeholder = lazy.Regexp(`^(?:[a-z_-]+|[A-Z_-]+|Password|%\w|%\w+%)$`)

func hasDigit(b []byte) bool { return bytes.ContainsAny(b, "0123456789") }
