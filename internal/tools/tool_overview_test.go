package tools_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tenon/internal/tools/toolstest"
)

func TestProjectViewGivesEcosystemsToolchainsAndCommands(t *testing.T) {
	p := toolstest.New(t, "-- go.mod --\nmodule shop\n-- a.go --\npackage a\n-- web/package.json --\n{\"scripts\": {\"dev\": \"vite\"}}\n-- web/pnpm-lock.yaml --\n-- bad/package.json --\n{\n")
	var got struct {
		Root, OS   string
		Toolchains []struct {
			Name  string
			Found bool
		}
		Projects []struct {
			Ecosystem, Dir, Manager, Problem string
			Scripts                          []string
		}
		Commands []struct{ Check, Program string }
	}
	p.JSON("overview", toolstest.Args{"view": "project"}, &got)
	for _, want := range []string{"{" + p.Dir + " " + runtime.GOOS, "{go true}", "{go . go  []}", "{node web pnpm  [dev]}", "{test go}"} {
		if !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%v lacks %s", got, want)
		}
	}
	if text := p.Call("overview", toolstest.Args{"view": "project", "path": "bad"}).Text; !strings.Contains(text, "problem: ") || strings.Contains(text, "web/") {
		t.Errorf("the view of a broken project is:\n%s", text)
	}
}

func TestMapPagesCoverEveryFolderAndSymbolOnceWithinTheBudget(t *testing.T) {
	const folders, budget = 60, 1500
	var archive strings.Builder
	for i := range folders {
		fmt.Fprintf(&archive, "-- p%d/m.py --\nfrom p%d.m import f%[2]d\ndef f%[1]d(): f%[2]d()\n", i, i/2)
	}
	p := toolstest.New(t, archive.String())
	var seen []string
	for args := (toolstest.Args{"budget": budget, "format": "json"}); ; {
		var page struct {
			Folders []struct{ Path string }
			Symbols []struct{ Target string }
			Next    string `json:"next_cursor"`
		}
		if size := len(p.Call("overview", args).Text); size > budget {
			t.Errorf("a page has %d bytes", size)
		}
		p.JSON("overview", args, &page)
		for _, f := range page.Folders {
			seen = append(seen, f.Path)
		}
		for _, s := range page.Symbols {
			seen = append(seen, s.Target)
		}
		if args["cursor"] = page.Next; page.Next == "" {
			break
		}
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(seen))); len(seen) != 2*folders || len(distinct) != len(seen) {
		t.Errorf("the pages hold %d items, %d of them distinct", len(seen), len(distinct))
	}
}

func TestEveryViewAnswersForARootWithoutCode(t *testing.T) {
	for _, archive := range []string{"", "-- notes.txt --\nwords\n"} {
		p := toolstest.New(t, archive)
		for _, view := range []string{"map", "architecture", "project", "style", "spec"} {
			if response := p.Call("overview", toolstest.Args{"view": view}); response.IsError() {
				t.Errorf("%s: %s", view, response.Text)
			}
		}
	}
}
