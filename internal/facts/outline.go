package facts

import (
	"sort"
	"strconv"
	"strings"
	"sync/atomic"
)

// Span is a range of bytes in a file's decoded text.
type Span struct{ Start, End uint32 }

// Holds reports whether the byte at offset lies in s.
func (s Span) Holds(offset uint32) bool { return s.Start <= offset && offset < s.End }

// Empty reports whether s holds no byte.
func (s Span) Empty() bool { return s.Start >= s.End }

// NoSymbol is the index of no symbol.
const NoSymbol = -1

// Outline is the part of a file's facts that people look for.
type Outline struct {
	// Symbols are ordered by where they start, outer ones first.
	Symbols []Symbol
	// Package is the package that the file declares itself part of, if any.
	Package string
	// Generated reports that the file says a program wrote it.
	Generated bool
	// Errors are the first places that did not parse; ErrorCount counts all.
	Errors     []Span
	ErrorCount int
	// TooDeep reports that the most deeply nested code was left out.
	TooDeep bool

	selectors atomic.Pointer[[]string]
}

// Partial reports whether some of the file was not understood.
func (o *Outline) Partial() bool { return o.ErrorCount > 0 || o.TooDeep }

// Symbol is a declaration that a person would look for.
type Symbol struct {
	Name string
	Kind Kind
	// Qualifier names the owner of a member that is declared outside it, with
	// dots between the parts: a Go receiver, the type of a Rust impl.
	Qualifier string
	// Overload tells overloads apart, as in "(long,char)"; empty in a language
	// that has none. It holds no space that it can do without.
	Overload  string
	Signature string // one line
	Doc       string // without comment markers
	Flags     Flags
	// Range runs from the doc comment, decorators or "export" to the end.
	// Several symbols share one when a statement declares them together.
	Range    Span
	NameSpan Span
	// Body is a block with its braces, a body that has none, or an initial value.
	Body    Span
	Parent  int // index of the symbol that this one belongs to, or NoSymbol
	Decl    DeclID
	Metrics Metrics

	within int // the innermost earlier symbol whose range holds this one's start
}

// Metrics measure a callable's own code, less that of symbols nested in it.
type Metrics struct {
	Cyclomatic, Cognitive, Nesting, Loops, Parameters uint16
}

// link notes which symbols enclose which.
func (o *Outline) link() {
	for i := range o.Symbols {
		o.Symbols[i].within = o.holder(i-1, o.Symbols[i].Range.Start)
	}
}

// holder returns the innermost of symbol i and those around it that holds offset.
func (o *Outline) holder(i int, offset uint32) int {
	for i != NoSymbol && !o.Symbols[i].Range.Holds(offset) {
		i = o.Symbols[i].within
	}
	return i
}

// Around returns the index of the innermost symbol that holds offset, or
// NoSymbol. Data that is declared inside a function counts as that function.
func (o *Outline) Around(offset uint32) int {
	after := sort.Search(len(o.Symbols), func(i int) bool { return o.Symbols[i].Range.Start > offset })
	innermost := o.holder(after-1, offset)
	outer := innermost
	for outer != NoSymbol && o.Symbols[outer].Kind.IsData() {
		outer = o.holder(o.Symbols[outer].within, offset)
	}
	if outer != NoSymbol && o.Symbols[outer].Kind.IsCallable() {
		return outer
	}
	return innermost
}

// Qualified returns the name of symbol i after those of its owners, with dots.
func (o *Outline) Qualified(i int) string {
	s := &o.Symbols[i]
	if s.Parent == NoSymbol && s.Qualifier == "" {
		return s.Name
	}
	var reversed []string
	for at := i; at != NoSymbol; at = o.Symbols[at].Parent {
		if part := &o.Symbols[at]; at == i || part.Kind != Impl {
			reversed = append(reversed, part.Name)
			if part.Qualifier != "" {
				reversed = append(reversed, part.Qualifier)
			}
		}
	}
	var name strings.Builder
	for j := len(reversed) - 1; j > 0; j-- {
		name.WriteString(reversed[j])
		name.WriteByte('.')
	}
	name.WriteString(s.Name)
	return name.String()
}

// Selector returns what follows "#" in the target of symbol i. It is unique in
// the file: the qualified name, and if others share that, the overload or "@n",
// where n counts from 1 among all that share it.
func (o *Outline) Selector(i int) string {
	s, qualified := &o.Symbols[i], o.Qualified(i)
	namesakes, twins, rank := 0, 0, 0
	for j := range o.Symbols {
		if other := &o.Symbols[j]; endsAlike(qualified, other.Name) && o.Qualified(j) == qualified {
			namesakes++
			if other.Overload == s.Overload {
				twins++
			}
			if j == i {
				rank = namesakes
			}
		}
	}
	return selector(qualified, s.Overload, namesakes, twins, rank)
}

// endsAlike is [strings.HasSuffix], quicker where the answer is mostly no.
func endsAlike(s, suffix string) bool {
	start := len(s) - len(suffix)
	return suffix == "" || start >= 0 && s[start] == suffix[0] && s[start:] == suffix
}

// Selectors returns the [Outline.Selector] of every symbol, in linear time. The caller must not change them.
func (o *Outline) Selectors() []string {
	if known := o.selectors.Load(); known != nil {
		return *known
	}
	type key struct{ qualified, overload string }
	selectors, ranks := make([]string, len(o.Symbols)), make([]int, len(o.Symbols))
	namesakes, twins := map[key]int{}, map[key]int{}
	for i := range o.Symbols {
		s := &o.Symbols[i]
		selectors[i] = o.Qualified(i)
		namesakes[key{selectors[i], ""}]++
		twins[key{selectors[i], s.Overload}]++
		ranks[i] = namesakes[key{selectors[i], ""}]
	}
	for i, qualified := range selectors {
		s := &o.Symbols[i]
		selectors[i] = selector(qualified, s.Overload, namesakes[key{qualified, ""}], twins[key{qualified, s.Overload}], ranks[i])
	}
	o.selectors.Store(&selectors)
	return selectors
}

func selector(qualified, overload string, namesakes, twins, rank int) string {
	switch {
	case namesakes == 1:
		return qualified
	case twins == 1 && overload != "":
		return qualified + overload
	}
	return qualified + "@" + strconv.Itoa(rank)
}
