package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func load(t *testing.T, content string) (Settings, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, ProjectFile), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(dir)
}

func TestProjectFileAsPeopleSaveIt(t *testing.T) {
	plain := "[index]\ninclude = ['démo\\x/']\nparse_limit_mb = 2\n[languages]\n'.inc' = 'c'\n"
	crlf := strings.ReplaceAll(plain, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(plain)
	for _, content := range []string{plain, crlf, "\uFEFF" + plain, little, big} {
		s, err := load(t, content)
		if err != nil || !slices.Equal(s.Index.Include, []string{"démo/x"}) || s.Languages[".inc"] != "c" || s.ParseLimit != 2<<20 {
			t.Errorf("%q: %+v, %v", content, s, err)
		}
	}
}

func TestBadProjectFileNamesItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"[index]\n\ninclude = [\n3]":      ".tenon.toml:4:",
		"[index]\nincludes = []":          `.tenon.toml:2: unknown setting "index.includes"`,
		"# x\n[index\n":                   ".tenon.toml:2:",
		"[index]\ninclude = ['../other']": ".tenon.toml:2: include",
		"[index]\ninclude = ['/etc']":     ".tenon.toml:2: include",
		"[index]\ninclude = 'gen'":        ".tenon.toml:2: this setting takes a list",
		"[index]\nparse_limit_mb = '2'":   ".tenon.toml:2: this setting takes a ",
		"mask = false":                    ".tenon.toml:1: unknown setting",
	} {
		s, err := load(t, content)
		if err == nil || !strings.HasPrefix(err.Error(), want) || s.ParseLimit != Default().ParseLimit || s.Index.Include != nil {
			t.Errorf("%q: %+v, %v; want %s", content, s, err, want)
		}
	}
}

func TestOnlyTheUserRaisesLimits(t *testing.T) {
	if s, _ := load(t, "[index]\nparse_limit_mb = 60"); s.ParseLimit != 8<<20 {
		t.Errorf("a project raised the limit to %d", s.ParseLimit)
	}
	t.Setenv("TENON_PARSE_LIMIT_MB", "16")
	t.Setenv("TENON_JOURNAL_HOURS", "48")
	t.Setenv("TENON_WATCH", "off")
	if s, err := Load(t.TempDir()); err != nil || s.ParseLimit != 16<<20 || s.JournalExpiry != 48*time.Hour || s.Watch {
		t.Errorf("%+v, %v", s, err)
	}
	t.Setenv("TENON_JOURNAL_HOURS", "-1")
	if s, err := Load(t.TempDir()); err == nil || s.JournalExpiry != Default().JournalExpiry {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestProjectFileIsNotReadThroughALink(t *testing.T) {
	dir := t.TempDir()
	if os.WriteFile(filepath.Join(dir, ".env"), []byte("hidden = 1"), 0o644) != nil || os.Symlink(".env", filepath.Join(dir, ProjectFile)) != nil {
		t.Skip("no links here")
	}
	if _, err := Load(dir); err == nil || strings.Contains(err.Error(), "hidden") {
		t.Errorf("got %v", err)
	}
}

// Stored data is found by these names, in every release.
func TestStateFoldersStayPut(t *testing.T) {
	if got := rootKey("/home/me/my app", false); got != "my_app-38d8f0bcc4daf36a" {
		t.Errorf("key = %s", got)
	}
	if rootKey("/Users/Me/Prøve", true) != rootKey("/users/me/PRØVE", true) || rootKey("/a/app", false) == rootKey("/b/app", false) {
		t.Error("keys must differ exactly when folders do")
	}
	state := t.TempDir()
	t.Setenv("TENON_STATE_DIR", state)
	dirs, err := UserDirs()
	if want := filepath.Join(state, "data", "roots", RootKey(state)); err != nil || dirs.RootData(state) != want || dirs.Cache != filepath.Join(state, "cache") {
		t.Errorf("%+v, %v", dirs, err)
	}
}

func FuzzProjectFile(f *testing.F) {
	f.Add("[index]\ninclude = ['a/../b', 'c\\d']\nparse_limit_mb = 2\n[languages]\n'.inc' = 'c'\n[[check]]\nkind = 'test'\ndir = 'web'\ncommand = ['npm', 'test']\n")
	f.Fuzz(func(t *testing.T, source string) {
		project, err := parseProject([]byte(source))
		if err != nil && !strings.HasPrefix(err.Error(), ProjectFile) {
			t.Errorf("the error does not name the file: %v", err)
		}
		for _, include := range project.Index.Include {
			if !filepath.IsLocal(include) {
				t.Errorf("%q leaves the root", include)
			}
		}
	})
}
