package structural_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"tenon/internal/failure"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/search/structural"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

func parse(ctx context.Context, language *lang.Language, source []byte) (*syntax.Tree, error) {
	return languages.Parse(ctx, sandboxtest.Shared(), language, source)
}

func find(t *testing.T, language, pattern, source string) (*structural.Pattern, *syntax.Tree, []structural.Match) {
	t.Helper()
	p, err := structural.Compile(t.Context(), parse, languages.Named(language), pattern)
	if err != nil {
		t.Fatal(err)
	}
	tree, err := parse(t.Context(), languages.Named(language), []byte(source))
	if err != nil || tree.Root().HasError() {
		t.Fatalf("the source does not parse: %v", err)
	}
	matches, err := p.Find(t.Context(), tree)
	if err != nil {
		t.Fatal(err)
	}
	return p, tree, matches
}

// In a source, «» mark the matches.
var matching = []struct{ language, pattern, source string }{
	{"go", "time.Sleep($D)", "package p\nfunc f() { «time.Sleep(2 * x)»; «time.Sleep(\n\tx,\n)»; time.Sleep(a, b); s := \"time.Sleep(1)\" }\n"},
	{"go", "$X == $X", "package p\nvar a = «f(1) == f( 1 )» || f(1) == f(2)\n"},
	{"go", "if err != nil { return $$$R }", "package p\nfunc f() {\n«if err != nil {\nreturn nil, err\n}»\nif err != nil { g(); return }\n}\n"},
	{"go", "func ($R *T) $M($$$P) error { $$$B }", "package p\n«func (t *T) A(a, b int) error {\nx()\nreturn nil\n}»\nfunc (t *T) B() {}\n"},
	{"go", "$M.Lock()\ndefer $M.Unlock()", "package p\nfunc f() {\nx()\n«a.Lock()\ndefer a.Unlock()»\nb.Lock()\ndefer c.Unlock()\n}\n"},
	{"go", "f($A, $$$REST)", "package p\nvar a, b, c = «f(1)», «f(1, 2, 3)», f()\n"},
	{"go", "context.Context", "package p\nfunc f(c «context.Context») {}\n"},
	{"python", "print($$$A)", "«print()»\n«print(a, b, end='')»\ndef print(a): pass\n"},
	{"python", "for $X in $Y:\n    if $C:\n        a()\n    b()", "«for x in y:\n  if x:\n    a()\n  b()»\nfor x in y:\n  if x:\n    a()\n    b()\n"},
	{"python", "if $C:\n    $$$B", "«if a:\n    b()\n    c()»\nif a:\n    b()\nelse:\n    c()\n"},
	{"python", "except: $$$B", "try:\n    a()\n«except:\n    pass»\n"},
	{"python", "f('a b')", "«f('a b')»; f('a  b')\n"},
	{"typescript", "foo($X)", "interface I { foo(x): void }\nclass C { foo(x) { «foo(x)» } }\n"},
	{"typescript", "var $A = $B;", "«var a = 1»\n«var b = 2;»\nlet c = 3\n"},
	{"javascript", "function $F($$$P) { $$$B }", "«function a(x, y) { b(); c() }»\n"},
	{"tsx", "<Button $$$A />", "const x = <p>«<Button a={1} b />»<Link /></p>\n"},
	{"java", "return $X", "class C { int f() { «return 1 + 2»; } }"},
	{"java", "void $M($$$P) { $$$B }", "class C { «void f(int a, long b) { g(); }» int g() { return 1; } }"},
	{"java", "catch (Exception $E) {}", "class C { void f() { try { g(); } «catch (Exception e) { }» try {} catch (Exception e) { g(); } } }"},
	{"rust", "$X.unwrap()", "fn f() { «a.b().unwrap()»; assert_eq!(«c.unwrap()», 1); let v = vec![1, «d.unwrap()»]; }"},
	{"rust", "assert_eq!($A, $B)", "fn f() { «assert_eq!(a.b(), 1 + 2)»; assert_eq(a, b); }"},
	{"rust", "impl Drop for $T { $$$B }", "«impl Drop for A { fn drop(&mut self) {} }» impl A {}"},
	{"c", "free($P)", "void free(void *p);\nvoid f() { «free(a->b)»; }\n"},
	{"c", "$A * $B", "void f(int *p) { g(«a * b»); }\n"},
	{"cpp", "std::move($X)", "void f() { g(«std::move(a)»); }\n"},
	{"bash", "rm -rf $DIR", "«rm -rf \"$x\"»\nrm -f y\n"},
}

func unmarked(source string) string { return strings.NewReplacer("«", "", "»", "").Replace(source) }

func TestFindsExactlyTheMarkedCode(t *testing.T) {
	for _, c := range matching {
		t.Run(c.language+" "+c.pattern, func(t *testing.T) {
			marked := unmarked(c.source)
			_, _, matches := find(t, c.language, c.pattern, marked)
			for _, m := range slices.Backward(matches) {
				marked = marked[:m.Start] + "«" + marked[m.Start:m.End] + "»" + marked[m.End:]
			}
			if marked != c.source {
				t.Errorf("got\n%s", marked)
			}
		})
	}
}

var rewrites = []struct {
	language, pattern, template, source, want string
	refused                                   int
}{
	{"python", "old($X)", "a = $X\nnew(a)", "def f():\n    if x:\n        old(1)\n", "def f():\n    if x:\n        a = 1\n        new(a)\n", 0},
	{"python", "old($X)", "a = $X\nnew(a)", "if x: old(1)\n", "if x: old(1)\n", 1},
	{"python", "if $C:\n    $$$B", "with lock:\n    if $C:\n        $$$B", "if a:\n  b('''x\n  y''')\n  c()\n", "with lock:\n    if a:\n        b('''x\n  y''')\n        c()\n", 0},
	{"python", "lt($A, $B)", "$A < $B", "x = lt(a, b) == c\n", "x = (a < b) == c\n", 0},
	{"javascript", "double($X)", "$X * 2", "y = double(a + b) + double(c); z = double(d).e", "y = (a + b) * 2 + c * 2; z = (d * 2).e", 0},
	{"javascript", "f($X)", "g($X)", "f(f(1))", "g(g(1))", 0},
	{"javascript", "f($$$A)", "g(0, $$$A)", "f(); f(1, /* two */ 2 /* end */)", "g(0); g(0, 1, /* two */ 2 /* end */)", 0},
	{"javascript", "f($A, $B)", "f($B, $A)", "f(1, /* two */ 2); f(3, 4)", "f(1, /* two */ 2); f(4, 3)", 1},
	{"javascript", "log($$$A)", "", "a();\n  log(1);\nif (c)\n  log(2);\nb();\n", "a();\nif (c)\n  ;\nb();\n", 0},
	{"c", "f($X);", "a($X); b();", "void g() { if (c) f(1); f(2); }", "void g() { if (c) f(1); a(2); b(); }", 1},
	{"go", "for $I := 0; $I < $N; $I++ { $$$B }", "for $I := range $N {\n\t$$$B\n}", "package p\nfunc f() {\n\tfor i := 0; i < n; i++ {\n\t\t// one\n\t\ta()\n\t\tb() // two\n\t}\n}\n",
		"package p\nfunc f() {\n\tfor i := range n {\n\t\t// one\n\t\ta()\n\t\tb() // two\n\t}\n}\n", 0},
	{"rust", "len($X)", "$X.len()", "fn f() { assert!(len(&a) > 0); }", "fn f() { assert!((&a).len() > 0); }", 0},
	{"javascript", "mk($X)", "{ v: $X }", "a = () => mk(1);\nmk(2).v;\nf(mk(3));\n", "a = () => ({ v: 1 });\n({ v: 2 }).v;\nf({ v: 3 });\n", 0},
	{"javascript", "lazy($X)", "() => $X", "a = lazy({ v });\nb = lazy({});\n", "a = () => ({ v });\nb = () => ({});\n", 0},
	{"javascript", "log($X)", "{ a(); b($X); }", "if (on) log(1)\n", "if (on) { a(); b(1); }\n", 0},
	{"javascript", "get($X)", "$X.value", "q = r\nget(a || b)\nget(c)\n", "q = r\nget(a || b)\nc.value\n", 1},
	{"javascript", "or($A, $B)", "$A ?? $B", "a = or(x && y, z);\n", "a = (x && y) ?? z;\n", 0},
	{"javascript", "pow($A, $B)", "$A ** $B", "a = pow(-x, -y);\n", "a = (-x) ** -y;\n", 0},
	{"typescript", "len($X)", "$X.length", "a = len(x as any);\n", "a = (x as any).length;\n", 0},
	{"python", "c($A)", "$A if k else 0", "a = p if c(x) else c(y)\n", "a = p if (x if k else 0) else y if k else 0\n", 0},
	{"rust", "lt($A, $B)", "$A < $B", "fn f() { g(lt(x as u8, y), lt(x, y) == z); }", "fn f() { g((x as u8) < y, (x < y) == z); }", 0},
	{"bash", "old $A", "new $A \"$HOME\"", "old x\n", "new x \"$HOME\"\n", 0},
}

func TestRewrites(t *testing.T) {
	for _, c := range rewrites {
		t.Run(c.language+" "+c.pattern, func(t *testing.T) {
			p, tree, matches := find(t, c.language, c.pattern, c.source)
			template, err := p.Template(t.Context(), c.template)
			if err != nil {
				t.Fatal(err)
			}
			splices, refused, err := template.Rewrite(t.Context(), tree, matches)
			if err != nil {
				t.Fatal(err)
			}
			got, err := text.Decode([]byte(c.source)).Apply(splices)
			if err != nil || string(got.Text) != c.want || len(refused) != c.refused {
				t.Errorf("got %v, refused %v and\n%s", err, refused, got.Text)
			}
		})
	}
}

func TestRefusesWhatIsNoPattern(t *testing.T) {
	for _, pattern := range []string{"", "$X", "f(", "a) + (b", "f() // why", "}\nfunc g() {"} {
		if _, err := structural.Compile(t.Context(), parse, languages.Named("go"), pattern); !failure.Is(err, failure.InvalidInput) {
			t.Errorf("%q: got %v", pattern, err)
		}
	}
}

// FuzzRewrite checks that matches and holes lie inside the source, and that splices apply.
func FuzzRewrite(f *testing.F) {
	number := func(name string) uint8 { return uint8(slices.Index(languages.All, languages.Named(name))) }
	for _, c := range matching {
		f.Add(number(c.language), c.pattern, c.pattern, unmarked(c.source))
	}
	for _, c := range rewrites {
		f.Add(number(c.language), c.pattern, c.template, c.source)
	}
	f.Fuzz(func(t *testing.T, number uint8, pattern, replacement, source string) {
		language, doc := languages.All[int(number)%len(languages.All)], text.Decode([]byte(source))
		p, err := structural.Compile(t.Context(), parse, language, pattern)
		if err != nil || doc.IsBinary() {
			return
		}
		tree, err := parse(t.Context(), language, doc.Text)
		if err != nil {
			return
		}
		matches, _ := p.Find(t.Context(), tree)
		for _, m := range matches {
			for _, word := range structural.Words(pattern) {
				if !strings.Contains(string(doc.Text[m.Start:m.End]), word) {
					t.Fatalf("the match %v lacks %q, by which files are chosen", m.Span, word)
				}
			}
			for _, c := range m.Captures {
				if c.Start < m.Start || c.End > m.End {
					t.Fatalf("the hole %v lies outside its match %v", c.Span, m.Span)
				}
			}
		}
		template, err := p.Template(t.Context(), replacement)
		if err != nil {
			return
		}
		splices, _, _ := template.Rewrite(t.Context(), tree, matches)
		for i, splice := range splices {
			if splice.Start > splice.End || splice.End > len(doc.Text) || i > 0 && splice.Start < splices[i-1].End {
				t.Fatalf("the splices %v do not apply", splices)
			}
		}
	})
}
