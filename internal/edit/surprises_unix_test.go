//go:build linux || darwin

package edit_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"tenon/internal/tools/toolstest"
)

func TestLinksThatAnEditBreaksAreNamed(t *testing.T) {
	p := toolstest.New(t, "-- a.txt --\na\n-- d/b.txt --\nb\n")
	if err := errors.Join(os.Link(p.Path("a.txt"), p.Path("twin.txt")), os.Symlink("b.txt", p.Path("d/link"))); err != nil {
		t.Fatal(err)
	}
	for edit, note := range map[string]string{
		`"op": "patch", "target": "a.txt", "old": "a", "text": "x"`:   "a.txt has other hard links",
		`"op": "move", "target": "a.txt", "to": "c.txt"`:              "a.txt has other hard links",
		`"op": "copy", "target": "a.txt", "to": "c.txt"`:              "",
		`"op": "patch", "target": "d/b.txt", "old": "b", "text": "x"`: "",
		`"op": "move", "target": "d/link", "to": "link"`:              "link is a relative link",
		`"op": "move", "target": "d/link", "to": "d/other"`:           "",
		`"op": "move", "target": "d", "to": "e/f"`:                    "",
	} {
		var got struct{ Notes []string }
		p.JSON("edit", `{"dry_run": true, "edits": [{`+edit+`}]}`, &got)
		if notes := strings.Join(got.Notes, "\n"); !strings.HasPrefix(notes, note) || note == "" && notes != "" {
			t.Errorf("%s: the notes are %q, want %q", edit, notes, note)
		}
	}
}

func TestATildeIsNotTakenForAFolder(t *testing.T) {
	p := toolstest.New(t, "")
	p.Fails("edit", `{"edits": [{"op": "create", "target": "~/notes.txt"}]}`, "invalid_input")
	p.JSON("edit", `{"edits": [{"op": "create", "target": "./~/notes.txt", "text": "x"}]}`, new(struct{}))
	if got := p.Read("~/notes.txt"); got != "x" {
		t.Errorf("the file holds %q", got)
	}
}

func TestAnEditCannotUncoverASecret(t *testing.T) {
	token, line := "ghp_"+strings.Repeat("a1B2", 9), strings.Repeat("QUJD", 16)
	p := toolstest.New(t, "")
	p.Write("a.txt", "token="+token+"\n-----BEGIN "+"PRIVATE KEY-----\n"+line+"1\n"+line+"2\n-----END PRIVATE KEY-----\n")
	for _, edit := range []string{
		`"op": "patch", "target": "a.txt", "old": "token=", "text": "token=x"`,
		`"op": "patch", "target": "a.txt", "old": "BEGIN", "text": "START"`,
		`"op": "insert", "target": "a.txt:3", "text": "; ;"`,
	} {
		if message := p.Fails("edit", `{"dry_run": true, "edits": [{`+edit+`}]}`, "invalid_input"); !strings.Contains(message, "no longer recognised") {
			t.Errorf("%s: %s", edit, message)
		}
	}
	p.JSON("edit", `{"edits": [{"op": "patch", "target": "a.txt", "old": "token=", "text": "key: "}]}`, new(struct{}))
	p.JSON("edit", `{"edits": [{"op": "patch", "target": "a.txt", "old": "«masked:github-token»", "text": "none"}]}`, new(struct{}))
	if got := p.Read("a.txt"); !strings.HasPrefix(got, "key: none\n") {
		t.Errorf("the file holds %q", got)
	}
}
