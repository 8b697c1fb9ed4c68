package cfamily_test

import (
	"strings"
	"testing"

	"tenon/internal/index/indextest"
	"tenon/internal/lang/cfamily"
	"tenon/internal/lang/langtest"
	"tenon/internal/languages"
	"tenon/internal/resolve"
	"tenon/internal/sandbox/sandboxtest"
)

func TestBlankingHidesNoMistake(t *testing.T) {
	for _, source := range []string{
		"int a\nint b;\n",
		"int f(void) { g(1)\n h(2); }\n",
		"int f(void) { int x y; }\n",
		"int f(void) { return 1 }\n",
		"int f(void) { g(a b); }\n",
		"int f(void) { g(a +); }\n",
		"int f(void) { g(a,); }\n",
		"int f(void) { g(a,, b); }\n",
		"int f(void) { CHECK(1;\n}\n",
		"int f(int a int b);\n",
		"int f(void)\nint g(void);\n",
		"struct s { int a }\n",
		"#if A\nint a;\n",
		"int a;\n#endif\nint b;\n",
		"<<<<<<< ours\nint a;\n=======\nint b;\n>>>>>>> theirs\n",
	} {
		for _, language := range []string{"c", "cpp"} {
			file, err := languages.Extract(t.Context(), sandboxtest.Shared(), languages.Named(language), []byte(source))
			if err != nil || file.ErrorCount == 0 {
				t.Errorf("%s: no syntax error in %q (%v)", language, source, err)
			}
		}
	}
}

func TestHeadersAreToldApart(t *testing.T) {
	for source, want := range map[string]bool{
		"struct a { int class; int (*run)(void); };":               false,
		"/* class A { */ char *s = \"std::x\"; int new, template;": false,
		"#ifdef __cplusplus\nextern \"C\" {\n#endif\nint f(void);": false,
		"#include <vector>":                                            true,
		"struct A { void run(); };":                                    true,
		"struct A { int n = 1; };":                                     true,
		"void f(const Name &name);":                                    true,
		"namespace a { int f(); }":                                     true,
		"void mark(long n);\nvoid mark(char c);":                       true,
		"#if A\nvoid mark(long n);\n#else\nvoid mark(char c);\n#endif": false,
		"int f(int n = 1);":                                            true,
	} {
		if got := languages.Detect("a.h", []byte(source)) == cfamily.CPP; got != want {
			t.Errorf("%q is C++: %v, want %v", source, got, want)
		}
	}
}

func TestVastInputEnds(t *testing.T) {
	const n = 5000
	repeat := strings.Repeat
	for name, source := range map[string]string{
		"parentheses":  "int a = " + repeat("(", n) + "1" + repeat(")", n) + ";",
		"macro body":   "#define M " + repeat("f((T)", n) + "1" + repeat(")", n) + "\nint a = M;",
		"casts":        "#define M(x) " + repeat("(T *)", n) + "x\nint a = M(1)->b;",
		"unclosed":     "#define M " + repeat("({[", n) + "\n" + repeat("F(", n),
		"conditionals": repeat("#if A\nint a;\n#else\n", n/10) + repeat("#endif\n", n/10),
		"macro names":  repeat("NAME ", n) + "f();",
		"cycles":       "#define A(x) B(x)\n#define B(x) A(A(x))\nstruct S : S, T {}; struct T : S {}; typedef U V; typedef V U;\nint a = A(S())->b + U().c;",
	} {
		snapshot := indextest.Snapshot(t, "-- a.cc --\n"+source)
		program := resolve.Of(snapshot)
		u, err := program.Unit(snapshot.File("a.cc"))
		if err == nil {
			err = langtest.Validate(u.File, []byte(source+"\n"))
		}
		if err == nil {
			_, err = program.Uses(u, resolve.Everywhere)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
