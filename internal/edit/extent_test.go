package edit_test

import (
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
