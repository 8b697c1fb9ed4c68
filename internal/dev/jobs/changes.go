package main

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

const (
	// lastReturn matches the last statement of a function.
	lastReturn = `(?m)^\t(return .*)\n}`
	addedTest  = `
func TestMoveToFrontOfAnother(t *testing.T) {
	var l1, l2 List
	l1.PushBack(1)
	l1.MoveToFront(l2.PushBack(2))
	checkList(t, &l1, []any{1})
}
`
)

var changes = []job{
	{
		// Make fieldNeedsQuotes quote a field that starts with '#', as it does one that starts with a space.
		name: "Change a function", tested: "encoding/csv", diff: regexp.MustCompile(`\+\treturn unicode.IsSpace\(r1\) \|\| r1 == '#'\n`),
		tenon: func(a *tenonAgent) []string {
			old := first(lastReturn, a.call("read", args{"targets": []string{"fieldNeedsQuotes"}}))[1]
			a.editAndTest(args{"op": "patch", "target": "fieldNeedsQuotes", "old": old, "text": orHash(old)})
			return nil
		},
		baseline: func(a *shellAgent) []string {
			f := a.function("fieldNeedsQuotes", ".")
			old := first(lastReturn, f.text)[1]
			a.edit(f.file, old, orHash(old))
			a.test("", path.Dir(f.file))
			return nil
		},
	},
	{
		// Give indexArg a first parameter "op string", for which each caller passes its own name.
		name: "Add a parameter", tested: "text/template", diff: regexp.MustCompile(`(?s)\+func indexArg\(op string, .*indexArg\("index", .*indexArg\("slice", `),
		tenon: func(a *tenonAgent) []string {
			edits := []args{{"op": "patch", "target": "indexArg", "old": "indexArg(", "text": "indexArg(op string, "}}
			for _, file := range all(`(?m)^(\S+\.go)\n((?: .*\n?)+)`, a.call("graph", args{"relation": "callers", "target": "indexArg"})) {
				for _, caller := range each(enclosing, file[2]) {
					edits = append(edits, args{"op": "patch", "target": file[1] + "#" + caller, "old": "indexArg(", "text": fmt.Sprintf("indexArg(%q, ", caller)})
				}
			}
			a.editAndTest(edits...)
			return nil
		},
		baseline: func(a *shellAgent) []string {
			hits, script := a.grepInFunctions(`'indexArg('`), ""
			for _, h := range hits {
				argument := `"` + h.function() + `"`
				if h.function() == "indexArg" {
					argument = "op string"
				}
				script += h.line + "s/indexArg(/&" + argument + ", /;"
			}
			a.test(sed(script, onlyFile(hits)), path.Dir(hits[0].file))
			return nil
		},
	},
	{
		// Rename Tree.backup in text/template/parse to unread, in its doc comment too.
		name: "Rename a method", tested: "text/template/parse", diff: regexp.MustCompile(`\+// unread backs.*\n\+func \(t \*Tree\) unread\(`),
		tenon: func(a *tenonAgent) []string {
			reply := a.call("edit", args{"edits": []args{{"op": "rename", "target": "Tree.backup", "to": "unread"}}})
			file := first(`added (\S+)#Tree.unread`, reply)[1]
			comment := first(`(`+regexp.QuoteMeta(file)+`:\d+) // backup `, reply)[1]
			a.editAndTest(args{"op": "patch", "target": comment, "old": "backup", "text": "unread"})
			return nil
		},
		baseline: func(a *shellAgent) []string {
			hits, ours := a.grepInFunctions(`-w backup text/template/parse`), []hit{}
			for i, h := range hits {
				isComment := strings.HasPrefix(h.text, "// backup ")
				if isComment && strings.Contains(hits[i+1].text, "*Tree) backup(") || strings.Contains(h.text, "*Tree) backup(") || strings.Contains(h.text, "\tt.backup(") {
					ours = append(ours, h)
				}
			}
			a.test(sed(`s/\bbackup\b/unread/`, onlyFile(ours)), path.Dir(ours[0].file))
			return nil
		},
	},
	{
		// Move goodName to a new file, text/template/names.go.
		name: "Move a function", tested: "text/template", diff: regexp.MustCompile(`(?s)-func goodName.*b/text/template/names.go.*\+func goodName`),
		tenon: func(a *tenonAgent) []string {
			a.editAndTest(args{"op": "move", "target": "goodName", "to": "text/template/names.go"})
			return nil
		},
		// It guesses the import, and that the old file still needs it.
		baseline: func(a *shellAgent) []string {
			f := a.function("goodName", "text/template")
			head := fmt.Sprintf(`package template\n\nimport "%s"\n\n`, first(`\b([a-z]+)\.[A-Z]\w*\(`, f.text)[1])
			paste := fmt.Sprintf(`{ printf '%s'; sed -n %d,%dp %s; } > text/template/names.go`, head, f.first, f.last, f.file)
			a.test(paste+" && "+sed(fmt.Sprintf("%d,%dd", f.first, f.last+1), f.file), "text/template")
			return nil
		},
	},
	{
		// The tests of encoding/csv fail. Fix the code.
		name: "Fix a failing test", tested: "encoding/csv", diff: regexp.MustCompile(`\+\tif len\(b\) > 0 && `),
		seed: sed(`s/if len(b) > 0 \&\& /if len(b) >= 0 \&\& /`, "encoding/csv/reader.go"),
		tenon: func(a *tenonAgent) []string {
			reply := a.call("check", args{"targets": []string{"encoding/csv"}})
			old := first(`len\(\w+\) >= 0`, reply)[0]
			a.editAndTest(args{"op": "patch", "target": first(`FAIL (\S+:\d+).*\n  panic`, reply)[1], "old": old, "text": strings.Replace(old, ">=", ">", 1)})
			return nil
		},
		baseline: func(a *shellAgent) []string {
			frame := first(`(encoding/csv/\w+\.go):(\d+)`, a.shell("go test ./encoding/csv 2>&1 | head -20"))
			old := first(`len\(\w+\) >= 0`, a.read(frame[1], number(frame[2])-5, 10))[0]
			a.edit(frame[1], old, strings.Replace(old, ">=", ">", 1))
			a.test("", "encoding/csv")
			return nil
		},
	},
	{
		// Add a test like TestMoveUnknownMark to the end of its file: MoveToFront ignores another list's element.
		name: "Add a test", tested: "container/list", diff: regexp.MustCompile(`\+func TestMoveToFrontOfAnother`),
		tenon: func(a *tenonAgent) []string {
			file := first(`(?s)== ([^#]+)#.*checkList\(`, a.call("read", args{"targets": []string{"TestMoveUnknownMark"}}))[1]
			a.editAndTest(args{"op": "insert", "target": file, "text": addedTest})
			return nil
		},
		baseline: func(a *shellAgent) []string {
			f := a.function("TestMoveUnknownMark", ".")
			first(`checkList\(`, f.text)
			first(`^ok`, a.shell("cat >> "+f.file+" <<'E'\n"+addedTest+"E\ngo test ./"+path.Dir(f.file)))
			return nil
		},
	},
}

func orHash(condition string) string {
	return condition + " || " + first(`\((\w+)\)`, condition)[1] + " == '#'"
}

// sed edits in place, as GNU sed spells that.
func sed(script, file string) string { return "sed -i '" + script + "' " + file }

func onlyFile(hits []hit) string {
	for _, h := range hits {
		if h.file != hits[0].file {
			panic("the script expects the matches in one file")
		}
	}
	return hits[0].file
}
