package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/text"
)

const maxSettingsFile = 4 << 20

// SettingsFiles returns the files, existing or not, whose change may change Excludes or IgnoresCase.
func (r *Repo) SettingsFiles() []string {
	return slices.Concat(r.excludeFiles(), userConfigFiles(), []string{filepath.Join(r.CommonDir, "config")})
}

// Excludes returns the ignore rules that apply to the whole working tree beneath its .gitignore
// files: the user's, then the repository's info/exclude.
func (r *Repo) Excludes() []byte {
	var rules []byte
	for _, file := range r.excludeFiles() {
		if data, err := readRegular(file, maxSettingsFile); err == nil {
			rules = append(append(rules, text.Decode(data).Text...), '\n')
		}
	}
	return rules
}

// IgnoresCase reports whether git matches ignore rules without regard to case here.
func (r *Repo) IgnoresCase() bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(r.setting("core", "ignorecase")))
}

// excludeFiles honours core.excludesFile only from the user: a repository may not name a file outside itself.
func (r *Repo) excludeFiles() []string {
	home, _ := os.UserHomeDir() // Without a home the files are simply not found.
	user := filepath.Join(userConfigDir(), "git", "ignore")
	for _, file := range userConfigFiles() {
		if value := readSetting(file, "core", "excludesfile"); strings.HasPrefix(value, "~/") {
			user = filepath.Join(home, value[2:])
		} else if value != "" {
			user = relativeTo(r.Top, value)
		}
	}
	return []string{user, filepath.Join(r.CommonDir, "info", "exclude")}
}

func userConfigDir() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
}

func userConfigFiles() []string {
	if file := os.Getenv("GIT_CONFIG_GLOBAL"); file != "" {
		return []string{file}
	}
	home, _ := os.UserHomeDir()
	return []string{filepath.Join(userConfigDir(), "git", "config"), filepath.Join(home, ".gitconfig")}
}

func (r *Repo) setting(section, key string) string {
	return readSetting(filepath.Join(r.CommonDir, "config"), section, key)
}

// readSetting returns the last value of a key in a section without a subsection. It does not follow includes.
func readSetting(file, section, key string) string {
	data, err := readRegular(file, maxSettingsFile)
	if err != nil {
		return ""
	}
	inside, found := false, ""
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			inside = strings.EqualFold(strings.TrimSpace(header), section)
		}
		if name, value, assigned := strings.Cut(line, "="); inside && strings.EqualFold(strings.TrimSpace(name), key) {
			if found = unquote(value); !assigned {
				found = "true"
			}
		}
	}
	return found
}

func unquote(value string) string {
	var plain strings.Builder
	quoted := false
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(value):
			i++
			plain.WriteByte(value[i])
		case (c == '#' || c == ';') && !quoted:
			i = len(value)
		default:
			plain.WriteByte(c)
		}
	}
	return strings.TrimSpace(plain.String())
}
