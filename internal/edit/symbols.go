package edit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lazy"
	"tenon/internal/target"
)

// SymbolChange is what a change does to one symbol.
type SymbolChange struct {
	// Target names it after the change; if it was removed, before.
	Target string       `json:"target"`
	Change SymbolEffect `json:"change"`
	// Version is given where the caller wrote the symbol's whole text.
	Version string `json:"version,omitempty"`
	// Signature and Was are set where the signature changed.
	Signature string `json:"signature,omitempty"`
	Was       string `json:"was,omitempty"`
	// Formerly names it before the change, where that differs from Target.
	Formerly string `json:"formerly,omitempty"`
}

// SymbolEffect is the way in which a symbol changed.
type SymbolEffect string

// The effects.
const (
	Added            SymbolEffect = "added"
	Removed          SymbolEffect = "removed"
	SignatureChanged SymbolEffect = "signature"
	Modified         SymbolEffect = "modified"
)

func (p parsed) source(symbol *facts.Symbol) []byte {
	return p.doc.Text[symbol.Range.Start:symbol.Range.End]
}

// compare lists the symbols that differ. An added or removed symbol stands for
// its members, and a changed member for the symbols around it.
func (d *Draft) compare(before, after parsed) (changes []SymbolChange, notes []string) {
	c := comparison{before: before, after: after, written: d.written, explained: map[int]bool{}}
	c.earlier, c.later = facts.Pair(before.outline, after.outline, before.doc.Text, after.doc.Text)
	c.oldNames, c.names = before.outline.Selectors(), after.outline.Selectors()
	changes = c.removed()
	removed := len(changes)
	for i, symbol := range slices.Backward(after.outline.Symbols) { // members first
		change, written, differs := c.changeOf(i)
		if !differs || symbol.Flags.Has(facts.Local) && (change.Change == Added || !written) {
			continue
		}
		if written && before.path != "" {
			change.Version = after.doc.RangeVersion(int(symbol.Range.Start), int(symbol.Range.End))
		}
		changes, c.explained[symbol.Parent] = append(changes, change), true
	}
	slices.Reverse(changes[removed:])
	slices.Reverse(c.notes)
	return changes, c.notes
}

// comparison pairs the symbols of two states of a file.
type comparison struct {
	before, after   parsed
	earlier, later  []int
	oldNames, names []string
	written         map[string]bool
	// explained holds the later symbols of which a member is listed.
	explained map[int]bool
	notes     []string
}

func (c *comparison) removed() (changes []SymbolChange) {
	for i, symbol := range c.before.outline.Symbols {
		parent := symbol.Parent
		if c.later[i] != facts.NoSymbol || symbol.Flags.Has(facts.Local) || parent != facts.NoSymbol && c.later[parent] == facts.NoSymbol {
			continue
		}
		changes = append(changes, SymbolChange{Target: target.Symbol(c.before.path, c.oldNames[i]), Change: Removed})
		if parent != facts.NoSymbol {
			c.explained[c.later[parent]] = true
		}
	}
	return changes
}

// changeOf returns how the later symbol i came about and whether an edit wrote it.
// It does not differ if it is the same, or if another symbol's change stands for it.
func (c *comparison) changeOf(i int) (change SymbolChange, written, differs bool) {
	symbol, was := &c.after.outline.Symbols[i], c.earlier[i]
	change = SymbolChange{Target: target.Symbol(c.after.path, c.names[i]), Change: Added}
	if was == facts.NoSymbol {
		return change, true, symbol.Parent == facts.NoSymbol || c.earlier[symbol.Parent] != facts.NoSymbol
	}
	old := &c.before.outline.Symbols[was]
	if bytes.Equal(c.before.source(old), c.after.source(symbol)) {
		return change, false, false
	}
	formerly := target.Symbol(c.before.path, c.oldNames[was])
	if change.Change, written = Modified, c.written[formerly]; formerly != change.Target {
		change.Formerly = formerly
	}
	if !facts.SameSignature(old, symbol) {
		change.Change, change.Signature, change.Was = SignatureChanged, symbol.Signature, old.Signature
	}
	c.notes = append(c.notes, losses(change.Target, c.before, c.after, old, symbol)...)
	if c.explained[i] && change.Change == Modified && !written {
		c.explained[symbol.Parent] = true
		return change, false, false
	}
	return change, written, true
}

// losses notes what a symbol had that is easily dropped by mistake.
func losses(name string, before, after parsed, old, now *facts.Symbol) []string {
	var lost []string
	if old.Doc != "" && now.Doc == "" {
		lost = append(lost, "its doc comment")
	}
	kept := decorators(after, now)
	for _, decorator := range decorators(before, old) {
		if !slices.Contains(kept, decorator) {
			lost = append(lost, decorator)
		}
	}
	if old.Flags.Has(facts.Exported) && !now.Flags.Has(facts.Exported) {
		lost = append(lost, "its export")
	}
	if lost == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s lost %s", name, strings.Join(lost, " and "))}
}

var (
	decorator = lazy.Regexp(`(?:^|\s)(@[\pL_][\w.]*|#\[[\w:]+|\[\[[\w:]+)`)
	comment   = lazy.Regexp(`(?s)/\*.*?\*/|(?m:^[ \t]*(?://|#[^\[])[^\n]*)`)
)

// decorators returns the names of the decorators and attributes before a symbol's name.
func decorators(p parsed, symbol *facts.Symbol) []string {
	if symbol.NameSpan.Start <= symbol.Range.Start {
		return nil
	}
	return DecoratorsIn(p.doc.Text[symbol.Range.Start:symbol.NameSpan.Start])
}

// DecoratorsIn returns the names of the decorators and attributes in some source, outside its comments.
func DecoratorsIn(source []byte) (names []string) {
	for _, match := range decorator().FindAllSubmatch(comment().ReplaceAll(source, nil), -1) {
		names = append(names, string(match[1])+strings.Repeat("]", bytes.Count(match[1], []byte("["))))
	}
	return names
}
