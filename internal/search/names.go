package search

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tenon/internal/index"
	"tenon/internal/lazy"
)

// qualifiedName is a name and the types, packages and folders that should hold it.
type qualifiedName struct {
	owners []string
	last   string
}

var declarationKeywords = []string{"func", "function", "fn", "def", "class", "struct", "enum", "trait", "interface", "type", "const", "var", "let"}

var (
	nameSeparators = strings.NewReplacer("::", ".", "->", ".", "(*", "", ").", ".", "/", ".")
	// trailer is what may follow a name in a call, a declaration or a target.
	trailer = lazy.Regexp(`(\(.*|<.*>|@\d+)$`)
)

// parseName reads the ways in which people write a symbol: "Client.Close", "Client::Close",
// "(*Client).Close", "close()" and "func Close". It reports false for words.
func parseName(query string) (qualifiedName, bool) {
	if keyword, rest, ok := strings.Cut(query, " "); ok && slices.Contains(declarationKeywords, keyword) {
		query = rest
	}
	query = trailer().ReplaceAllString(strings.TrimPrefix(nameSeparators.Replace(query), "("), "")
	parts := strings.FieldsFunc(query, func(c rune) bool { return c == '.' })
	if len(parts) == 0 || strings.ContainsFunc(query, unicode.IsSpace) {
		return qualifiedName{}, false
	}
	return qualifiedName{parts[:len(parts)-1], parts[len(parts)-1]}, true
}

// holds reports whether the owners fit a symbol. They must be the end of its own owners, and
// any left over must name, in order, its folders, package or file.
func (q qualifiedName) holds(f *index.File, symbol int) bool {
	wanted := q.owners
	for own := f.Roster().Owner(symbol); own != "" && len(wanted) > 0; wanted = wanted[:len(wanted)-1] {
		dot := strings.LastIndexByte(own, '.')
		if !strings.EqualFold(own[dot+1:], wanted[len(wanted)-1]) {
			return false
		}
		own = own[:max(dot, 0)]
	}
	if len(wanted) == 0 {
		return true
	}
	place := strings.TrimSuffix(f.Path, path.Ext(f.Path))
	for _, places := range []string{place, f.Package()} {
		rest := wanted
		for part := range strings.FieldsFuncSeq(places, func(c rune) bool { return c == '/' || c == '.' }) {
			if len(rest) > 0 && strings.EqualFold(part, rest[0]) {
				rest = rest[1:]
			}
		}
		if len(rest) == 0 {
			return true
		}
	}
	return false
}

// foldedNames is a roster's Names in lower case.
type foldedNames struct {
	text   string
	filter gramFilter
}

type foldedNamesKey struct{}

// foldedNames returns one for each file of the selection.
func (s *symbolSearch) foldedNames() []foldedNames {
	all, _ := perFile(s, foldedNamesKey{}, func() ([]foldedNames, error) {
		all := make([]foldedNames, len(s.files))
		for i, f := range s.files {
			if f.Roster().Len() > 0 {
				all[i], _ = index.FileMemo(f, foldedNamesKey{}, func() (foldedNames, error) {
					text := fold(f.Roster().Names)
					return foldedNames{text, newGramFilter(text, len(text))}, nil
				})
			}
		}
		return all, nil
	})
	return all
}

// perFile returns collect's list, which the snapshot keeps if the selection is all of it.
func perFile[T any](s *symbolSearch, key any, collect func() ([]T, error)) ([]T, error) {
	if s.whole {
		return index.Memo(s.snapshot, [2]any{key, s.data}, collect)
	}
	return collect()
}

// eachHolding visits the symbols of the wanted kinds whose folded name holds part.
func (s *symbolSearch) eachHolding(part string, visit func(file, symbol int)) {
	for i, folded := range s.foldedNames() {
		names := folded.text
		if names == "" || !folded.filter.admits(part) {
			continue
		}
		for at := 1; at < len(names); {
			offset := strings.Index(names[at:], part)
			if offset < 0 {
				break
			}
			roster := s.files[i].Roster()
			symbol := roster.At(at + offset)
			_, end := roster.Span(symbol)
			if at+offset+len(part) <= end && s.kinds.has(roster.Kind(symbol)) {
				visit(i, symbol)
			}
			at = end + 1
		}
	}
}

func (s *symbolSearch) addByName(q qualifiedName) {
	part, whole := fold(q.last), false
	s.eachHolding(part, func(file, symbol int) {
		if f := s.files[file]; q.holds(f, symbol) {
			match := classify(f.Roster().Name(symbol), q.last)
			whole = whole || match <= OtherCase
			s.add(file, symbol, match, rank(f, symbol, match, q.distance(f, symbol)))
		}
	})
	// Whoever qualifies a name means that name, so only the closest fits stay.
	if whole && len(q.owners) > 0 {
		best := slices.Min(s.order) >> (32 + fitShift)
		s.order = slices.DeleteFunc(s.order, func(key uint64) bool { return key>>(32+fitShift) > best })
	}
}

// distance is 0 where the nearest owner that was asked for is the symbol's own, as written, or its
// package; 1 where it is in another case; and 2 where it is only somewhere in the path.
func (q qualifiedName) distance(f *index.File, symbol int) uint32 {
	if len(q.owners) == 0 {
		return 0
	}
	wanted, own := q.owners[len(q.owners)-1], f.Roster().Owner(symbol)
	if own == "" {
		own = f.Package()
	}
	switch own = own[strings.LastIndexByte(own, '.')+1:]; {
	case own == wanted:
		return 0
	case strings.EqualFold(own, wanted):
		return 1
	}
	return 2
}

// classify says how a name that holds query, in some letter case, fits it.
func classify(name, query string) Match {
	switch {
	case name == query:
		return Exact
	case len(name) == len(query):
		return OtherCase
	case strings.EqualFold(name[:len(query)], query):
		return Prefix
	}
	previous, _ := utf8.DecodeRuneInString(name)
	for i, c := range name[:len(name)-len(query)+1] {
		startsWord := !unicode.IsLetter(previous) || unicode.IsUpper(c) && !unicode.IsUpper(previous)
		if startsWord && strings.EqualFold(name[i:i+len(query)], query) {
			return WordStart
		}
		previous = c
	}
	return Substring
}

func (s *symbolSearch) addByWildcard(ctx context.Context, q qualifiedName) error {
	return s.addMatching(ctx, "(?i)^"+strings.ReplaceAll(regexp.QuoteMeta(q.last), `\*`, ".*")+"$", q)
}

// addByRegex tries an expression on names, or on qualified names if it holds an escaped dot.
func (s *symbolSearch) addByRegex(ctx context.Context, expression string) error {
	if !strings.Contains(expression, `\.`) {
		return s.addMatching(ctx, expression, qualifiedName{})
	}
	compiled, err := compile(expression)
	for i := 0; err == nil && i < len(s.files); i++ {
		f := s.files[i]
		for roster, j := f.Roster(), 0; j < roster.Len(); j++ {
			if s.kinds.has(roster.Kind(j)) && compiled.MatchString(qualified(roster, j)) {
				s.add(i, j, ByPattern, rank(f, j, ByPattern, 0))
			}
		}
		err = ctx.Err()
	}
	return err
}

func qualified(roster *index.Roster, symbol int) string {
	if owner := roster.Owner(symbol); owner != "" {
		return owner + "." + roster.Name(symbol)
	}
	return roster.Name(symbol)
}

func (s *symbolSearch) addMatching(ctx context.Context, expression string, q qualifiedName) error {
	p, err := newPattern(expression, true, false)
	if err != nil {
		return err
	}
	clue := ""
	if len(p.clues) == 1 {
		clue = fold(string(p.clues[0]))
	}
	s.eachHolding(clue, func(file, symbol int) {
		if f := s.files[file]; ctx.Err() == nil && p.expression.MatchString(f.Roster().Name(symbol)) && q.holds(f, symbol) {
			s.add(file, symbol, ByPattern, rank(f, symbol, ByPattern, 0))
		}
	})
	return ctx.Err()
}
