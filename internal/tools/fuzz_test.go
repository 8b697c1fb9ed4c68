package tools

import (
	"bytes"
	"testing"

	"tenon/internal/failure"
)

func FuzzCursor(f *testing.F) {
	f.Add(cursor{position: position{300, 2}}.String())
	f.Fuzz(func(t *testing.T, written string) {
		if c, _ := parseCursor(written, digest{}); c != nil {
			if again, err := parseCursor(c.String(), digest{}); err != nil || *again != *c || c.item < 0 || c.part < 0 {
				t.Errorf("%+v became %+v, %v", c, again, err)
			}
		}
	})
}

// Arguments are refused as invalid, or brought to a form that a second coercion leaves alone.
func FuzzArguments(f *testing.F) {
	f.Add([]byte(`{"pattern":"\ud83d\ude00","kind":"Text","depth":"2","timeout":1e2,"regex":"true","files":"[\"a\"]","checks":"test,lint","env":{"A":1},"edits":{"op":"patch"}}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		settle := func(raw []byte) ([]byte, error) {
			given, err := parseArguments(raw)
			if err == nil {
				given, err = coerce(everyType, given, "")
			}
			return mustEncode(given), err
		}
		once, err := settle(raw)
		if err != nil {
			if !failure.Is(err, failure.InvalidInput) {
				t.Fatal(err)
			}
		} else if twice, err := settle(once); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("%s became %s, %v", once, twice, err)
		}
	})
}
