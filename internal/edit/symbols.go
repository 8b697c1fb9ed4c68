package edit

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tenon/internal/facts"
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
	old, now := before.outline.Symbols, after.outline.Symbols
	earlier, later := facts.Pair(before.outline, after.outline, before.doc.Text, after.doc.Text)
	oldNames, names := before.outline.Selectors(), after.outline.Selectors()
	explained := map[int]bool{}
	for i := range old {
		if parent := old[i].Parent; later[i] == facts.NoSymbol && !old[i].Flags.Has(facts.Local) && (parent == facts.NoSymbol || later[parent] != facts.NoSymbol) {
			changes = append(changes, SymbolChange{Target: target.Symbol(before.path, oldNames[i]), Change: Removed})
			if parent != facts.NoSymbol {
				explained[later[parent]] = true
			}
		}
	}
	removed := len(changes)
	for i := range slices.Backward(now) {
		symbol, parent := &now[i], now[i].Parent
		change := SymbolChange{Target: target.Symbol(after.path, names[i]), Change: Added}
		written := true
		if was := earlier[i]; was != facts.NoSymbol {
			if bytes.Equal(before.source(&old[was]), after.source(symbol)) {
				continue
			}
			formerly := target.Symbol(before.path, oldNames[was])
			if change.Change, written = Modified, d.written[formerly]; formerly != change.Target {
				change.Formerly = formerly
			}
			if !facts.SameSignature(&old[was], symbol) {
				change.Change, change.Signature, change.Was = SignatureChanged, symbol.Signature, old[was].Signature
			}
			notes = append(notes, losses(change.Target, before, after, &old[was], symbol)...)
			if explained[i] && change.Change == Modified && !written {
				explained[parent] = true
				continue
			}
		} else if parent != facts.NoSymbol && earlier[parent] == facts.NoSymbol {
			continue
		}
		if symbol.Flags.Has(facts.Local) && (change.Change == Added || !written) {
			continue
		}
		if written && before.path != "" {
			change.Version = after.doc.RangeVersion(int(symbol.Range.Start), int(symbol.Range.End))
		}
		changes, explained[parent] = append(changes, change), true
	}
	slices.Reverse(changes[removed:])
	slices.Reverse(notes)
	return changes, notes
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
	decorator = regexp.MustCompile(`(?:^|\s)(@[\pL_][\w.]*|#\[[\w:]+|\[\[[\w:]+)`)
	comment   = regexp.MustCompile(`(?s)/\*.*?\*/|(?m:^[ \t]*(?://|#[^\[])[^\n]*)`)
)

// decorators returns the names of the decorators and attributes before a symbol's name.
func decorators(p parsed, symbol *facts.Symbol) []string {
	if symbol.NameSpan.Start <= symbol.Range.Start {
		return nil
	}
	var names []string
	head := comment.ReplaceAll(p.doc.Text[symbol.Range.Start:symbol.NameSpan.Start], nil)
	for _, match := range decorator.FindAllSubmatch(head, -1) {
		names = append(names, string(match[1])+strings.Repeat("]", bytes.Count(match[1], []byte("["))))
	}
	return names
}
