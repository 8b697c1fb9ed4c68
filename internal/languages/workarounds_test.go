package languages_test

import (
	"testing"

	"tenon/internal/languages"
	"tenon/internal/sandbox/sandboxtest"
)

func errorsIn(t *testing.T, language, source string) int {
	t.Helper()
	tree, err := languages.Parse(t.Context(), sandboxtest.Shared(), languages.Named(language), []byte(source+"\n"))
	if err != nil {
		t.Fatal(err)
	}
	return len(tree.Errors())
}

func TestValidCodeThatGrammarsRejectIsParsed(t *testing.T) {
	for language, sources := range map[string][]string{
		"javascript": {`x = <a href="?a&b">R&D</a>`, `export { x } from "a" with { type: "json" }`, `import source x from "a"`},
		"tsx":        {`x = ok && <a href="?a=1&b=2">a & b &nbsp; {c & d}</a>`},
		"typescript": {
			`export * from "a" with { type: "json" }`, `import defer * as n from "a"`, `for (using x of y) {}`,
			`async function f() { for (await using x of y) {} }`, `class A { static accessor y }`, `interface A<in out T, out U> {}`,
			`class A { abstract: boolean }`, "interface A {\n  a: string\n  in: string\n}",
			"interface A {\n  <T>(x: T): T\n  <T, U>(x: T): U\n}", `let a: import("a").B<string>[]`, `let a: keyof import("a").B`,
			"interface A {\n  a: string\n  in_reply?: string\n}", "let a = 1\nin2 = 3", "declare module 'a' {\n  global {\n    var b: 1\n  }\n}",
			"type A<T> = { [K in keyof T]? : T[K] }", "type A = keyof readonly any[]", "type A<T> = T extends `${infer L}$\\{` ? L : T",
			"declare const a: { b: (any) => void }",
		},
		"python": {"class A[T = int]: ...", "def f[T: A = B](a, b: int = 1, c=2): ..."},
		"java": {
			"import module java.base;", "class A { A() { int x = 1; super(); } }", "class A { boolean b = o instanceof a.B.P(C.Q(int x)); }",
			"class A { void f() { switch (o) { case final String s -> {} } } }",
		},
		"rust": {
			"fn f() { try!(a); }", "fn f() { m!(a ~ b); }", "fn f() { S { a, .. } = d; }", "type C = A<-1>;",
			"type B = Box<dyn 'static + A>;", "fn f() { let S { #[cfg(a)] b, .. } = c; }",
			"#[a]\n#[b]\nfn f(\n  #[future(awt)]\n  #[from(db)]\n  #[with([1])]\n  a: A,\n) {}",
		},
		"c": {
			"void f(void) { goto *p; }", "void f(void) { switch (1) { case 1 ... 3: ; } }", "void f(void) { end: }",
			"_Atomic(int) a;", "enum e : unsigned char { A };",
		},
		"cpp": {
			"struct A { int b : 3 = 1; int : 2; };", "struct A { void f(this A&& s); };", "void f() { if consteval {} }",
			"auto l = [](T x) static {};", "export module a;",
		},
		"bash": {"echo $((10#$a))", "exec 3<>f", `[ "$a" \> "$b" -a \( x \) ]`, "ls !(a|b)", `echo ${b:+"$b";}`},
	} {
		for _, source := range sources {
			if n := errorsIn(t, language, source); n > 0 {
				t.Errorf("%s: %q has %d errors", language, source, n)
			}
		}
	}
}

func TestWorkaroundsHideNoRealError(t *testing.T) {
	for _, c := range [][2]string{
		{"tsx", "x = <a>R&D {f(a &)}</a>"},
		{"typescript", "f(a, in B)"},
		{"python", "x = [a, b = 1]"},
		{"java", "class A { int x = f(final 1); }"},
		{"rust", "fn f() { let a = b ~ c; }"},
		{"cpp", "void f() { g(this x); }"},
	} {
		if errorsIn(t, c[0], c[1]) == 0 {
			t.Errorf("%s: %q has no error", c[0], c[1])
		}
	}
}
