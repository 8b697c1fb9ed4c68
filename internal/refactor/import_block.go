package refactor

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

// importBlock turns the imports that a file drops and gains into splices.
type importBlock struct {
	lang.ParsedFile
	rules   *lang.Importing
	dropped []facts.ImportSite
	// added holds the new imports by the node among whose children they go.
	added map[syntax.Node][]lang.Supply
}

func (b *importBlock) add(s lang.Supply, want lang.Want) {
	for _, use := range want.Uses {
		home := b.Root
		if b.rules.Home != nil {
			home = b.rules.Home(b.Root.Covering(use.Expr().At, use.Expr().At+1))
		}
		if !slices.Contains(b.added[home], s) {
			b.added[home] = append(b.added[home], s)
		}
	}
}

func (b *importBlock) kept() []facts.ImportSite {
	return slices.DeleteFunc(slices.Clone(b.Unit.Imports), func(site facts.ImportSite) bool { return slices.Contains(b.dropped, site) })
}

func (b *importBlock) splices() []text.Splice {
	cuts := b.cuts()
	var insertions []text.Splice
	for _, home := range slices.SortedFunc(maps.Keys(b.added), func(x, y syntax.Node) int { return cmp.Compare(x.Start(), y.Start()) }) {
		insertions = append(insertions, b.insertions(home, cuts)...)
	}
	for i, cut := range cuts {
		isRefilled := slices.ContainsFunc(insertions, func(s text.Splice) bool { return cut.Start <= s.Start && s.Start <= cut.End })
		// Of the blank lines around lines that go, those on one side are enough.
		above, blank := b.Source[:cut.Start], len(b.Source[cut.End:])-len(bytes.TrimLeft(b.Source[cut.End:], "\r\n"))
		followsGap := len(above) == 0 || bytes.HasSuffix(above, []byte("\n\n")) || bytes.HasSuffix(above, []byte("\n\r\n")) || bytes.HasSuffix(bytes.TrimRight(above, "\r\n"), []byte("("))
		switch endsList := bytes.HasPrefix(b.Source[cut.End:], []byte(")")); {
		case isRefilled || b.Source[cut.End-1] != '\n':
		case endsList && bytes.HasSuffix(above, []byte("\n\n")) && (i == 0 || cuts[i-1].End < cut.Start):
			cuts[i].Start--
		case bytes.HasSuffix(above, []byte("\n\n")) && !bytes.HasSuffix(above, []byte("\n\n\n")) && bytes.HasPrefix(b.Source[cut.End:], []byte("\n\n")):
			cuts[i].End++ // the wider gap stays
		case followsGap:
			cuts[i].End += blank
		}
	}
	return append(insertions, cuts...)
}

// cuts returns the ranges that go, in order and merged.
func (b *importBlock) cuts() (merged []text.Splice) {
	kept := b.kept()
	holdsKept := func(n syntax.Node) bool {
		return slices.ContainsFunc(kept, func(site facts.ImportSite) bool { return facts.SpanOf(n).Holds(site.Item.Start) })
	}
	var cuts []text.Splice
	for _, site := range b.dropped {
		n := b.Node(site.Item)
		for facts.SpanOf(n) != site.Statement && n.Parent() != b.Root && !holdsKept(n.Parent()) {
			n = n.Parent()
		}
		start, end := int(n.Start()), int(lang.EndBeforeGuard(n))
		following := n.Next()
		for following.Exists() && !holdsKept(following) {
			following = following.Next()
		}
		switch {
		case n.Next().Is(",") && (following.Exists() || b.startsLine(start)), n.Next().Is(";"):
			end = int(n.Next().End())
		case n.Previous().Is(","):
			start = int(n.Previous().Start())
		}
		cuts = append(cuts, b.withLayout(start, end))
	}
	slices.SortFunc(cuts, func(x, y text.Splice) int { return x.Start - y.Start })
	for _, cut := range cuts {
		if last := len(merged) - 1; last >= 0 && cut.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, cut.End)
		} else {
			merged = append(merged, cut)
		}
	}
	return merged
}

func (b *importBlock) lineStart(offset int) int {
	return bytes.LastIndexByte(b.Source[:offset], '\n') + 1
}

func (b *importBlock) startsLine(offset int) bool {
	return len(bytes.TrimSpace(b.Source[b.lineStart(offset):offset])) == 0
}

// lineEnd returns the start of the next line, and whether nothing but a comment stands before it.
func (b *importBlock) lineEnd(offset int) (end int, isClear bool) {
	rest, _, _ := bytes.Cut(b.Source[offset:], []byte("\n"))
	code := bytes.TrimLeft(rest, " \t\r")
	at := uint32(offset + len(rest) - len(code))
	next := b.Root.Covering(at, at+1)
	if !next.IsExtra() {
		next = next.Parent()
	}
	isComment := next.IsExtra() && next.Start() == at && len(bytes.TrimSpace(next.Bytes())) == len(bytes.TrimSpace(code))
	return min(offset+len(rest)+1, len(b.Source)), len(code) == 0 || isComment
}

// withLayout widens a cut to its lines if it has them to itself, and else over the space after a separator.
func (b *importBlock) withLayout(start, end int) text.Splice {
	if next, isClear := b.lineEnd(end); isClear && b.startsLine(start) {
		return text.Splice{Start: b.lineStart(start), End: next}
	}
	if b.Source[start] != ',' {
		end = len(b.Source) - len(bytes.TrimLeft(b.Source[end:], " "))
	}
	return text.Splice{Start: start, End: end}
}

// insertions adds the new imports of one home, each after the last that sorts before it.
func (b *importBlock) insertions(home syntax.Node, cuts []text.Splice) (splices []text.Splice) {
	header, leading := b.head(home)
	kept := slices.DeleteFunc(b.kept(), func(site facts.ImportSite) bool {
		return !slices.ContainsFunc(leading, func(n syntax.Node) bool { return facts.SpanOf(n) == site.Statement })
	})
	var statements []string
	if b.rules.Join != nil {
		splices, statements = b.rules.Join(b.ParsedFile, kept, b.added[home])
	} else {
		for _, s := range b.added[home] {
			statements = append(statements, b.rules.Spell(b.ParsedFile, s))
		}
	}
	if slices.Sort(statements); len(statements) == 0 {
		return splices
	}
	if len(kept) == 0 {
		return append(splices, b.firstImports(home, header, leading, statements, cuts))
	}
	for _, statement := range statements {
		keyword, _, _ := strings.Cut(statement, " ")
		kept := kept
		if peers := slices.DeleteFunc(slices.Clone(kept), func(site facts.ImportSite) bool { return !strings.HasPrefix(b.Text(site.Statement), keyword) }); len(peers) > 0 {
			kept = peers
		}
		anchor, first := kept[len(kept)-1].Statement, b.Node(kept[0].Statement)
		i := len(kept) - 1
		for i >= 0 && b.Text(kept[i].Statement) > statement {
			i--
		}
		if i >= 0 && b.Unit.Decls[kept[i].Decl].Name != "" {
			anchor = kept[i].Statement
		}
		indent := string(b.Source[b.lineStart(int(anchor.Start)):anchor.Start])
		at, isClear := b.lineEnd(int(min(anchor.End, lang.EndBeforeGuard(b.Node(anchor)))))
		switch {
		case i < 0 && b.Unit.Decls[kept[0].Decl].Name != "" && b.startsLine(int(first.Start())) && !b.isHeaded(first):
			at = b.lineStart(int(first.Start()))
			statement = string(b.Source[at:first.Start()]) + statement + "\n"
		case !isClear || !b.startsLine(int(anchor.Start)):
			at, statement = int(anchor.Start), strings.TrimSuffix(statement, ";")+"; "
		case b.Source[at-1] != '\n':
			statement = "\n" + indent + statement
		default:
			statement = indent + statement + "\n"
		}
		splices = append(splices, text.Splice{Start: at, End: at, Text: statement})
	}
	return splices
}

func (b *importBlock) isImport(n syntax.Node) bool {
	return slices.ContainsFunc(b.Unit.Imports, func(site facts.ImportSite) bool { return site.Statement == facts.SpanOf(n) })
}

// isHeaded reports whether a comment or attribute on the line above may belong to n.
func (b *importBlock) isHeaded(n syntax.Node) bool {
	above := n.Previous()
	if !above.IsNamed() || b.isImport(above) || b.rules.Header(above) && !above.IsExtra() {
		return false
	}
	end := int(above.Start()) + len(bytes.TrimRight(above.Bytes(), "\r\n"))
	return bytes.Count(b.Source[end:n.Start()], []byte("\n")) < 2
}

// head returns the last node that must stay above a home's imports, and the first
// run of import statements in it.
func (b *importBlock) head(home syntax.Node) (header syntax.Node, leading []syntax.Node) {
	isPast := false
	for n := range home.Children() {
		switch {
		case b.isImport(n) && (!isPast || b.rules.Home != nil):
			leading = append(leading, n)
		case n.Is("{"), !isPast && b.rules.Header(n):
			header = n
		case n.IsExtra() && !isPast && !b.isHeaded(n.Next()):
			header = n // a notice that stands by itself
		case n.IsNamed() && !n.IsExtra():
			isPast = true
		}
	}
	return header, leading
}

// firstImports puts statements where the dropped imports were, or else below the header.
func (b *importBlock) firstImports(home, header syntax.Node, leading []syntax.Node, statements []string, cuts []text.Splice) text.Splice {
	indent := ""
	if first := int(home.Part(0).Start()); home != b.Root && b.startsLine(first) {
		indent = string(b.Source[b.lineStart(first):first])
	}
	lines := indent + strings.Join(statements, "\n"+indent) + "\n"
	for _, cut := range cuts {
		if len(leading) > 0 && cut.Start <= int(leading[0].Start()) && int(leading[0].Start()) < cut.End {
			return text.Splice{Start: cut.Start, End: cut.Start, Text: lines}
		}
	}
	if !header.Exists() {
		return text.Splice{Text: lines + "\n"}
	}
	end := len(bytes.TrimRight(b.Source[:lang.EndBeforeGuard(header)], "\r\n"))
	at, isClear := b.lineEnd(end)
	if !isClear {
		at = end
		if header.Next().Is(";") {
			at = int(header.Next().End())
		}
	}
	if !header.Is("{") || !isClear {
		lines = "\n" + lines
	}
	if rest := bytes.TrimLeft(b.Source[at:], "\r"); isClear && len(rest) > 0 && rest[0] != '\n' {
		lines += "\n"
	}
	return text.Splice{Start: at, End: at, Text: lines}
}
