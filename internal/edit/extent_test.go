package edit_test

import (
	"strings"
	"testing"

	"tenon/internal/text"
	"tenon/internal/tools/toolstest"
)

func deletion(target, source string) args {
	return args{"op": "delete", "target": target, "version": text.Version([]byte(source))}
}

func TestDeleteLeavesTheCodeAroundASymbolWhole(t *testing.T) {
	p := toolstest.New(t, "")
	for _, c := range []struct{ file, symbol, before, after string }{
		{"a.ts", "a", "export const a = 1, b = 2;\n", "export const b = 2;\n"},
		{"a.ts", "b", "export const a = 1, b = 2;\nc = 3\n", "export const a = 1;\nc = 3\n"},
		{"a.js", "b", "var a = 1,\n    b = 2\nc = 3\n", "var a = 1\nc = 3\n"},
		{"a.js", "b", "var a = 1, // one\n    b = 2;\nc = 3\n", "var a = 1 // one\n    ;\nc = 3\n"},
		{"a.js", "f", "g()\nconst f = () => {}\n;[1].map(g)\n", "g()\n;[1].map(g)\n"},
		{"a.ts", "f", "/// <reference types=\"node\" />\n// Doc.\nfunction f() {}\n", "/// <reference types=\"node\" />\n"},
		{"a.rs", "E.A", "enum E { A, B }\n", "enum E { B }\n"},
		{"a.rs", "E.B", "enum E {\n    A,\n    B\n}\n", "enum E {\n    A,\n}\n"},
		{"A.java", "A.Y", "enum A {\n  X,\n  Y;\n  int n;\n}\n", "enum A {\n  X;\n  int n;\n}\n"},
		{"A.java", "A.X", "enum A {\n  X;\n  int n;\n}\n", "enum A {\n  ;\n  int n;\n}\n"},
		{"a.c", "M", "enum { A,\n#define M 1\n B };\n", "enum { A,\n B };\n"},
		{"a.py", "b", "a = 1,\nb = 2\nc = 3\n", "a = 1,\nc = 3\n"},
		{"a.py", "f", "# coding: latin-1\n# Doc.\ndef f(): pass\n", "# coding: latin-1\n"},
		{"a.py", "f", "# Copyright the authors\n# MIT licence\ndef f(): pass\n", "# Copyright the authors\n# MIT licence\n"},
		{"a.sh", "f", "x=\nf() { :; }\n", "x=\n"},
	} {
		p.Write(c.file, c.before)
		p.JSON("edit", edits(deletion(c.file+"#"+c.symbol, c.before)), &result{})
		wantFile(t, p, c.file, c.after)
	}
}

func TestDeleteRefusesAnOperand(t *testing.T) {
	p := toolstest.New(t, "")
	for _, c := range []struct{ file, symbol, source string }{
		{"a.sh", "F", "[ -z \"$F\" ] && F=2\nrun\n"},
		{"a.js", "f.g", "exports.f = exports.g = function () {}\nrun()\n"},
	} {
		p.Write(c.file, c.source)
		p.Fails("edit", edits(deletion(c.file+"#"+c.symbol, c.source)), "invalid_input")
	}
}

func TestASymbolWhoseEndIsAGuessIsNotChanged(t *testing.T) {
	p := toolstest.New(t, "")
	for _, c := range [][2]string{
		{"a.go", "package a\nfunc F() {\n<<<<<<< HEAD\n\ta()\n}\n=======\n\tb()\n}\n>>>>>>> x\n"},
		{"a.go", "package a\nfunc F() {\n if x {\n}\nfunc Next() {}\nfunc Last() {}\n"},
		{"a.ts", "function F() {\n if (x) {\n}\nfunction next() {}\n"},
		{"a.c", "void F(void) {\n if (x) {\n}\nvoid next(void) {}\n"},
	} {
		p.Write(c[0], c[1])
		edit := deletion(c[0]+"#F", c[1])
		p.Fails("edit", edits(edit), "syntax_error")
		edit["op"], edit["text"] = "replace", "// gone"
		p.Fails("edit", edits(edit), "syntax_error")
	}
}

func TestUnindentedTextMayNotSwallowMethods(t *testing.T) {
	const source = "class A:\n    def m(self):\n        pass\n\n    def last(self):\n        pass\n"
	p := toolstest.New(t, "-- a.py --\n"+source)
	insert := func(target, text string) args { return edits(args{"op": "insert", "target": target, "text": text}) }
	p.Fails("edit", insert("a.py#A.m", "def n(self):\n    pass\n"), "syntax_error")
	p.Fails("edit", insert("a.py#A.m", "if x:\n    pass\n"), "syntax_error")
	p.JSON("edit", insert("a.py#A.last", "def free():\n    pass\n"), &result{})
	p.JSON("edit", insert("a.py#A.m", "class B:\n"), &result{})
	wantFile(t, p, "a.py", "class A:\n    def m(self):\n        pass\nclass B:\n\n    def last(self):\n        pass\ndef free():\n    pass\n")
}

func TestStatementsWithoutSemicolonsAreNotJoined(t *testing.T) {
	p := toolstest.New(t, "")
	for _, c := range []struct{ target, before, op, text string }{
		{"a.js#a", "const z = g\nfunction a() {}\n(z)()\n", "delete", ""},
		{"a.js#a", "const z = new G\nfunction a() {}\n\n// Why.\n(z)()\n", "delete", ""},
		{"a.ts#a", "const z = g\r\nfunction a() {}\r\n/x/g.test(s)\r\n", "delete", ""},
		{"a.js#a", "function a() {}\n`x`.length\n", "replace whole", "const a = g"},
		{"a.js#a", "const z = 0\nconst a = 1\n", "insert before", "[1].map(f)"},
		{"a.js#f", "const f = wrap(() => {\n  if (x) y = g\n})\n", "replace whole", "const f = wrap(() => {\n  if (x) y = g\n  [a, b] = [b, a]\n})"},
		{"a.js#A.a", "class A {\n  z = g\n  a() {}\n  [k] = 2\n}\n", "delete", ""},
		{"a.vue#a", "<script>\n  const z = g\n  function a() {}\n  +function () {}()\n</script>\n", "delete", ""},
		{"a.lua#a", "local z = g\nlocal function a() end\n(z)()\n", "delete", ""},
	} {
		file, _, _ := strings.Cut(c.target, "#")
		p.Write(file, c.before)
		if reply := p.Fails("edit", edits(byName(c.target, c.before, c.op, c.text)), "syntax_error"); !strings.Contains(reply, "would continue") {
			t.Errorf("%q: %s", c.before, reply)
		}
	}
	for _, continued := range []string{"x = a\n  + b\n", "x = g\n  (a)\n", "f(a\n+ b)\n", "x = a[b\n- 1]\n", "x = a\n.b\n", "for (a\n+ b;;) {}\n", "x = `${a\n+ b}`\n"} {
		p.Write("b.js", "old()\n")
		p.JSON("edit", edits(patch("b.js", "old()\n", continued)), &result{})
		wantFile(t, p, "b.js", continued)
	}
}

func TestASemicolonStaysWithTheLineThatItGuards(t *testing.T) {
	p := toolstest.New(t, "-- lib.js --\nexport function zip() {}\n")
	for before, after := range map[string]string{
		"'use strict'\nimport a from 'a'\n\n// Why.\n;(f)()\n": "'use strict'\n\n// Why.\n;(f)()\n",
		"import a from 'a'\n;[a].map(zip)\n":                   "import a from 'a'\nimport { zip } from './lib.js'\n;[a].map(zip)\n",
		"'use strict'\n;[1].map(zip)\n":                        "'use strict'\n\nimport { zip } from './lib.js';\n\n;[1].map(zip)\n",
	} {
		p.Write("a.js", before)
		p.JSON("edit", edits(args{"op": "imports", "target": "a.js"}), &result{})
		wantFile(t, p, "a.js", after)
	}
	p.Write("a.js", "const z = g\nexport const a = 1\n;(z)()\n")
	p.JSON("edit", edits(args{"op": "move", "target": "a.js#a", "to": "b.js"}), &result{})
	wantFile(t, p, "a.js", "const z = g\n;(z)()\n")
}
