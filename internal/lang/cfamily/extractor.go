package cfamily

import (
	"sort"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	*layout
	cpp  bool
	bare facts.Space // what a bare name can mean
	top  facts.ScopeID

	next       int    // the first region that flush has not reached
	read       []bool // for each region
	access     string // "public" or the like, within a class
	namespaces map[string]bool
	// macroNamespace reports that a macro has opened a namespace, by its name.
	macroNamespace bool
	macroScope
	extents
}

func extractC(b *facts.Builder, root syntax.Node) {
	(&extractor{Builder: b, bare: ordinary}).file(root)
}

func extractCPP(b *facts.Builder, root syntax.Node) {
	(&extractor{Builder: b, bare: anyName, cpp: true}).file(root)
}

func (x *extractor) file(root syntax.Node) {
	x.layout = layOut(x.Source())
	x.read, x.namespaces, x.macros = make([]bool, len(x.regions)), map[string]bool{}, map[string]definition{}
	// Only local names are found by their scope. The rules find all others,
	// since namespaces span files.
	x.Push(facts.Members)
	x.top = x.Scope
	if root.HasError() {
		if partner := x.kept.partners(); matched(x.kept, partner) {
			x.extents = extents{live: x.kept, partner: partner}
		}
	}
	if root.IsError() {
		x.salvage(root)
	} else {
		x.statements(root)
	}
	x.flush(uint32(len(x.source)))
}

// flush reads, in the current scope, the regions that start before an offset.
func (x *extractor) flush(before uint32) {
	for x.next < len(x.regions) && x.regions[x.next].tokens[0].start < before {
		i := x.next
		if x.next++; x.regions[i].kind == directiveRegion {
			x.directive(directive{tokens: x.regions[i].tokens})
		} else if macro := x.readRegion(i); macro != 0 && x.regions[i].kind == statementRegion {
			x.statementMacro(x.regions[i].tokens[0].text, macro)
		}
	}
}

// statementMacro notes a macro that may declare fields, or open a namespace.
func (x *extractor) statementMacro(name string, use facts.ExprID) {
	switch {
	case x.inClass():
		x.Owner().Marks = append(x.Owner().Marks, use)
	case strings.Contains(name, "NAMESPACE") || strings.Contains(name, "_NS"):
		x.macroNamespace = true
	}
}

// readRegion reads a region of code, unless that was done, and returns its value.
func (x *extractor) readRegion(i int) facts.ExprID {
	if x.read[i] {
		return 0
	}
	x.read[i] = true
	return x.loose(x.regions[i].tokens)
}

// regionFrom returns the index of the first region that starts at or after an offset.
func (x *extractor) regionFrom(offset uint32) int {
	return sort.Search(len(x.regions), func(i int) bool { return x.regions[i].tokens[0].start >= offset })
}

// regionAt returns the index of the region of that kind which starts with the
// first token at or after an offset, or -1.
func (x *extractor) regionAt(offset uint32, kind regionKind) int {
	i := x.regionFrom(offset)
	if i == len(x.regions) || x.regions[i].kind != kind || !x.isBlank(offset, x.regions[i].tokens[0].start) {
		return -1
	}
	return i
}

// regionBefore returns the index of the region of that kind which only space
// parts from an offset, or -1.
func (x *extractor) regionBefore(offset uint32, kind regionKind) int {
	i := x.regionFrom(offset) - 1
	if i < 0 || x.regions[i].kind != kind || !x.isBlank(x.regions[i].span().End, offset) {
		return -1
	}
	return i
}

func (x *extractor) isBlank(from, to uint32) bool {
	return from <= to && strings.TrimLeft(x.source[from:to], " \t\r\n\f") == ""
}

// leave closes the current scope, which ends at an offset.
func (x *extractor) leave(end uint32) {
	x.flush(end)
	x.Pop()
}

// startOf returns where the declaration n starts, with the macros before it.
func (x *extractor) startOf(n syntax.Node) uint32 {
	start := n.Start()
	for i := x.regionBefore(start, attachedRegion); i >= 0; i = x.regionBefore(start, attachedRegion) {
		span := x.regions[i].span()
		if strings.Count(x.source[span.End:start], "\n") > 1 {
			break
		}
		start = span.Start
	}
	return start
}

// list puts d in the outline. Its range is whole and the comments above that.
func (x *extractor) list(d *facts.Draft, whole facts.Span, signature string, body facts.Span) *facts.Symbol {
	whole, doc := x.documented(x.balanced(x.Trimmed(whole)))
	s := d.Listed
	if s == nil {
		s = x.List(d, whole)
	}
	s.Range, s.Signature, s.Doc, s.Body = whole, signature, doc, body
	return s
}

// balanced widens a range to the conditionals that it cuts, as that of a
// function with alternative headers does.
func (x *extractor) balanced(span facts.Span) facts.Span {
	first := sort.Search(len(x.groups), func(i int) bool { return x.groups[i].End > span.Start })
	for _, group := range x.groups[first:] {
		if group.End > span.End {
			break
		}
		if group.Start < span.Start && x.holdsOnlyRegions(group.Start, span.Start) {
			span.Start = group.Start
		}
	}
	return span
}

func (x *extractor) holdsOnlyRegions(from, to uint32) bool {
	for i := x.regionFrom(from); i < len(x.regions) && x.regions[i].tokens[0].start < to; i++ {
		span := x.regions[i].span()
		if !x.isBlank(from, span.Start) || x.regions[i].kind == directiveRegion && x.regions[i].at(1).is("define", "include") {
			return false
		}
		from = span.End
	}
	return x.isBlank(from, to)
}

// documented is [facts.Builder.Documented] for a range that is no node. Where
// no comment stands above it, one after it on its line is the doc.
func (x *extractor) documented(span facts.Span) (facts.Span, string) {
	after := sort.Search(len(x.comments), func(i int) bool { return x.comments[i].Start >= span.Start })
	var parts []string
	first := after
	for ; first > 0; first-- {
		c := x.comments[first-1]
		if !x.isBlank(c.End, span.Start) || strings.Count(x.source[c.End:span.Start], "\n") > 1 || !x.startsLine(c.Start) {
			break
		}
		span.Start = c.Start
	}
	comments := x.comments[first:after]
	if len(comments) == 0 {
		i := sort.Search(len(x.comments), func(i int) bool { return x.comments[i].Start >= span.End })
		if i < len(x.comments) && x.comments[i].Start-span.End < 100 && strings.Trim(x.source[span.End:x.comments[i].Start], " \t,") == "" {
			comments = x.comments[i : i+1]
		}
	}
	for _, c := range comments {
		parts = append(parts, strings.TrimPrefix(facts.CommentText(x.Source()[c.Start:c.End]), "< "))
	}
	return span, facts.DocText([]byte(strings.Join(parts, "\n")))
}

func (x *extractor) startsLine(offset uint32) bool {
	before := strings.TrimRight(x.source[:offset], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

// firstLine is [facts.Builder.FirstLine] without a semicolon or backslash at the end.
func (x *extractor) firstLine(span facts.Span) string {
	line, more := strings.CutSuffix(x.FirstLine(span.Start, span.End), "…")
	if line = strings.TrimRight(line, `\; `); more {
		return line + "…"
	}
	return line
}

// inClass reports whether the current scope is the body of a class.
func (x *extractor) inClass() bool { return isRecord(x.Owner().Kind) }

func isRecord(kind facts.Kind) bool {
	return kind == facts.Class || kind == facts.Struct || kind == facts.Union
}

// declare binds a name in the current scope, with the flags that its place gives it.
func (x *extractor) declare(kind facts.Kind, name string, at facts.Span, space facts.Space) *facts.Draft {
	d := x.DeclareAs(kind, name, at)
	if d.Space = space; x.macroNamespace {
		d.Flags |= displaced
	}
	switch owner := x.Owner(); {
	case x.InFunction() && !x.inClass():
		d.Visible = at.Start
	case x.inClass() && x.access == "private":
		d.Flags |= facts.Private
	case owner.Flags.Has(internal) && !x.inClass():
		d.Flags |= internal
	case owner.Kind == facts.Namespace || owner.ID == 0 || owner.Flags.Has(facts.Exported):
		d.Flags |= facts.Exported
	}
	return d
}
