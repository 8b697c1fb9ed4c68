package edit_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"tenon/internal/text"
	"tenon/internal/tools/toolstest"
)

func TestDeletingKeysLeavesValidJSON(t *testing.T) {
	p := toolstest.New(t, "")
	for _, source := range []string{
		"{\n  \"a\": 1,\n  \"b\": [\n    2\n  ],\n  \"c\": {}\n}\n",
		"{\r\n\t\"a\": 1,\r\n\t\"b\": [2],\r\n\t\"c\": {}\r\n}",
		`{"a":1,"b":[2],"c":{}}`,
		`{ "a": 1, "b": [2], "c": {} }`,
		"{ \"a\": 1\n, \"b\": [2]\n, \"c\": {}\n}\n",
		"{\"a\": 1,\n \"b\": [2],\n \"c\": {}}\n",
	} {
		for _, keys := range []string{"a", "b", "c", "ab", "bc", "ac", "abc"} {
			want, got := map[string]any{"a": 1.0, "b": []any{2.0}, "c": map[string]any{}}, map[string]any{}
			var deletions []args
			for _, key := range keys {
				deletions = append(deletions, args{"op": "delete", "target": fmt.Sprintf("x.json#%c", key), "version": text.Version([]byte(source))})
				delete(want, string(key))
			}
			p.Write("x.json", source)
			p.JSON("edit", edits(deletions...), &result{})
			if err := json.Unmarshal([]byte(p.Read("x.json")), &got); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q less %s is %q", source, keys, p.Read("x.json"))
			}
		}
	}
}

func TestEditsByNameInDataFiles(t *testing.T) {
	p := toolstest.New(t, "")
	for _, c := range []struct{ target, before, op, text, after string }{
		{"a.json#s", "{\"s\": {\n  \"a\": 1\n}}", "insert end", `  "b": 2`, "{\"s\": {\n  \"a\": 1,\n  \"b\": 2\n}}"},
		{"a.json#s", `{"s": {}}`, "insert start", `"b": 2,`, `{"s": {"b": 2}}`},
		{"a.json#s", `{"s": [1]}`, "insert end", `2`, `{"s": [1,2]}`},
		{"a.json#a", "{\n\"a\": 1\n}", "insert before", `"b": 2`, "{\n\"b\": 2,\n\"a\": 1\n}"},
		{"a.jsonc#a", "{\n\"a\": 1 // one\n}", "insert after", `"b": 2 // two`, "{\n\"a\": 1, // one\n\"b\": 2 // two\n}"},
		{"a.jsonc#b", "{\n\"a\": 1,\n\"b\": 2,\n}", "delete", "", "{\n\"a\": 1,\n}"},
		{"a.json#s", `{"s": {"a": 1}}`, "replace body", "null", `{"s": null}`},
		{"a.json#l[1]", `{"l": [{"a": 1}, {"a": 2}]}`, "delete", "", `{"l": [{"a": 1}]}`},
		{"a.yml#a", "x: 0\na:\n  b: 1\n\n# About c.\nc: 2\n", "delete", "", "x: 0\n\n# About c.\nc: 2\n"},
		{"a.yml#a", "a:\n  b: 1\nc: 2\n", "insert end", "  d: 3", "a:\n  b: 1\n  d: 3\nc: 2\n"},
		{"a.yml#l.0", "l:\n- a: 1\n  b: 2\n- a: 3\n", "delete", "", "l:\n- a: 3\n"},
		{"a.yml#m.b", "m: {\n  a: 1,\n  b: 2\n}\n", "delete", "", "m: {\n  a: 1,\n}\n"},
		{"a.toml#t.d.b", "[t]\nd = { a = 1, b = 2 }\n", "delete", "", "[t]\nd = { a = 1 }\n"},
		{"a.toml#t", "[t]\na = 1\n\n# About u.\n[u]\n", "insert end", "b = 2", "[t]\na = 1\nb = 2\n\n# About u.\n[u]\n"},
		{"a.md#B", "# A\n## B\n\n{{< x >}}\n\n## C\n", "replace body", "New.", "# A\n## B\n\nNew.\n\n## C\n"},
		{"a.md#B", "# A\n## B\n\nb\n### D\n\n## C\n", "delete", "", "# A\n\n## C\n"},
		{"a.md#B", "# A\n\nx =\n\n## B\n\nb,\n", "delete", "", "# A\n\nx =\n\n"},
		{"a.sql#t.b", "CREATE TABLE t (\n  a int,\n  b int\n);\n", "delete", "", "CREATE TABLE t (\n  a int\n);\n"},
		{"a.sql#t", "CREATE TABLE t (\n  a int\n);\n", "insert end", "  b int", "CREATE TABLE t (\n  a int,\n  b int\n);\n"},
		{"a.sql#t", "CREATE TABLE t (a int);\n", "insert after", "VACUUM;", "CREATE TABLE t (a int);\nVACUUM;\n"},
		{"a.css#.a", ".a {\n  top: 0;\n}\n", "insert end", "  left: 0;", ".a {\n  top: 0;\n  left: 0;\n}\n"},
		{"a.html#x", "<ul id=x>\n  <li>a</li>\n</ul>\n", "insert end", "  <li>b</li>", "<ul id=x>\n  <li>a</li>\n  <li>b</li>\n</ul>\n"},
		{"a.tf#b.c.d", "resource \"b\" \"c\" {\n  d = 1\n}\n", "replace body", "2", "resource \"b\" \"c\" {\n  d = 2\n}\n"},
		{"Dockerfile#one", "FROM a AS one\n", "insert end", "RUN x", "FROM a AS one\nRUN x\n"},

		{"a.yml#l", "l: [a, b]\n", "insert end", "c", "l: [a, b, c]\n"},
		{"a.yml#l", "l: [a, b]\n", "insert end", ", c", "l: [a, b, c]\n"},
		{"a.yml#l", "l: [a, b]\n", "insert start", "it's", "l: [it's, a, b]\n"},
		{"a.yml#l", "l: [\n  a # one\n]\n", "insert end", "  b#c # two", "l: [\n  a, # one\n  b#c, # two\n]\n"},
		{"a.yml#m.a", "m: {a: 1, b: 2}\n", "insert after", "c: 3,", "m: {a: 1, c: 3, b: 2}\n"},
		{"a.toml#l", "l = [1, 2]\n", "insert end", "3", "l = [1, 2, 3]\n"},
		{"a.toml#l", "l = [\n  'a'\n]\n", "insert start", `  'b\' # c`, "l = [\n  'b\\', # c\n  'a'\n]\n"},
		{"a.toml#d", "d = {}\n", "insert end", "  a = 1", "d = {  a = 1}\n"},
		{"a.tf#l", "l = [1, 2]\n", "insert end", "3", "l = [1, 2, 3]\n"},
		{"a.tf#m", "m = { a = 1 }\n", "insert end", "b = 2", "m = { a = 1, b = 2 }\n"},
		{"a.tf#m", "m = {\n  a = 1\n}\n", "insert end", "  b = 2", "m = {\n  a = 1\n  b = 2\n}\n"},
		{"a.tf#b", "b {}\n", "insert end", "  c = 1\n  d = 2", "b {\n  c = 1\n  d = 2\n}\n"},
		{"a.css#.a", ".a {\n  top: 0\n}\n", "insert end", "  color: #fff", ".a {\n  top: 0;\n  color: #fff;\n}\n"},
		{"a.css#--a", "a { --a: 1; --b: 2 }\n", "replace whole", "--a: 3", "a { --a: 3; --b: 2 }\n"},
		{"a.css#--a", "a { --a: 1; --b: 2 }\n", "replace body", "3", "a { --a: 3; --b: 2 }\n"},
		{"a.sql#t", "CREATE TABLE t (a int);\nVACUUM;\n", "replace whole", "CREATE TABLE t (b int)", "CREATE TABLE t (b int);\nVACUUM;\n"},
		{"a.sql#t", "CREATE TABLE t (a int);\n", "replace body", "b int", "CREATE TABLE t (b int);\n"},

		{"a.yml#a", "a:\nb: 1\n", "replace body", "2", "a: 2\nb: 1\n"},
		{"a.yml#a", "a: # none\nb: 1\n", "insert end", "  c: 2", "a: # none\n  c: 2\nb: 1\n"},
		{"a.yml#a", "a:\n- 1\nb: 1\n", "insert end", "- 2", "a:\n- 1\n- 2\nb: 1\n"},
		{"a.yml#a", "a: &x\n  b: 1\n", "insert start", "  c: 2", "a: &x\n  c: 2\n  b: 1\n"},
		{"a.yml#a", "a: |\n  b\nc: 1\n", "insert end", "  d", "a: |\n  b\n  d\nc: 1\n"},
		{"a.yml#l.0", "l:\n- a: 1\n", "insert end", "  b: 2", "l:\n- a: 1\n  b: 2\n"},
		{"a.yml#l.0.a", "l:\n- a: 1\n", "insert before", "  b:\n    c: 2", "l:\n- b:\n    c: 2\n  a: 1\n"},
		{"a.yml#a", "a: 1 # note\nb: 2\n", "replace body", "|\n  text", "a: |\n  text\n# note\nb: 2\n"},
		{"a.toml#t", "[t]\n# About a.\na = 1\n", "insert start", "b = 2", "[t]\nb = 2\n# About a.\na = 1\n"},
		{"a.tf#variable.v", "variable \"v\" {\n  a = 1\n}\n", "replace body", "  b = 2", "variable \"v\" {\n  b = 2\n}\n"},
		{"a.tf#m", "m = { a = 1 }\n", "replace body", "null", "m = null\n"},
		{"a.sql#t", "VACUUM;\n-- +goose Down\n-- About t.\nCREATE TABLE t (a int);\n", "delete", "", "VACUUM;\n-- +goose Down\n"},
		{"a.toml#a", "a = 1 #note\n", "insert after", "b = 2", "a = 1 #note\nb = 2\n"},
		{"a.yml#a", "a:\n  b: x #note\n", "insert end", "  c: 2", "a:\n  b: x #note\n  c: 2\n"},
		{"a.toml#t", "[t]\n[u]\n", "insert end", "a = 1", "[t]\na = 1\n[u]\n"},
		{"a.toml#f[1]", "[[f]]\n[[f]]\n[f.p]\na = 1\n[g]\n", "delete", "", "[[f]]\n[g]\n"},
		{"a.toml#f[0]", "[[f]]\n[[f]]\n[g]\n[f.p]\n", "delete", "", "[[f]]\n[g]\n[f.p]\n"},
		{"a.toml#f[0]", "[[f]]\r\n[g]\r\n[f.p]\r\n", "replace whole", "# New.\n[[f]]\na = 1", "# New.\r\n[[f]]\r\na = 1\r\n[g]\r\n[f.p]\r\n"},
		{"a.yml#a", "a: |+\n  x\n\nb: 1\n", "insert end", "  y", "a: |+\n  x\n  y\n\nb: 1\n"},
		{"a.yml#a", "a: |\n  x\n\nb: 1\n", "insert after", "c: 2", "a: |\n  x\nc: 2\n\nb: 1\n"},
		{"a.yml#b", "a: |+\n  x\n\nb: 1\n", "insert before", "c: 2", "a: |+\n  x\n\nc: 2\nb: 1\n"},
		{"a.md#A", "# A", "insert end", "New.", "# A\nNew."},
		{"a.md#B", "# A\n\nB\n---", "delete", "", "# A\n\n"},
		{"a.md#A", "# A\n# B\n", "replace body", "New.", "# A\nNew.\n# B\n"},
		{"a.md#A", "# A #\n\n    code\n\n#\n\nMore.\n", "replace body", "New.", "# A #\n\nNew.\n\n#\n\nMore.\n"},
		{"a.html#x", "<p>Hi<b id=x>a</b>, you</p>\n", "delete", "", "<p>Hi, you</p>\n"},
		{"a.html#x", "<p><input id=x> Agree</p>\n", "delete", "", "<p> Agree</p>\n"},
		{"a.html#x", "<p id=x>a\n<ul><li>b</ul>\n", "delete", "", "<ul><li>b</ul>\n"},
		{"a.html#x", "<p><b id=x>a</b> # 1</p>\n", "insert after", "!", "<p><b id=x>a</b>! # 1</p>\n"},
		{"a.html#x", "<div id=x></div>\n", "insert end", "a", "<div id=x>a</div>\n"},
		{"a.html#x", "<div id=x><!-- a -->b</div>\n", "replace body", "c", "<div id=x>c</div>\n"},
		{"Dockerfile#one", "FROM a AS one\nRUN x\n\n# Two.\nFROM b\n", "delete", "", "\n# Two.\nFROM b\n"},
	} {
		file, _, _ := strings.Cut(c.target, "#")
		p.Write(file, c.before)
		p.JSON("edit", edits(byName(c.target, c.before, c.op, c.text)), &result{})
		wantFile(t, p, file, c.after)
	}
}

// byName makes an edit of an op such as "insert end" or "replace body".
func byName(target, before, op, addition string) args {
	op, how, _ := strings.Cut(op, " ")
	edit := args{"op": op, "target": target, "version": text.Version([]byte(before))}
	if how != "" {
		edit[map[string]string{"insert": "where", "replace": "part"}[op]], edit["text"] = how, addition
	}
	return edit
}

func TestTwoItemsForOneList(t *testing.T) {
	p := toolstest.New(t, "")
	for before, after := range map[string]string{"l: []\n": "l: [b, c]\n", "l: [a]\n": "l: [a, b, c]\n", "l: [\n a\n ]\n": "l: [\n a,\nb,\nc,\n ]\n"} {
		p.Write("a.yml", before)
		request := edits(byName("a.yml#l", before, "insert end", "b"), byName("a.yml#l", before, "insert end", "c"))
		request["allow"] = []string{"syntax_error"}
		p.JSON("edit", request, &result{})
		wantFile(t, p, "a.yml", after)
	}
}

func TestEditsByNameMayNotReachOtherSymbols(t *testing.T) {
	p := toolstest.New(t, "")
	for _, c := range []struct{ target, before, op, text, why string }{
		{"a.yml#a", "a:\n  x: 1\n", "insert end", "y: 2", "under another key"},
		{"a.yml#a", "a:\n  x: 1\n", "replace body", "x: 1\ny: 2", "under another key"},
		{"a.yml#a", "a:\n- 1\n", "replace body", "x: 1", "under another key"},
		{"a.yml#a.x", "a:\n  x: 1\n", "insert after", "y: 2", "under another key"},
		{"a.yml#a.x", "a:\n  x: 1\n", "replace whole", "x: 1\ny: 2", "under another key"},
		{"a.yml#b", "a: |\n  x\nb: 1\n", "insert before", "  y: 2", "under another key"},
		{"a.yml#a.x", "a:\n  x: 1\n  z: 3\n", "insert after", "  y: 2\nb:", "run into a.z"},
		{"a.yml#a", "a: &x 1\nb: *x\n", "delete", "", "alias without its anchor"},
		{"a.toml#t.a", "[t]\na = 1\nb = 2\n", "insert after", "[u]", "run into t.b"},
		{"a.toml#f[0].a", "[[f]]\na = 1\nb = 2\n", "insert after", "[[f]]", "part f.0.b from"},
		{"a.toml#f[1]", "[[f]]\n[[f]]\n[g]\n[f.p]\n", "delete", "", "part f.p from"},
		{"a.toml#f[0]", "[[f]]\r\n[g]\r\n[f.p]\r\n", "insert after", "[[f]]\na = 1", "part f.p from"},
		{"a.toml#f.c[0]", "[[f.c]]\n[g]\n[f.c.p]\n", "delete", "", "part f.c.p from"},
		{"a.yml#l.0.a", "l:\n- a: 1\n  b: 2\n", "insert after", "  c: 1\n- d: 2", "part l.0.b from"},
		{"a.yml#a", "a: |+\n  x\n\nb: 1\n", "insert after", "c: 2", "block of text"},
		{"a.yml#b", "a:\r\n- >+\r\n  x\r\nb: 1\r\n\r\nc: 2\r\n", "delete", "", "block of text"},
		{"a.yml#a", "a: |\n  x\n    \nb: 1\n", "insert after", "c: 2", "block of text"},
		{"a.yml#a", "a: |\n  x\nb: 1\n", "insert after", "  c: 2", "block of text"},
		{"a.yml#b", "a: |\n  x\nb: 1\n", "insert before", "  # note\nc: 2", "block of text"},
		{"a.tf#l", "l = [for x in y : x]\n", "insert end", "3", "syntax error"},
		{"a.json#a", `{"a": 1}`, "insert after", `"a": 2`, "already has"},
		{"a.md#B", "# A\ntext\n## B\n\n---\nC\n-\n", "delete", "", "run into A.C"},
		{"a.md#A", "# A\n\n# B\n", "insert end", "<!-- open", "run into B"},
		{"Dockerfile#RUN", "FROM a\nRUN x\nCMD y\n", "replace whole", "RUN z \\", "run into a.CMD"},
	} {
		file, _, _ := strings.Cut(c.target, "#")
		p.Write(file, c.before)
		request := edits(byName(c.target, c.before, c.op, c.text))
		if reply := p.Call("edit", request); !reply.IsError() || !strings.Contains(reply.Text, c.why) {
			t.Errorf("%s of %q in %q: %s", c.op, c.text, c.before, reply.Text)
		}
		wantFile(t, p, file, c.before)
		request["allow"] = []string{"syntax_error"}
		p.JSON("edit", request, &result{})
	}
}

func TestGuardOfDataFiles(t *testing.T) {
	const refused, warned, passed = "refused", "warned", "passed"
	p := toolstest.New(t, "")
	for _, c := range []struct{ file, before, after, want string }{
		{"a.json", `{"a": 1}`, `{"a": 1,}`, refused},
		{"a.json", `{"a": 1}`, `{"a": 1e+5}`, passed},
		{"a.json", `{"a": {{ x }}}`, `{"a": {{ x }}, "b": {{ y }}}`, warned},
		{"tsconfig.json", `{"a": 1}`, "{\"a\": 1, // why\n}", passed},
		{"tsconfig.json", `{"a": 1}`, `{"a": 1} // no line end follows`, passed},
		{"tsconfig.json", `{"a": 1,}`, `{"a": 1 "b": 2}`, refused},
		{"a.toml", "a = 1\n", "a = 1\na = 2\n", refused},
		{"a.yml", "a: 1\n", "a: 1\n b: 2\n", refused},
		{"a.yml", "a: 1\n", "a: [1\n", refused},
		{"a.yml", "a: 1\n", "a: 1\na: 2\n", refused},
		{"a.yml", "a: 1\n", "a: 1\n---\na: !Ref x\nb: ${{ a.b }}\n", passed},
		{"a.yml", "a: 1\n", "{{- if .x }}\na: {{ .y | quote }} z\n{{- end }}\n", passed},
		{"a.yml", "a: 1\n", "{% if x %}\na: 1\n{% else %}\na: 2\n{% endif %}\n", warned},
		{"a.md", "# A\n", "# A\n```go\n# B\n", refused},
		{"a.md", "# A\n", "# A\n```go\n```", passed},
		{"a.md", "# A\n", "# Title", passed},
		{"a.md", "# A\n", "# A\n[x](\n<b\n## B", passed},
		{"a.html", "<p>a</p>\n", "<main><div><p>a</p></main>\n", refused},
		{"a.html", "<p>a</p>\n", "<p>a</p></div>\n", refused},
		{"a.html", "<p>a</p>\n", "<ul><li>a & b<li>1 < 2</ul>\n", passed},
		{"a.html", "<p>a</p>\n", "<body><p>a\n", warned},
		{"a.html", "<p>a</p>\n", "{% if a %}<div>{% endif %}\n", warned},
		{"a.css", "a { top: 0 }\n", "a { top: 0\n", refused},
		{"a.css", "a { top: 0 }\n", "@container (width >= 40em) { a { top: 0 } }\n", warned},
		{"a.sql", "SELECT 1;\n", "SELECT (1;\n", refused},
		{"a.sql", "SELECT 1;\n", "SELECT 'a;\n", refused},
		{"a.sql", "SELECT 1;\n", "SELEC 1;\n", refused},
		{"a.sql", "SELECT 1;\n", "CREATE TABLE t (a int,, b int);\n", refused},
		{"a.sql", "SELECT 1;\n", "CREATE TABLE t (a int,);\n", warned},
		{"a.sql", "SELECT 1;\n", "PRAGMA x = 1;\nDO $$ BEGIN RAISE 'it''s ('; END $$;\nSELECT 'C:\\', a #> b, $1;\n", passed},
		{"a.sql", "SELECT 1;\n", "# it's\nSELECT 'it\\'s';\n", passed},
		{"a.json", `{"a": 1}`, `{"//": 1, "a": {"a": 1}, "//": 2}`, passed},
		{"a.json", `{"a": 1, "a": 2}`, `{"b": 0, "a": 1, "a": 2}`, passed},
		{"a.yml", "a: 1\n", "a: &x 1\n---\nb: *x\n", refused},
		{"a.css", "a { top: 0 }\n", "a {\n  top: 0\n  left: 0;\n}\n", refused},
		{"a.css", "a { top: 0 }\n", "a { --a: 1 --b: 2 }\n", refused},
		{"a.css", "a { top: 0 }\n", "a:hover b:focus { --a: url(a:b); c:hover d:focus { top: 0 } }\n", passed},
		{"a.tf", "a = 1\n", "a = 1 b = 2\n", refused},
		{"a.tf", "a = 1\n", "a = { b = 1 c = 2 }\n", refused},
		{"a.tf", "a = 1\n", "a { b = 1\n}\n", refused},
		{"a.tf", "a = 1\n", "a {\n  b = 1 }\n", refused},
		{"a.tf", "a = 1\n", "a { b = [\n] }\nc { # d\n  e = <<F\nF\n  g = { h = 1, i = 2 }\n}\n", passed},
		{"a.tf", "a = 1\n", "a = {\n", refused},
		{"a.tf", "a = 1\n", "a = 1\na = 2\n", refused},
		{"a.tf", "a = 1\n", "a = provider::aws::arn_parse(var.x).id\n", passed},
		{"Dockerfile", "FROM a\nRUN b \\\n && c\n", "FROM a\nRUN b\n && c\n", refused},
		{"Dockerfile", "FROM a\n", "FROM a\nRUN <<END\nb\n", refused},
		{"Dockerfile", "FROM a\n", "FROM a\nRUN echo $((1 << 2)) '<<x'\n", passed},
	} {
		p.Write(c.file, c.before)
		request := edits(patch(c.file, c.before, c.after))
		request["dry_run"], request["format"] = true, "json"
		got, reply := passed, p.Call("edit", request)
		switch {
		case strings.Contains(reply.Text, `"code":"syntax_error"`):
			got = refused
		case reply.IsError() || strings.Contains(reply.Text, `"limits"`):
			got = warned
		}
		if got != c.want || reply.IsError() != (c.want == refused) {
			t.Errorf("%s: %q is %s, want %s: %s", c.file, c.after, got, c.want, reply.Text)
		}
	}
}

func TestMappedFilesHaveTheirFormatsOwnGuard(t *testing.T) {
	p := toolstest.New(t, "-- .tenon.toml --\n[languages]\n\".cfg\" = \"toml\"\n-- a.cfg --\na = 1\n")
	if reply := p.Call("edit", edits(byName("a.cfg#a", "a = 1\n", "insert after", "a = 2"))); !strings.Contains(reply.Text, "not valid TOML") {
		t.Error(reply.Text)
	}
}
