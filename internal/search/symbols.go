package search

import (
	"context"
	"math"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
)

// SymbolQuery asks for declarations.
type SymbolQuery struct {
	// Query is a name or part of one, perhaps qualified or with "*" in it, or some words.
	// If it is empty, every symbol matches.
	Query string
	// Regex makes Query a regular expression over names.
	Regex bool
	// Labels are the kinds to keep. "type" stands for every kind of type.
	Labels []string
	Scope  Scope
	// WithData adds the keys, headings and the like of data files, below the code that fits as well.
	WithData bool
}

// Match says how a symbol fits the query. The best come first.
type Match uint8

// The matches.
const (
	Exact Match = iota
	// OtherCase differs from the query in letter case only.
	OtherCase
	Prefix
	// WordStart holds the query from the start of one of its words.
	WordStart
	Substring
	// ByPattern is the match of a regular expression, a wildcard or an empty query.
	ByPattern
	// ByWords shares words with the query, in its name, its owner's or its doc.
	ByWords
)

// String is part of the tools' replies.
func (m Match) String() string {
	return [...]string{"exact", "case", "prefix", "substring", "substring", "pattern", "words"}[m]
}

// SymbolHit is a symbol that was found.
type SymbolHit struct {
	File *index.File
	// Symbol is the index in the file's outline and roster.
	Symbol int
	Match  Match
}

// SymbolResults are the matches of a SymbolQuery, best first, in an order that depends on the files alone.
type SymbolResults struct {
	// Name is the name that the query was taken to ask for, or "" for a pattern or words.
	Name string
	// Near holds similar names if none fitted Name.
	Near []string
	// Unparsed are the files in which a match may have been missed. If no symbol has exactly Name,
	// they are those not wholly parsed that mention it; else, those that the parser did not get through.
	Unparsed []*index.File
	// Skipped are the files that look like code but could not be read as text. They are given with a miss.
	Skipped []index.Skip

	files []*index.File
	hits  []hit
	// order holds, for each hit, its rank above its index in hits.
	order []uint64
}

type hit struct {
	file, symbol int32
	match        Match
}

// Len returns the number of symbols found.
func (r *SymbolResults) Len() int { return len(r.order) }

// At returns the symbol in place i.
func (r *SymbolResults) At(i int) SymbolHit {
	h := r.hits[uint32(r.order[i])]
	return SymbolHit{r.files[h.file], int(h.symbol), h.match}
}

// add records a hit. Lower ranks come first, and equal ones in the order of adding.
func (r *SymbolResults) add(file, symbol int, match Match, rank uint32) {
	r.order = append(r.order, uint64(rank)<<32|uint64(len(r.hits)))
	r.hits = append(r.hits, hit{int32(file), int32(symbol), match})
}

// symbolSearch is one search under way.
type symbolSearch struct {
	*SymbolResults
	snapshot       *index.Snapshot
	kinds          kindSet
	soughtUnparsed bool
	// data says that the files are data, and whole that they are all of the snapshot's of that sort.
	data, whole bool
	// alone says that only one file was selected.
	alone bool
	// onlyByName forgoes near names, words and unparsed files, as another search has answered.
	onlyByName bool
}

// Symbols finds declarations by name or, failing that, by the words of their names and docs.
func Symbols(ctx context.Context, s *index.Snapshot, q SymbolQuery) (*SymbolResults, error) {
	if err := checkLength(q.Query); err != nil {
		return nil, err
	}
	kinds, err := parseLabels(q.Labels)
	if err != nil {
		return nil, err
	}
	query := strings.TrimSpace(q.Query)
	// A target names its own file.
	if file, selector, ok := strings.Cut(query, "#"); ok && !q.Regex && s.File(file) != nil {
		q.Scope.Path, query = file, selector
	}
	sel, err := q.Scope.apply(s)
	if err != nil {
		return nil, err
	}
	if !q.Regex {
		q.Query = query
	}
	code := newSymbolSearch(s, sel, kinds, false)
	if err := code.run(ctx, q); err != nil {
		return nil, err
	}
	code.noteGaps(sel)
	if q.WithData {
		err = code.addData(ctx, q, sel)
	}
	return code.SymbolResults, err
}

func (s *symbolSearch) run(ctx context.Context, q SymbolQuery) (err error) {
	switch {
	case strings.TrimSpace(q.Query) == "":
		s.addAll()
	case q.Regex:
		err = s.addByRegex(ctx, q.Query)
	default:
		err = s.addByQuery(ctx, s.spellingInUse(q.Query))
	}
	slices.Sort(s.order)
	return err
}

// spellingInUse returns the query with its accents composed or decomposed, if only that way it fits a name.
func (s *symbolSearch) spellingInUse(query string) string {
	others := slices.DeleteFunc(spellings(query), func(other string) bool { return other == query })
	if len(others) == 0 {
		return query
	}
	for _, spelling := range slices.Insert(others, 0, query) {
		name, _ := parseName(spelling)
		trial := *s
		trial.SymbolResults = &SymbolResults{files: s.files}
		if trial.addByName(name); name.last != "" && trial.Len() > 0 {
			return spelling
		}
	}
	return query
}

func (s *symbolSearch) addByQuery(ctx context.Context, query string) error {
	name, isName := parseName(query)
	// Names such as "operator ()" and "a.b" are tried as they stand.
	if !isName || name.last != query {
		if s.addByName(qualifiedName{last: query}); s.Len() > 0 {
			return nil
		}
	}
	if !isName && s.onlyByName {
		return nil
	} else if !isName {
		return s.addByWords(ctx, query, false)
	}
	s.Name = name.last
	if s.addByName(name); s.Len() == 0 && strings.Contains(name.last, "*") {
		s.Name = ""
		return s.addByWildcard(ctx, name)
	}
	if s.onlyByName || slices.ContainsFunc(s.hits, func(h hit) bool { return h.match == Exact }) {
		return nil
	}
	if s.Len() == 0 {
		s.Near = s.nearNames(name)
		if len(name.owners) == 0 {
			if err := s.addByWords(ctx, name.last, true); err != nil {
				return err
			}
		}
	}
	return s.findUnparsed(ctx)
}

func (s *symbolSearch) addAll() {
	for i, f := range s.files {
		for roster, j := f.Roster(), 0; j < roster.Len(); j++ {
			if s.kinds.has(roster.Kind(j)) {
				s.add(i, j, ByPattern, uint32(f.Role))
			}
		}
	}
}

// fitShift is the lowest bit of a rank that comes from match and distance.
const fitShift = 2 + 3 + 1 + 8 + 4

// rank orders hits by match and distance, then by how likely the symbol is the one that a person means.
func rank(f *index.File, symbol int, match Match, distance uint32) uint32 {
	roster := f.Roster()
	r := uint32(match)<<4 | distance<<2 | uint32(f.Role)
	r = r<<3 | standing(roster.Kind(symbol), roster.Flags(symbol))
	if r <<= 1; !looksPublic(roster, symbol) {
		r++
	}
	start, end := roster.Span(symbol)
	r = r<<8 | uint32(min(end-start, math.MaxUint8))
	return r<<4 | uint32(min(strings.Count(f.Path, "/"), 15))
}

// looksPublic takes an owner whose name starts in lower case to be a detail of its package.
func looksPublic(roster *index.Roster, symbol int) bool {
	owner := roster.Owner(symbol)
	owner = owner[strings.LastIndexByte(owner, '.')+1:]
	return roster.Flags(symbol).Has(facts.Exported) && (owner == "" || owner[0] < '_')
}

// standing is 0 for the definition of a type or function, and higher for what is sought less often.
func standing(kind facts.Kind, flags facts.Flags) uint32 {
	switch {
	case flags.Has(facts.Local), kind.IsPart():
		return 6
	case kind == facts.Impl:
		return 5
	case kind == facts.Field || kind == facts.Property:
		return 4
	case flags.Has(facts.Forward | facts.Abstract), kind == facts.Constructor:
		return 3
	case kind.IsData() || kind == facts.Module || kind == facts.Namespace:
		return 2
	case kind == facts.Method:
		return 1
	}
	return 0
}

// kindSet has a bit for each kind.
type kindSet uint64

func (k kindSet) has(kind facts.Kind) bool { return k&(1<<kind) != 0 }

var labelAliases = map[string]string{"func": "function", "fn": "function", "def": "function", "const": "constant", "var": "variable"}

func parseLabels(labels []string) (kinds kindSet, err error) {
	if len(labels) == 0 {
		return math.MaxUint64, nil
	}
	for _, label := range labels {
		label = strings.ToLower(label)
		known := false
		for kind := facts.Function; kind < facts.Parameter; kind++ {
			if name := kind.String(); name == label || name == labelAliases[label] || label == "type" && kind.IsType() {
				kinds, known = kinds|1<<kind, true
			}
		}
		if !known {
			return 0, failure.New(failure.InvalidInput, "unknown label %q; use %s", label, strings.Join(facts.ListedKinds(), ", "))
		}
	}
	return kinds, nil
}
