package target

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lazy"
)

// query is a selector, read leniently: "Client::Close", "(*Client).Close",
// "rpc.Client.Close" and "Close()" all fit the method Close of Client.
type query struct {
	written string
	// name is the selector less its rank, in normal form.
	name string
	// path is the selector less its rank, as a path of keys: "steps[2].run" is "steps.2.run".
	path string
	// rank is n of "@n", or 0.
	rank int
	// word is the last word of the symbol's own name, or "".
	word string
	// anywhere lets the name start with its module's, for a target without a file.
	anywhere bool
}

var (
	rankSuffix  = lazy.Regexp(`.(@[1-9]\d{0,8})$`)
	aritySuffix = lazy.Regexp(`([\w?!])(?:/\d+|=)$`)
	goReceiver  = lazy.Regexp(`\(\*?([^()]+)\)\.`)
	subscript   = lazy.Regexp(`\.?\[(?:(\d+)|["']([^"']+)["'])\]`)
	separators  = strings.NewReplacer("::", ".", `\`, ".", " ", "")
)

// normalForm returns a name with dots between its parts, and without spaces.
func normalForm(name string) string {
	for i := range len(name) {
		if c := name[i]; c == ':' || c == '\\' || c == ' ' {
			return separators.Replace(name)
		}
	}
	return name
}

func newQuery(selector string) query {
	q := query{written: selector}
	if m := rankSuffix().FindStringSubmatch(selector); m != nil {
		q.rank, _ = strconv.Atoi(m[1][1:])
		selector = strings.TrimSuffix(selector, m[1])
	}
	q.path = selector
	if strings.Contains(selector, "]") {
		q.path = strings.TrimPrefix(subscript().ReplaceAllString(selector, ".$1$2"), ".")
	}
	selector = goReceiver().ReplaceAllString(selector, "$1.")
	q.name = normalForm(selector)
	selector, _, _ = strings.Cut(selector, "(")
	selector = aritySuffix().ReplaceAllString(strings.TrimSpace(selector), "$1")
	q.word = selector[strings.LastIndexAny(selector, `.: \`)+1:]
	return q
}

// match is a symbol that fits a query.
type match struct {
	path    string
	outline *facts.Outline
	symbol  int
	// whole says that the query gave all of the qualified name.
	whole bool
}

func (m match) String() string { return Symbol(m.path, m.outline.Selector(m.symbol)) }

func (m match) declared() *facts.Symbol { return &m.outline.Symbols[m.symbol] }

func (q query) inFile(file string, outline *facts.Outline) []match {
	var found []match
	ranks := map[string]int{}
	for i := range outline.Symbols {
		symbol := &outline.Symbols[i]
		if !strings.Contains(q.written, symbol.Name) && !strings.Contains(q.name, normalForm(symbol.Name)) {
			continue
		}
		qualified := outline.Qualified(i)
		ranks[qualified]++
		// A name may itself look like a rank or a receiver, so the literal reading comes first.
		literal := q.written == qualified || q.written == qualified+symbol.Overload || q.written == qualified+"@"+strconv.Itoa(ranks[qualified])
		fits, whole := q.fits(normalForm(qualified), symbol, file, outline.Package)
		if symbol.Kind.IsPart() { // spaces and colons are part of its name
			fits, whole = endsAtPart(outline, i, qualified, q.path), qualified == q.path
		}
		if literal || fits && (q.rank == 0 || q.rank == ranks[qualified]) {
			found = append(found, match{file, outline, i, whole || literal})
		}
	}
	return found
}

func (q query) fits(qualified string, symbol *facts.Symbol, file, pkg string) (fits, whole bool) {
	parameters := normalForm(symbol.Overload)
	if parameters == "" && symbol.Kind.IsCallable() {
		parameters = "()"
	}
	for _, name := range []string{q.name, strings.TrimSuffix(q.name, parameters)} {
		if prefix, ok := strings.CutSuffix(name, "."+qualified); name == qualified || ok && q.anywhere && namesModule(prefix, file, pkg) {
			return true, true
		}
		fits = fits || endsWith(qualified, name)
	}
	return fits, false
}

// endsAtPart reports whether tail is the name of symbol i after some of its owners' whole names.
func endsAtPart(outline *facts.Outline, i int, qualified, tail string) bool {
	if !endsWith(qualified, tail) {
		return false
	}
	left := len(tail) + 1
	for ; i != facts.NoSymbol && left > 0; i = outline.Symbols[i].Parent {
		s := &outline.Symbols[i]
		if left -= len(s.Name) + 1; s.Qualifier != "" && left > 0 {
			left = max(0, left-len(s.Qualifier)-1)
		}
	}
	return left == 0
}

// endsWith reports whether the last parts of a dotted name are tail.
func endsWith(name, tail string) bool { return strings.HasSuffix("."+name, "."+tail) }

// namesModule reports whether prefix is the end of a file's package, folder or own name.
func namesModule(prefix, file, pkg string) bool {
	dotted := strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "/", ".")
	folder := strings.ReplaceAll(path.Dir(file), "/", ".")
	return prefix != "" && (endsWith(normalForm(pkg), prefix) || endsWith(dotted, prefix) || endsWith(folder, prefix))
}

// inCodeFirst returns the matches in code or, if there are none, what data files define,
// such as tables and resources. A key or a heading must be named with its file.
func (q query) inCodeFirst(s *index.Snapshot, files []*index.File) ([]match, error) {
	found, err := q.inFiles(s, filesOf(files, false))
	found = slices.DeleteFunc(found, func(m match) bool { return m.declared().Kind.IsPart() }) // the elements around a page's script
	if len(found) > 0 || err != nil {
		return found, err
	}
	found, err = q.inFiles(s, filesOf(files, true))
	return slices.DeleteFunc(found, func(m match) bool { return m.declared().Kind.IsPart() || m.declared().Kind.IsData() }), err
}

// filesOf returns the data files among files, or the others.
func filesOf(files []*index.File, data bool) []*index.File {
	return slices.DeleteFunc(slices.Clone(files), func(f *index.File) bool { return f.Data != data })
}

// inFiles returns the matches in source before those in tests and the like.
func (q query) inFiles(s *index.Snapshot, files []*index.File) ([]match, error) {
	var found []match
	q.anywhere = true
	for _, file := range files {
		if !q.mayFit(file.Roster()) {
			continue
		}
		outline, err := s.Outline(file)
		if err != nil {
			return nil, err
		}
		found = append(found, q.inFile(file.Path, outline)...)
	}
	slices.SortStableFunc(found, func(a, b match) int { return cmp.Compare(s.File(a.path).Role, s.File(b.path).Role) })
	return found, nil
}

// mayFit spares loading the outlines of files that lack the name.
func (q query) mayFit(roster *index.Roster) bool {
	return q.word != "" && strings.Contains(roster.Names, q.word) && slices.ContainsFunc([]string{"\n", "(", " ("}, func(after string) bool {
		return strings.Contains(roster.Names, q.word+after)
	})
}

// principal reduces the declarations of one thing to the main one: a type with
// its constructors and impl blocks, or a function with its prototypes.
func principal(found []match) []match {
	secondary := func(m match) bool {
		s := m.declared()
		return s.Kind == facts.Impl || s.Kind == facts.Constructor && !m.whole || s.Flags.Has(facts.Forward)
	}
	mains := slices.DeleteFunc(slices.Clone(found), secondary)
	if len(mains) != 1 {
		return found
	}
	main := mains[0]
	for _, other := range found {
		m, o := main.declared(), other.declared()
		partOfType := m.Kind.IsType() && (o.Kind == facts.Impl || o.Kind == facts.Constructor)
		prototype := other.outline.Qualified(other.symbol) == main.outline.Qualified(main.symbol) && o.Overload == m.Overload
		if !partOfType && !prototype {
			return found
		}
	}
	return mains
}
