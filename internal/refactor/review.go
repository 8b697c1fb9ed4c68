package refactor

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tenon/internal/edit"
	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
	"tenon/internal/target"
	"tenon/internal/text"
)

// The bounds that keep a review cheap and its reply short.
const (
	maxReviewed   = 40
	maxLeftBehind = 15
)

// reviewer compares the workspace before and after a change.
type reviewer struct {
	draft         *edit.Draft
	before, after *index.Snapshot
	moved         map[string]string
	lineMaps      map[*index.File][]int
}

// review lists the code that a change leaves behind: uses of what it removes, and
// unchanged uses and overrides of what it gives another signature. It only advises.
func review(ctx context.Context, d *edit.Draft, changes []edit.SymbolChange) error {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c edit.SymbolChange) bool {
		return c.Change != edit.Removed && c.Change != edit.SignatureChanged
	})
	checksItself := func(e edit.Edit) bool { return e.Op == "rename" || e.Op == "imports" }
	if len(changes) == 0 || !slices.ContainsFunc(d.Edits(), func(e edit.Edit) bool { return !checksItself(e) }) {
		return nil
	}
	if !d.Indexed(ctx) {
		d.Limit("callers left behind were not looked for, since indexing is under way")
		return nil
	}
	if len(changes) > maxReviewed {
		d.Limit("callers left behind were looked for only for the first %d of %d symbols", maxReviewed, len(changes))
	}
	err := reviewAll(ctx, d, changes[:min(len(changes), maxReviewed)])
	if err != nil && ctx.Err() == nil {
		d.Limit("callers left behind were not looked for: %v", err)
	}
	return ctx.Err()
}

func reviewAll(ctx context.Context, d *edit.Draft, changes []edit.SymbolChange) (err error) {
	r := &reviewer{draft: d, moved: map[string]string{}, lineMaps: map[*index.File][]int{}}
	if r.before, err = d.Before(ctx); err != nil {
		return err
	}
	if r.after, err = d.After(ctx); err != nil {
		return err
	}
	for _, move := range d.Moves() {
		r.moved[move.From] = move.To
	}
	for _, change := range changes {
		written := change.Target
		if change.Formerly != "" {
			written = change.Formerly
		}
		place, err := target.Locate(ctx, r.before, written)
		if err != nil {
			return err
		}
		if place.Snapshot != r.before || place.Kind != target.Declaration || place.File.Data {
			continue // the index skips its file or it is no code, so nothing is bound to it
		}
		symbol, err := resolve.Of(r.before).Symbol(place.File, place.Symbol)
		if err == nil {
			err = r.review(ctx, symbol, change)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reviewer) review(ctx context.Context, s lang.Symbol, change edit.SymbolChange) error {
	isRemoved, what := change.Change == edit.Removed, change.Target+", which was removed"
	if !isRemoved {
		if s.Kind().IsType() || s.Kind().IsContainer() || s.Kind() == facts.Impl {
			return nil // its head says nothing about how it is used
		}
		what = change.Target + ", whose signature changed"
	}
	if isRemoved {
		if err := r.noteRenumbering(s); err != nil {
			return err
		}
	}
	program := resolve.Of(r.before)
	references, err := program.References(ctx, s)
	if err != nil {
		return err
	}
	groups, callsFit := map[string][]edit.Mention{}, !isRemoved && r.takesOldCalls(ctx, s, change)
	for _, reference := range references {
		verb := "uses "
		switch {
		case reference.Certainty == resolve.Possible:
			verb = "may use "
		case r.before.File(reference.Unit.Path).Role == index.Test:
			verb = "tests "
		}
		if !isRemoved && reference.Expr().Role == facts.AsImport || callsFit && reference.Expr().Role == facts.AsCall {
			continue
		}
		m, err := r.leftBehind(s, reference, isRemoved)
		if err != nil {
			return err
		}
		if m != nil {
			m.Reason = verb + what
			groups[verb] = append(groups[verb], *m)
		}
	}
	if groups["overrides "], err = r.unchangedOverrides(s, "overrides "+what); err != nil {
		return err
	}
	for _, verb := range []string{"uses ", "overrides ", "tests ", "may use "} {
		mentionSome(r.draft, slices.Compact(groups[verb]), maxLeftBehind)
	}
	return nil
}

// noteRenumbering warns if the constant after the removed s stays, and took its value from its place.
func (r *reviewer) noteRenumbering(s lang.Symbol) error {
	countsOn, i := s.Unit.Language.Editing.CountsOn, int(s.Decl().Symbol)+1
	if countsOn == nil || s.Listed() == nil || i == len(s.Unit.Symbols) {
		return nil
	}
	next := &s.Unit.Symbols[i]
	doc, err := r.before.Document(r.before.File(s.Unit.Path))
	if err != nil || !countsOn(s.Listed(), next, doc.Text) {
		return err
	}
	now, err := r.follow(s.Unit.Path, next.NameSpan, false)
	if now != nil {
		r.draft.Note("%s took its value from its place after %s; check it and those below", next.Name, s.Name())
	}
	return err
}

// leftBehind returns where a reference stands afterwards, if it needs a look.
func (r *reviewer) leftBehind(s lang.Symbol, reference resolve.Reference, isRemoved bool) (*edit.Mention, error) {
	span := reference.Span()
	now, err := r.follow(reference.Unit.Path, span, !isRemoved)
	if err != nil || now == nil {
		return nil, err
	}
	if isRemoved && reference.Certainty != resolve.Possible && now.file.Status.HasFacts() {
		program := resolve.Of(r.after)
		u, err := program.Unit(now.file)
		if err != nil {
			return nil, err
		}
		uses, err := program.Uses(u, facts.Span{Start: uint32(now.at), End: uint32(now.at) + 1})
		if err != nil || len(uses) == 0 || slices.ContainsFunc(uses, func(use resolve.Use) bool { return use.Op() == reference.Op() && isServed(use, s) }) {
			return nil, err
		}
	}
	m := mention("", now.file.Path, now.doc, now.at)
	return &m, nil
}

// isServed reports whether a use of the removed s has found something else, as
// when s moved or was an override. Another overload is no substitute.
func isServed(use resolve.Use, s lang.Symbol) bool {
	m := use.Meaning
	if s.Kind() == facts.Constructor {
		m = use.Constructors
	}
	if m.Sure && m.Via.Exists() && m.Type.Is(lang.Outside) {
		return true
	}
	return slices.ContainsFunc(m.Symbols, func(other lang.Symbol) bool {
		return other.Listed() == nil || other.Listed().Overload == s.Listed().Overload
	})
}

func (r *reviewer) unchangedOverrides(s lang.Symbol, reason string) (mentions []edit.Mention, err error) {
	if !s.Kind().IsCallable() {
		return nil, nil
	}
	overrides, err := resolve.Of(r.before).Implementations(s)
	if err != nil {
		return nil, err
	}
	for _, override := range overrides {
		now, err := r.follow(override.Unit.Path, override.Listed().NameSpan, true)
		if err != nil {
			return nil, err
		}
		if now != nil {
			mentions = append(mentions, mention(reason, now.file.Path, now.doc, now.at))
		}
	}
	return mentions, nil
}

// location is an offset in a file after the change.
type location struct {
	file *index.File
	doc  *text.Document
	at   int
}

// follow returns where a name stands after the change, or nil if it is gone. With
// untouched set, it also returns nil if the code around the name was changed.
func (r *reviewer) follow(path string, name facts.Span, untouched bool) (*location, error) {
	before := r.before.File(path)
	if to, ok := r.moved[path]; ok {
		path = to
	}
	after := r.after.File(path)
	if after == nil {
		return nil, nil
	}
	old, err := r.before.Document(before)
	if err != nil {
		return nil, err
	}
	doc, err := r.after.Document(after)
	if err != nil {
		return nil, err
	}
	if before.Hash == after.Hash {
		return &location{after, doc, int(name.Start)}, nil
	}
	lines := r.lineMap(before, old, doc)
	first := old.Line(int(name.Start))
	if line := lines[first]; line != 0 {
		for last := old.Line(endOfArguments(old.Text, int(name.End)) - 1); untouched && last > first; last-- {
			if lines[last]-line != last-first {
				return nil, nil
			}
		}
		return &location{after, doc, doc.LineStart(line) + int(name.Start) - old.LineStart(first)}, nil
	}
	if untouched {
		return nil, nil
	}
	// The line was rewritten: look between the nearest lines that were not.
	above, below := first, first
	for above > 0 && lines[above] == 0 {
		above--
	}
	for below < len(lines)-1 && lines[below] == 0 {
		below++
	}
	start, end := doc.LineStart(lines[above]+1), doc.LineStart(lines[below])
	for at := range text.Occurrences(doc.Text[start:max(start, end)], string(old.Text[name.Start:name.End])) {
		return &location{after, doc, start + at}, nil
	}
	return nil, nil
}

// lineMap gives the new number of each line that a change keeps, and 0 for the
// others. Its last entry stands for the end of the file.
func (r *reviewer) lineMap(f *index.File, old, now *text.Document) []int {
	if lines := r.lineMaps[f]; lines != nil {
		return lines
	}
	lines, edits, shift := make([]int, old.LineCount()+2), udiff.Lines(string(old.Text), string(now.Text)), 0
	for line := 1; line <= old.LineCount(); line++ {
		start := old.LineStart(line)
		for ; len(edits) > 0 && edits[0].End <= start; edits = edits[1:] {
			shift += strings.Count(edits[0].New, "\n") - bytes.Count(old.Text[edits[0].Start:edits[0].End], []byte("\n"))
		}
		if len(edits) == 0 || start < edits[0].Start {
			lines[line] = line + shift
		}
	}
	lines[len(lines)-1] = now.LineCount() + 1
	r.lineMaps[f] = lines
	return lines
}

// endOfArguments returns the end of the parentheses that open at an offset, or the offset.
func endOfArguments(source []byte, at int) int {
	if !bytes.HasPrefix(source[at:], []byte("(")) {
		return at
	}
	depth := 0
	for i, c := range source[at:] {
		switch c {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return at + i + 1
			}
		}
	}
	return at
}
