//go:build unix

package web

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var (
	//go:embed testdata/markup.txtar
	markupProject string
	//go:embed browser_test.mjs
	browserScript string
)

// program finds a program, or skips the test unless TENON_TEST_RUNNERS=all demands it.
func program(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("TENON_TEST_RUNNERS") == "all" {
		t.Fatalf("%s is not on the PATH", name)
	} else if err != nil {
		t.Skipf("%s is not on the PATH", name)
	}
	return path
}

func TestThePageInChromium(t *testing.T) {
	node, chromium := program(t, "node"), program(t, "chromium")
	playwright, err := filepath.EvalSymlinks(program(t, "playwright-core"))
	if err != nil {
		t.Fatal(err)
	}
	s := serve(t, markupProject)
	s.Write("alone/key.txt", "key "+fakeKey+" \u202eend\n")
	var opened struct{ Task string }
	s.JSON("task", args{"action": "open", "goal": "Raise <marquee>prices</marquee>", "steps": []string{"<u>edit</u>"}}, &opened)
	patch := args{"op": "patch", "target": `prices/"&amp;#%20.js`, "old": "return 10", "text": "return 12 // <blink>more</blink>"}
	s.JSON("edit", args{"edits": []args{patch}, "task": opened.Task}, new(any))
	s.JSON("memory", args{"action": "propose", "title": "<em>Prices</em> are cents", "content": "<script>alert(7)</script>", "anchors": "priceOf"}, new(any))
	s.JSON("admin", args{"action": "traces", "text": "app/main.js#main,printLine,3"}, new(any))

	command := exec.CommandContext(t.Context(), node, "--input-type=module")
	command.Stdin = strings.NewReader(browserScript)
	command.Env = append(os.Environ(), "LINK="+s.site.Link(), "CHROMIUM="+chromium, "PLAYWRIGHT="+filepath.Dir(playwright))
	output, err := command.CombinedOutput()
	if t.Logf("%s", output); err != nil || !strings.Contains(string(output), "all steps passed") {
		t.Fatalf("the script ended with %v", err)
	}
}
