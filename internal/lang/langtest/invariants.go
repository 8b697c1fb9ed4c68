package langtest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/resolve"
	"tenon/internal/sandbox/sandboxtest"
)

// Validate says what is wrong with facts that were extracted from source.
func Validate(file *facts.File, source []byte) error {
	outline, err := facts.DecodeOutline(file.Encode())
	if err != nil {
		return fmt.Errorf("the outline: %w", err)
	}
	decoded, err := facts.DecodeBody(outline, file.EncodeBody())
	if err != nil {
		return fmt.Errorf("the body: %w", err)
	}
	if !slices.Equal(decoded.Symbols, file.Symbols) || !slices.Equal(decoded.Exprs, file.Exprs) || !bytes.Equal(decoded.EncodeBody(), file.EncodeBody()) {
		return fmt.Errorf("the facts change when they are stored")
	}
	for i := range file.Symbols {
		s := &file.Symbols[i]
		inside := func(part facts.Span) bool {
			return part.Empty() || s.Range.Start <= part.Start && part.End <= s.Range.End
		}
		if s.Range.Empty() || int(s.Range.End) > len(source) || !inside(s.NameSpan) || !inside(s.Body) {
			return fmt.Errorf("%s has the range %v, name %v and body %v", s.Name, s.Range, s.NameSpan, s.Body)
		}
	}
	for i := range file.Exprs {
		e := &file.Exprs[i]
		if name := file.Names[e.Name]; e.IsUse() && (name == "" || int(e.At) > len(source) || !bytes.HasPrefix(source[e.At:], []byte(name))) {
			return fmt.Errorf("a use of %q is not written at offset %d", name, e.At)
		}
	}
	return nil
}

func (f *fixture) checkFacts(path string, file *facts.File, source []byte) {
	if err := Validate(file, source); err != nil {
		f.Errorf("%s: %v", path, err)
	}
}

func checkPrelude(t *testing.T, family *lang.Family) {
	for _, file := range txtar.Parse([]byte(family.Prelude)).Files {
		extracted, err := languages.Extract(t.Context(), sandboxtest.Shared(), languages.Detect(file.Name, file.Data), file.Data)
		if err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
		for _, span := range extracted.Errors {
			t.Errorf("%s: syntax error on line %d", file.Name, 1+bytes.Count(file.Data[:span.Start], []byte("\n")))
		}
	}
}

// bindings describes what every use binds to, asking in the given order.
func (f *fixture) bindings(order func([]facts.Expr)) map[string]string {
	program, found := resolve.New(f.snapshot), map[string]string{}
	for _, own := range f.units {
		u, err := program.Unit(f.snapshot.File(own.Path))
		f.must(err)
		exprs := slices.DeleteFunc(slices.Clone(u.Exprs), func(e facts.Expr) bool { return !e.IsUse() })
		order(exprs)
		for _, e := range exprs {
			uses, err := program.Uses(u, facts.Span{Start: e.At, End: e.At + 1})
			f.must(err)
			description := fmt.Sprint(uses[0].Meaning.Sure)
			for _, s := range uses[0].Meaning.Symbols {
				if f.documents[s.Unit.Path] != nil {
					description += " " + f.place(s.Unit, s.Decl().At)
				} else {
					description += fmt.Sprintf(" %s@%d", s.Unit.Path, s.Decl().At)
				}
			}
			found[f.place(u, e.At)] = description
		}
	}
	return found
}

// checkOrderOfAsking checks that no answer depends on what was asked before.
func (f *fixture) checkOrderOfAsking() {
	forwards := f.bindings(func([]facts.Expr) {})
	slices.Reverse(f.units)
	defer slices.Reverse(f.units)
	for place, got := range f.bindings(slices.Reverse) {
		if got != forwards[place] {
			f.Errorf("%s binds to %q, but to %q if asked in another order", place, forwards[place], got)
		}
	}
}

// damagedCopies is how many times each file is damaged.
const damagedCopies = 4

// checkDamagedSources checks that code with pieces cut out still gives sound
// facts, and that resolving it ends without a fault.
func (f *fixture) checkDamagedSources() {
	random := rand.New(rand.NewPCG(1, 2))
	for range damagedCopies {
		var changes []index.Change
		for _, u := range f.units {
			source := slices.Clone(f.documents[u.Path].Text)
			for range min(3, len(source)/40) {
				at := random.IntN(len(source) - 10)
				source = slices.Delete(source, at, at+1+random.IntN(9))
			}
			changes = append(changes, index.Change{Path: u.Path, Content: bytes.ToValidUTF8(source, nil)})
		}
		damaged, err := f.snapshot.Overlay(f.Context(), changes)
		f.must(err)
		for _, change := range changes {
			if file := damaged.File(change.Path); file.IsCode() {
				u, err := resolve.Of(damaged).Unit(file)
				if err == nil {
					err = Validate(u.File, change.Content)
				}
				if err == nil {
					_, err = resolve.Of(damaged).Uses(u, resolve.Everywhere)
				}
				if err != nil {
					f.Fatalf("%s, damaged: %v\n%s", change.Path, err, change.Content)
				}
			}
		}
	}
}
