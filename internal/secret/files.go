package secret

import (
	"path"
	"slices"
	"strings"
)

var (
	credentialNames = []string{
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk",
		".netrc", "_netrc", ".pgpass", ".git-credentials", ".pypirc", ".htpasswd", ".envrc",
	}
	keyExtensions = []string{".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore"}
	// exampleWords mark an environment file that lists names for others to fill in.
	exampleWords = []string{"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"}
	// codeExtensions mark a program or page about the environment, as in ".env.d.ts".
	codeExtensions = []string{".ts", ".js", ".mjs", ".cjs", ".py", ".go", ".md"}
)

// SensitiveFile reports whether the file at a slash path exists to hold
// credentials: a key file, or an environment file that is not an example. It
// goes by the last element alone, in any letter case.
func SensitiveFile(file string) bool {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	if slices.Contains(credentialNames, name) || slices.Contains(keyExtensions, extension) {
		return true
	}
	suffix, dotEnv := strings.CutPrefix(name, ".env")
	isEnv := extension == ".env" || dotEnv && strings.ContainsAny(suffix[:min(1, len(suffix))], ".-_~")
	if !isEnv || slices.Contains(codeExtensions, extension) {
		return false
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	return !slices.ContainsFunc(words, func(word string) bool { return slices.Contains(exampleWords, word) })
}
