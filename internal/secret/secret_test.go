package secret

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

// filler makes the random part of a credential, so that none stands in this file.
func filler(n int) string { return strings.Repeat("A1B2C3D4", n/8+1)[:n] }

func TestMasksEachKind(t *testing.T) {
	covered := map[string]bool{}
	for _, c := range []struct{ before, secret, after, kind string }{
		{`id = "`, "AKIA" + filler(16), `"`, "aws-access-key"},
		{`aws_secret_access_key = `, filler(40), "\n", "aws-secret-key"},
		{`"line\n`, "ghp_" + filler(36), `"`, "github-token"},
		{"", "github_pat_" + filler(82), "", "github-token"},
		{"", "glpat-" + filler(20), "", "gitlab-token"},
		{"", "xoxb-12345-" + filler(24), "", "slack-token"},
		{"https://hooks.slack.com/services/T01/B01/", filler(24), "", "slack-webhook"},
		{"KEY_", "sk_live_" + filler(24), "", "stripe-key"},
		{"", "sk-ant-api03-" + filler(40), "", "anthropic-key"},
		{"", "sk-" + filler(48), "", "openai-key"},
		{"?key=", "AIza" + filler(35), "&", "google-api-key"},
		{"", "GOCSPX-" + filler(28), "", "google-oauth-secret"},
		{"_authToken=", "npm_" + filler(36), "", "npm-token"},
		{"", "pypi-AgE" + filler(60), "", "pypi-token"},
		{"", "hf_" + filler(34), "", "huggingface-token"},
		{"", "SG." + filler(22) + "." + filler(43), "", "sendgrid-key"},
		{"AccountKey=", filler(86) + "==", ";", "azure-storage-key"},
		{"Bearer ", "eyJ" + filler(20) + ".eyJ" + filler(20) + "." + filler(43), "", "jwt"},
		{`"-----BEGIN PRIVATE KEY-----\n`, filler(64) + `\n` + filler(64) + `\nAb==`, `\n-----END PRIVATE KEY-----"`, "private-key"},
		{"assert '", "ghp_" + filler(8) + "..." + filler(13), "' == 'x'", "shortened-token"},
		{"'", "sk-ant-[60 chars]" + filler(9), "' != 'x'", "shortened-token"},
		{"postgres://app:", "hunter22", "@db/app", "url-password"},
	} {
		covered[c.kind] = true
		want := c.before + "«masked:" + c.kind + "»" + c.after
		if got, masked := MaskString(c.before + c.secret + c.after); got != want || !masked {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, p := range patterns {
		if !covered[p.kind] {
			t.Errorf("no example of %s", p.kind)
		}
	}
}

func TestLeavesLookAlikes(t *testing.T) {
	for _, text := range []string{
		"task-" + filler(40), "ASIA_PACIFIC", "npm_config_registry", "sk-spinner-double-bounce-animation-delay",
		"https://user:password@host/", "https://host:8080/a@b", "postgres://app:${PASSWORD}@db", `"%s://%s:%s@%s"`,
		`header := "-----BEGIN RSA PRIVATE KEY-----"` + "\nreturn parse(header)", "-----BEGIN CERTIFICATE-----\n" + filler(64),
		"aws_secret_access_key = settings.secret", "", "sk", "ghp_abc...xyz", "npm_config...something",
	} {
		if got, masked := MaskString(text); masked {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestKeyKeepsLineNumbers(t *testing.T) {
	key := []byte("-----BEGIN RSA PRIVATE KEY-----\r\nProc-Type: 4,ENCRYPTED\r\n\r\n" + strings.Repeat(filler(64)+"\r\n", 3) + "Ab==\r\n-----END RSA PRIVATE KEY-----\r\n")
	want := "-----BEGIN RSA PRIVATE KEY-----\r\nProc-Type: 4,ENCRYPTED\r\n\r\n«masked:private-key»\r\n\r\n\r\n\r\n-----END RSA PRIVATE KEY-----\r\n"
	if got, _ := Mask(key); string(got) != want || CountMasks(got) != 1 {
		t.Errorf("got %q", got)
	}
	second := bytes.Index(key, []byte(filler(64))) + 66
	if got, masked := MaskRange(key, second, second+66); string(got) != "«masked:private-key»\r\n" || !masked {
		t.Errorf("a line from the middle shows as %q", got)
	}
}

func TestSensitiveFile(t *testing.T) {
	for _, name := range []string{".env", "a/.ENV", ".env.local", ".env-prod", "prod.env", "tls/server.key", "cert.PEM", ".ssh/id_rsa", ".netrc"} {
		if !SensitiveFile(name) {
			t.Errorf("%s is open", name)
		}
	}
	for _, name := range []string{".env.example", ".env.local.sample", "example.env", ".env.d.ts", "env.go", ".environment", "id_rsa.pub", "key.go", ".env/lib/a.py"} {
		if SensitiveFile(name) {
			t.Errorf("%s is blocked", name)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	source := bytes.Repeat([]byte("// See https://example.com/docs.\nfunc (c *Client) ask(task string) error { return c.send(ctx, task) }\n"), 10_000)
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		Find(source)
	}
}

func FuzzMask(f *testing.F) {
	f.Add("a ghp_" + strings.Repeat("aB3", 12) + "\n-----BEGIN RSA " + "PRIVATE KEY-----\n" + strings.Repeat("aB3+", 16) + "\n-----END RSA PRIVATE KEY-----\npostgres://u:" + "aB3dE6gH@h/")
	f.Fuzz(func(t *testing.T, text string) {
		masked, _ := MaskString(text)
		if strings.Count(masked, "\n") != strings.Count(text, "\n") || utf8.ValidString(text) && !utf8.ValidString(masked) {
			t.Errorf("its lines moved, or a character was split: %q", masked)
		}
	})
}
