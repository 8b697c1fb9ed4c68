package refactor

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"tenon/internal/edit"
	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/resolve"
	"tenon/internal/target"
	"tenon/internal/text"
)

// relocation is the symbols that one call moves to other files. It carries their
// text over, then mends the imports, then resolves the result to check it.
type relocation struct {
	draft *edit.Draft
	// start holds the result of the call's other edits, with the symbols not yet moved.
	start    *index.Snapshot
	migrants []*migrant
	// involved holds the files that the symbols leave or enter, and those that use them.
	involved map[string]bool
	doubts   []doubt
}

// migrant is one symbol that moves, as it stands at the start.
type migrant struct {
	lang.Symbol
	to string
	// lines are the whole lines that it takes along, and code is their text.
	lines facts.Span
	code  []byte
	// isSetUp reports that loading its file goes on to work on it.
	isSetUp bool
}

func moveSymbols(ctx context.Context, d *edit.Draft, moves []edit.SymbolMove) error {
	r := &relocation{draft: d, involved: map[string]bool{}}
	stages := []func(context.Context) error{
		func(ctx context.Context) error { return r.startFiles(ctx, moves) },
		func(ctx context.Context) error { return r.carry(ctx, moves) },
		r.mendImports, r.verify,
	}
	for _, stage := range stages {
		if err := d.Stage(ctx, stage); err != nil {
			return err
		}
	}
	return nil
}

func unmovable(what any, why string) error {
	return failure.New(failure.Unsupported, "%s cannot be moved, since %s; use insert and delete", what, why)
}

// startFiles checks that the files suit a move, and gives the new ones their preamble.
func (r *relocation) startFiles(ctx context.Context, moves []edit.SymbolMove) error {
	s, err := r.draft.After(ctx)
	if err != nil {
		return err
	}
	for _, move := range moves {
		from, to := s.File(move.Place.Path), s.File(move.To)
		switch {
		case from == nil || from.Status != index.Parsed:
			return unmovable(move.Place, "its file was not parsed in full")
		case languages.Named(from.Language).Editing.Relocating == nil:
			return unmovable(move.Place, "symbols do not move in "+from.Language)
		case to == nil || familyOf(to) != familyOf(from):
			return unmovable(move.Place, move.To+" is no indexed file of its language")
		case !move.IsNew && to.Status != index.Parsed:
			return unmovable(move.Place, move.To+" was not parsed in full")
		}
		u, err := resolve.Of(s).Unit(from)
		if err != nil {
			return err
		}
		if preamble := u.Language.Editing.Relocating.Preamble; move.IsNew && preamble != nil {
			if err := r.draft.Splice(move.To, nil, text.Splice{Text: preamble(u)}); err != nil {
				return err
			}
		}
	}
	return nil
}

// carry cuts the symbols out and puts them into their new files.
func (r *relocation) carry(ctx context.Context, moves []edit.SymbolMove) (err error) {
	if r.start, err = r.draft.After(ctx); err != nil {
		return err
	}
	for _, move := range moves {
		m, err := r.admit(ctx, move)
		if err != nil {
			return err
		}
		r.migrants = append(r.migrants, m)
	}
	slices.SortStableFunc(r.migrants, func(a, b *migrant) int {
		return cmp.Or(cmp.Compare(a.Unit.Path, b.Unit.Path), cmp.Compare(a.lines.Start, b.lines.Start))
	})
	for _, path := range slices.Sorted(maps.Keys(r.involved)) {
		if err := r.exchange(ctx, path); err != nil {
			return err
		}
	}
	return nil
}

// admit finds a symbol at the start, and refuses one that cannot move.
func (r *relocation) admit(ctx context.Context, move edit.SymbolMove) (*migrant, error) {
	s, err := target.Subject(ctx, r.start, r.renamed(ctx, move.Place))
	if err != nil {
		return nil, err
	}
	from, err := parsedFile(ctx, r.start, s.Unit.Path)
	if err != nil {
		return nil, err
	}
	to, err := resolve.Of(r.start).Unit(r.start.File(move.To))
	if err != nil {
		return nil, err
	}
	lines, why := ownLines(from, s)
	m := &migrant{Symbol: s, to: move.To, lines: lines, code: from.Source[lines.Start:lines.End]}
	if hinders := s.Unit.Language.Editing.Relocating.Hinders; why == "" && hinders != nil {
		why = hinders(m.code, s.Unit, to)
	}
	if why != "" {
		return nil, unmovable(move.Place, why)
	}
	m.isSetUp = setsUp(from, s, lines)
	isTaken := slices.ContainsFunc(to.Listed(s.Name()), func(other lang.Symbol) bool { return qualified(other) == qualified(s) })
	if isTaken || slices.ContainsFunc(r.migrants, func(other *migrant) bool { return other.to == m.to && qualified(other.Symbol) == qualified(s) }) {
		return nil, failure.New(failure.NameCollision, "%s already has a %s", m.to, qualified(s))
	}
	references, err := resolve.Of(r.start).References(ctx, s)
	for _, reference := range references {
		r.involved[reference.Unit.Path] = true
	}
	r.involved[s.Unit.Path], r.involved[m.to] = true, true
	return m, err
}

// renamed returns the target that a symbol has once the call's renames are made.
func (r *relocation) renamed(ctx context.Context, place *target.Place) string {
	written := place.String()
	before, err := r.draft.Before(ctx)
	for _, e := range r.draft.Edits() {
		if err != nil || e.Op != "rename" {
			continue
		}
		if s, err := target.Subject(ctx, before, e.Target); err == nil && target.Of(before, s) == written {
			return strings.TrimSuffix(written, s.Name()) + e.To
		}
	}
	return written
}

func qualified(s lang.Symbol) string { return s.Unit.Qualified(int(s.Decl().Symbol)) }

// parsedFile returns a file of a snapshot, without a resolver.
func parsedFile(ctx context.Context, s *index.Snapshot, path string) (f lang.ParsedFile, err error) {
	tree, err := s.Tree(ctx, s.File(path))
	if err != nil {
		return f, err
	}
	doc, err := s.Document(s.File(path))
	if err != nil {
		return f, err
	}
	f.Source, f.Root = doc.Text, tree.Root()
	f.Unit, err = resolve.Of(s).Unit(s.File(path))
	return f, err
}

// ownLines returns the lines of a top-level declaration, or says why it has none to itself.
func ownLines(f lang.ParsedFile, s lang.Symbol) (lines facts.Span, why string) {
	own, block := s.Listed().Range, importBlock{ParsedFile: f}
	statement := statementAt(f, s.Decl().At)
	end := int(own.End)
	if bytes.HasPrefix(f.Source[end:], []byte(";")) {
		end++
	}
	end, isClear := block.lineEnd(end)
	if own.Start > statement.Start || int(lang.EndBeforeGuard(f.Node(statement))) > end {
		return lines, "it is not a whole declaration at the top of its file"
	}
	for _, other := range f.Unit.Symbols {
		if other.Decl != s.ID && other.Range == own {
			return lines, "its statement declares " + other.Name + " too"
		}
	}
	if namesakes := slices.DeleteFunc(f.Unit.Listed(s.Name()), func(other lang.Symbol) bool { return qualified(other) != qualified(s) }); len(namesakes) > 1 {
		return lines, "its file declares it more than once"
	}
	if !isClear || block.lineStart(int(own.Start)) != int(own.Start) {
		return lines, "it shares a line with other code"
	}
	return facts.Span{Start: own.Start, End: uint32(end)}, ""
}

// statementAt returns the top-level statement that holds an offset.
func statementAt(f lang.ParsedFile, at uint32) facts.Span {
	for n := range f.Root.Children() {
		if facts.SpanOf(n).Holds(at) {
			return facts.SpanOf(n)
		}
	}
	return facts.Span{Start: at, End: at}
}

// exchange takes out of a file the symbols that leave it, and adds those that enter.
func (r *relocation) exchange(ctx context.Context, path string) error {
	var leaving, entering []*migrant
	for _, m := range r.migrants {
		if m.Unit.Path == path {
			leaving = append(leaving, m)
		} else if m.to == path {
			entering = append(entering, m)
		}
	}
	switch {
	case leaving != nil && entering != nil:
		return failure.New(failure.InvalidInput, "symbols both leave and enter %s; move them in separate calls", path)
	case leaving != nil:
		doc, err := r.start.Document(r.start.File(path))
		if err != nil {
			return err
		}
		return r.draft.Splice(path, doc, cuts(doc.Text, leaving)...)
	case entering != nil:
		f, err := parsedFile(ctx, r.start, path)
		if err != nil {
			return err
		}
		return r.draft.Splice(path, nil, paste(f, entering))
	}
	return nil
}

// cuts removes each run of symbols. Of the gaps above and below it, the wider stays.
func cuts(source []byte, leaving []*migrant) (splices []text.Splice) {
	for _, m := range leaving {
		start, end := int(m.lines.Start), int(m.lines.End)
		if last := len(splices) - 1; last >= 0 && len(bytes.Trim(source[splices[last].End:start], "\r\n")) == 0 {
			splices[last].End = end
		} else {
			splices = append(splices, text.Splice{Start: start, End: end})
		}
	}
	for i, cut := range splices {
		above, below := len(bytes.TrimRight(source[:cut.Start], "\r\n")), len(source)-len(bytes.TrimLeft(source[cut.End:], "\r\n"))
		if above > 0 {
			above += bytes.IndexByte(source[above:], '\n') + 1
		}
		switch {
		case above == 0 || below == len(source):
			splices[i].Start, splices[i].End = above, below
		case below-cut.End > cut.Start-above:
			splices[i].Start = above
		default:
			splices[i].End = below
		}
	}
	return splices
}

// paste adds symbols at the end of a file or, where order matters, above the first code that uses one.
func paste(f lang.ParsedFile, entering []*migrant) text.Splice {
	rules, at := f.Unit.Language.Editing.Relocating, len(f.Source)
	gap, block := strings.Repeat("\n", rules.Gap), importBlock{ParsedFile: f}
	var codes []string
	for _, m := range entering {
		codes = append(codes, strings.TrimRight(strings.ReplaceAll(string(m.code), "\r\n", "\n"), "\n")+"\n")
		for _, id := range f.Unit.UsesOf(m.Name()) {
			if x := &f.Unit.Exprs[id]; rules.RunsInOrder && x.Op == facts.OpName && x.Role != facts.AsImport && !isQuotedName(f, x.At) {
				at = min(at, block.lineStart(int(withHeading(f, x.At))))
			}
		}
	}
	code := strings.Join(codes, gap)
	switch {
	case at < len(f.Source):
		code += gap
	case at > 0:
		lineEnds := bytes.Count(f.Source[len(bytes.TrimRight(f.Source, "\r\n")):], []byte("\n"))
		code = strings.Repeat("\n", max(0, rules.Gap+1-lineEnds)) + code
	}
	return text.Splice{Start: at, End: at, Text: code}
}

// isQuotedName reports whether a use is a name in quotes, which loading the file does not look up.
func isQuotedName(f lang.ParsedFile, at uint32) bool { return isText(f.Root.Covering(at, at+1)) }

// withHeading returns where the top-level statement at an offset starts, with its comments.
func withHeading(f lang.ParsedFile, at uint32) uint32 {
	start := statementAt(f, at).Start
	for _, s := range f.Unit.Symbols {
		if s.Range.Holds(at) {
			start = min(start, s.Range.Start)
		}
	}
	return start
}
