package index

import (
	"os"
	"reflect"
	"strconv"
	"testing"

	"tenon/internal/facts"
)

func TestDatabaseStaysBoundedAndKeepsWhatIsInUse(t *testing.T) {
	d := newDatabase(t.TempDir(), t.TempDir())
	defer d.close()
	gone := newDatabase("", "")
	gone.path, gone.root = d.path, d.root+"/gone"
	defer gone.close()
	save := func(d *database, root int64, path string, n byte) *content {
		c := &content{key: contentKey{n}}
		c.unsaved.Store(&blobs{body: seal(compress(nil)), outline: make([]byte, 1<<20)})
		d.saveFile(root, path, fileState{}, c)
		d.saveContent(c)
		d.flush()
		return c
	}
	kept, orphan := save(d, 1, "kept.go", 0), save(gone, 2, "kept.go", 1)
	var recent *content
	for n := range byte(100) {
		recent = save(d, 1, "edited.go", n+2)
	}
	save(d, 1, "edited.go", 200)
	if d.content(kept.key) == nil || d.content(recent.key) == nil || d.content(orphan.key) != nil || d.lastError() != nil {
		t.Errorf("the wrong contents were dropped (%v)", d.lastError())
	}
	if info, err := os.Stat(d.path); err != nil || info.Size() > 3*minSpareBytes {
		t.Errorf("%v, %v", info, err)
	}
}

func TestNameFilterIsSelective(t *testing.T) {
	var names []string
	for i := range 300 {
		names = append(names, "name"+strconv.Itoa(i))
	}
	filter, admitted := newNameFilter(names), 0
	for i := range 100_000 {
		if filter.admits(hashName("name" + strconv.Itoa(i))) {
			admitted++
		} else if i < len(names) {
			t.Fatalf("%s is missing", names[i])
		}
	}
	if admitted > len(names)+120 {
		t.Errorf("%d absent names were admitted", admitted-len(names))
	}
}

func TestRecentDropsTheLeastRecentlyUsed(t *testing.T) {
	var r recent
	key := func(n byte) recentKey { return recentKey{content: contentKey{n}} }
	for n := range byte(20) {
		retain(&r, key(n), &n, recentLimit/5)
		recall[byte](&r, key(0))
	}
	if recall[byte](&r, key(0)) == nil || recall[byte](&r, key(1)) != nil || *recall[byte](&r, key(19)) != 19 || r.cost > recentLimit {
		t.Errorf("%d items cost %d", len(r.items), r.cost)
	}
}

func FuzzDecodeSummary(f *testing.F) {
	outline := &facts.Outline{Package: "p", Symbols: []facts.Symbol{
		{Name: "T", Kind: facts.Struct, Parent: facts.NoSymbol}, {Name: "field", Kind: facts.Field},
	}}
	sample := (&content{pkg: "p", roster: newRoster(outline, func(int) int { return 1 }), mentions: newNameFilter([]string{"T"})}).encodeSummary()
	f.Add(sample[:len(sample)-4])
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := decodeSummary(contentKey{}, seal(data))
		if err != nil {
			return
		}
		for i := range c.roster.Len() {
			_ = c.roster.Name(i) + c.roster.Owner(i) + c.roster.Kind(i).String()
		}
		c.mentions.admits(1)
		if again, err := decodeSummary(contentKey{}, c.encodeSummary()); err != nil || !reflect.DeepEqual(again, c) {
			t.Errorf("%+v became %+v, %v", c, again, err)
		}
	})
}

func FuzzDecodeFileState(f *testing.F) {
	sample := fileState{hash: [32]byte{1}, binary: true, language: "go"}.encode()
	f.Add(sample[:len(sample)-4])
	f.Fuzz(func(t *testing.T, data []byte) {
		if state, err := decodeFileState(seal(data)); err == nil {
			if again, err := decodeFileState(state.encode()); err != nil || again != state {
				t.Errorf("%+v became %+v, %v", state, again, err)
			}
		}
	})
}
