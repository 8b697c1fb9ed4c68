package outline

import (
	"strings"
	"testing"

	"tenon/internal/facts"
	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/syntax"
)

func TestPaths(t *testing.T) {
	tree, err := sandboxtest.Shared().Parse(t.Context(), "json", []byte(`{"a": [1, /* c */ 2, {"b": 3}], "ab": null}`))
	if err != nil {
		t.Fatal(err)
	}
	for written, want := range map[string]string{
		"object/pair/@key":                        `"a" "ab"`,
		"*/*[-1]/@value":                          "null",
		"*/*[3]":                                  "",
		"//number|null":                           "1 2 3 null",
		"//array/*[2]":                            "2",
		"//array/','[1]":                          ",",
		"//pair[@key=a]/@key":                     `"a"`,
		"//pair[@key=a*|b][!@value=null]/@key":    `"a" "b"`,
		"//number[^pair]/../@key":                 `"b"`,
		"//number[!^pair] [ .. / object ] [-1]/.": "2",
	} {
		var p Path
		if err := p.UnmarshalText([]byte(written)); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, n := range p.all(tree.Root()) {
			got = append(got, n.Text())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s leads to %q, want %s", written, got, want)
		}
	}
}

func TestFaultyDefinitionsAreRefused(t *testing.T) {
	const rule = "[[declaration]]\nnode = 'a'\nkind = 'function'\n"
	for source, want := range map[string]string{
		rule:                               "declaration 1 needs",
		rule + "nam = 'b'":                 "line 4: unknown key declaration.nam",
		rule + "name = 'b[c'":              "line 4: the path",
		rule + "name = 'b/'":               "cannot be read",
		rule + "name = ''":                 "cannot be read",
		rule + `name = "b|'c"`:             "cannot be read",
		"[[declaration]]\nkind = 'gadget'": `the kind "gadget" is none of function,`,
		"[[call]]\nnode = 'a/b'":           "must be kinds of node",
		"[[call]]\nname = 'a'":             "needs a node",
		"[[flaw]]\nnode = 'a'":             "needs a node and a problem",
		"extensions = ['zig']":             "start with its only dot",
	} {
		if _, err := Read([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

// A definition that is accepted can be run on any tree.
func FuzzDefinition(f *testing.F) {
	tree, err := sandboxtest.Shared().Parse(f.Context(), "json", []byte(`{"a": [1, /* c */ 2, {"b": 3}], "a": null}`))
	if err != nil {
		f.Fatal(err)
	}
	f.Add("[[declaration]]\nnode = 'pair[@key=a*|b][!^array]'\nkind = 'field'\nname = '@key'\nqualifier = '../..//number[-1]'\nbody = '@value/*'\nlevel = 1\n" +
		"[[declaration]]\nnode = 'number|null'\nkind = 'field'\nnumbered = true\nindented = true\n" +
		"[[call]]\nnode = 'array'\nname = \"','[1]\"\n[[flaw]]\nnode = 'pair'\nrepeats = '@key'\nproblem = 'twice'\n")
	f.Fuzz(func(t *testing.T, source string) {
		d, err := Read([]byte(source))
		if err != nil || d.Check(tree.Grammar) != nil {
			return
		}
		builder := facts.NewBuilder(tree)
		d.Language("json").Extract(builder, tree.Root())
		for _, s := range builder.Finish().Symbols {
			if s.Range.Empty() || int(s.Range.End) > len(tree.Source) {
				t.Errorf("%+v", s)
			}
		}
		for node := range d.flaws(tree.Root(), nil) {
			if node == (syntax.Node{}) {
				t.Error("a flaw has no node")
			}
		}
	})
}
