package syntax

import (
	"errors"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const (
	call = iota
	name
	arguments
	comment
	skipped
	open
	closing
)

var testGrammar = &Grammar{
	Kinds:  []Kind{{"call", true}, {"name", true}, {"arguments", true}, {"comment", true}, {"ERROR", true}, {"(", false}, {")", false}},
	Fields: []string{"", "function", "argument"},
}

const testSource = "f(a #c\n?! b"

func testRecords() []Record {
	return []Record{
		{0, 11, 10, call, 0, 0},
		{0, 1, 1, name, 1, 0},
		{1, 11, 8, arguments, 0, 0},
		{1, 2, 1, open, 2, 0},
		{2, 3, 1, name, 2, 0},
		{4, 6, 1, comment, 0, FlagExtra},
		{7, 9, 2, skipped, 0, FlagError | FlagExtra},
		{8, 9, 1, skipped, 0, FlagError},
		{10, 11, 1, name, 2, 0},
		{11, 11, 1, closing, 0, FlagMissing},
	}
}

func mustTree(t *testing.T, source string, records []Record) *Tree {
	t.Helper()
	tree, err := NewTree(testGrammar, []byte(source), records)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func texts(nodes iter.Seq[Node]) string {
	var out []string
	for node := range nodes {
		out = append(out, node.Text())
	}
	return strings.Join(out, "|")
}

func TestNavigation(t *testing.T) {
	tree := mustTree(t, testSource, testRecords())
	root := tree.Root()
	list := root.ChildOfKind("arguments")
	for i, test := range [][2]any{
		{root.String(), "(call function: (name) (arguments argument: (name) (comment) (ERROR (ERROR)) argument: (name) (MISSING ))))"},
		{texts(list.Children()), "(|a|#c|?!|b|"},
		{texts(list.Parts()), "a|?!|b"},
		{texts(list.ChildrenIn("argument")), "a|b"},
		{texts(slices.Values(tree.Errors())), "?!|"},
		{list.Child("argument").Kind(), "("},
		{root.Child("function").Is("f"), true},
		{list.Has("("), true},
		{root.Has("("), false},
		{list.Part(2).Previous().Text(), "?!"},
		{list.Part(1).Next(), list.Part(2)},
		{list.Part(1).FirstChild().Next(), Node{}},
		{list.Part(3), Node{}},
		{list.FirstChild().Previous(), Node{}},
		{list.LastChild().IsMissing(), true},
		{root.LastChild(), list},
		{list.Parent(), root},
		{root.Parent(), Node{}},
		{root.Next(), Node{}},
		{root.Covering(2, 3), list.Part(0)},
		{root.Covering(2, 2), list.Part(0)},
		{root.Covering(3, 4), list},
		{root.Covering(0, 2), root},
		{root.HasError() && list.HasError() && !list.IsError(), true},
		{root.Child("function").HasError(), false},
	} {
		if test[0] != test[1] {
			t.Errorf("case %d: got %v, want %v", i, test[0], test[1])
		}
	}
}

func TestWalkSkipsWhatIsDeclined(t *testing.T) {
	var kinds []string
	mustTree(t, testSource, testRecords()).Root().LastChild().Walk(func(n Node) bool {
		kinds = append(kinds, n.Kind())
		return !n.IsError()
	})
	if got := strings.Join(kinds, " "); got != "arguments ( name comment ERROR name )" {
		t.Errorf("got %s", got)
	}
}

func TestNoneAnswersEverything(t *testing.T) {
	var none Node
	for i, n := range []Node{
		none.Parent(), none.FirstChild(), none.LastChild(), none.Next(), none.Previous(),
		none.Part(0), none.Child("a"), none.ChildOfKind("a"), none.Covering(0, 1),
	} {
		if n.Exists() {
			t.Errorf("look-up %d found a node", i)
		}
	}
	if none.Kind()+none.Field()+none.Text() != "" || none.IsNamed() || none.HasError() || none.End() != 0 {
		t.Error("none has a property")
	}
	none.Walk(func(Node) bool { t.Error("a walk visited none"); return true })
}

func TestMalformedTreesAreRefused(t *testing.T) {
	for want, damage := range map[string]func([]Record){
		"the root does not span":     func(r []Record) { r[0].Size-- },
		"node 1 has an unknown kind": func(r []Record) { r[1].Kind = 7 },
		"node 2 has an unknown kind": func(r []Record) { r[2].Field = 3 },
		"node 3 has an unknown kind": func(r []Record) { r[3].Flags = flagCut },
		"node 0 lies outside the so": func(r []Record) { r[0].End++ },
		"node 4 lies outside the so": func(r []Record) { r[4].Start = 4 },
		"node 5 has no size":         func(r []Record) { r[5].Size = 0 },
		"node 7 lies outside its pa": func(r []Record) { r[7].Size = 1<<32 - 1 },
		"node 3 lies outside its pa": func(r []Record) { r[3].Start = 0 },
		"node 8 overlaps its siblin": func(r []Record) { r[8].Start = 8 },
	} {
		records := testRecords()
		damage(records)
		if _, err := NewTree(testGrammar, []byte(testSource), records); !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := NewTree(testGrammar, nil, nil); !errors.Is(err, ErrMalformed) {
		t.Errorf("no records: got %v", err)
	}
}

func checkConsistent(t *testing.T, tree *Tree) {
	tree.Root().Walk(func(n Node) bool {
		var previous Node
		for child := range n.Children() {
			if child.Parent() != n || child.Previous() != previous || !strings.Contains(n.Text(), child.Text()) {
				t.Fatalf("inconsistent at %d: %v", child.index, tree.Records())
			}
			previous = child
		}
		if n.LastChild() != previous {
			t.Fatalf("wrong last child of %d: %v", n.index, tree.Records())
		}
		return true
	})
}

func TestWhateverIsAcceptedIsConsistent(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(1, 1)), 0
	for range 5000 {
		records := testRecords()
		for range 2 {
			r := &records[random.IntN(len(records))]
			*[]*uint32{&r.Start, &r.End, &r.Size}[random.IntN(3)] = random.Uint32N(13)
		}
		tree, err := NewTree(testGrammar, []byte(testSource), records)
		if err != nil {
			continue
		}
		accepted++
		checkConsistent(t, tree)
	}
	if accepted < 50 {
		t.Errorf("only %d trees were accepted", accepted)
	}
}

func TestDepthIsCutButErrorsBelowAreKept(t *testing.T) {
	for _, levels := range []int{MaxDepth + 1, MaxDepth + 2} {
		records := make([]Record, levels)
		for i := range records {
			records[i].Size = uint32(levels - i)
		}
		records[levels-1].Flags = FlagMissing
		tree, visited := mustTree(t, "", records), 0
		tree.Root().Walk(func(Node) bool { visited++; return true })
		if visited != MaxDepth+1 || tree.Truncated != (levels > MaxDepth+1) || len(tree.Errors()) != 1 {
			t.Errorf("%d levels: visited %d, truncated %v, %d errors", levels, visited, tree.Truncated, len(tree.Errors()))
		}
	}
}

// Each six bytes are a record.
func FuzzNewTree(f *testing.F) {
	var seed []byte
	for _, r := range testRecords() {
		seed = append(seed, byte(r.Start), byte(r.End), byte(r.Size), byte(r.Kind), r.Field, byte(r.Flags))
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		var records []Record
		for r := range slices.Chunk(data[:len(data)/6*6], 6) {
			records = append(records, Record{uint32(r[0]), uint32(r[1]), uint32(int8(r[2])), uint16(r[3]), r[4], Flags(r[5])})
		}
		if tree, err := NewTree(testGrammar, []byte(testSource), records); err == nil {
			checkConsistent(t, tree)
		}
	})
}
