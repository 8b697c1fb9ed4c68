package memory

import (
	"context"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/store"
)

const (
	maxQueryBytes = 2000
	// commonWord is the number of records above which a word is not looked for
	// inside others too: that costs the most where it tells the least.
	commonWord = 1000
)

// Query is a search of the active records.
type Query struct {
	// Text is plain text, with no operators. Without any, every record matches.
	Text string
	// Scopes are searched together, nearest first.
	Scopes []Scope
	// Kind, if set, and each of Tags must be a record's.
	Kind string
	Tags []string
	// Applicability describes where the caller is. It rules out a record that
	// has conditions of one of its names, but none of its values.
	Applicability []string
}

// Hits are the records that a search found, best first.
type Hits struct {
	store   *Store
	matches []*match
}

// Len returns how many there are.
func (h *Hits) Len() int { return len(h.matches) }

// At loads one, as it stands now.
func (h *Hits) At(ctx context.Context, i int) (r *Record, err error) {
	err = h.store.db.Read(ctx, func(tx *store.Tx) error {
		r, err = indexedRecord(tx, h.matches[i].record)
		return err
	})
	return r, err
}

// Search finds the records that hold any of the query's words. The order depends
// only on the records of the scopes searched.
func (s *Store) Search(ctx context.Context, q Query) (*Hits, error) {
	if len(q.Text) > maxQueryBytes {
		return nil, failure.New(failure.TooLarge, "query has %d bytes; the most is %d", len(q.Text), maxQueryBytes)
	}
	if err := checkConditions(q.Applicability); err != nil {
		return nil, err
	}
	found := &search{matches: map[int64]*match{}}
	err := s.db.Read(ctx, func(tx *store.Tx) (err error) {
		found.tx = tx
		if found.scopes, err = scopeIDs(tx, q.Scopes); err != nil {
			return err
		}
		found.matchText(q.Text)
		found.filter(q)
		found.noteStanding()
		return found.err
	})
	if failure.Is(err, failure.IO) {
		return nil, failure.New(failure.IO, "%w; if only the index is damaged, this repairs it: tenon memory rebuild-index", err)
	} else if err != nil {
		return nil, err
	}
	return &Hits{s, rank(found.matches)}, nil
}

// search gathers matches. After an error its steps do nothing.
type search struct {
	tx      *store.Tx
	scopes  []int64
	matches map[int64]*match
	err     error
}

// Each takes a term and a range of keys.
const (
	selectByWord    = `SELECT rowid FROM search_words WHERE search_words MATCH ? AND rowid BETWEEN ? AND ?`
	selectByTrigram = `SELECT rowid FROM search_trigrams WHERE search_trigrams MATCH ? AND rowid BETWEEN ? AND ?`
	selectByScan    = `SELECT key FROM search_text WHERE text GLOB ? AND key BETWEEN ? AND ?`
)

var globEscaper = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")

func (s *search) matchText(text string) {
	if strings.TrimSpace(text) == "" {
		s.eachWithFacet(facetKind, nil, func(distance int, record int64) { s.matchOf(distance, record) })
		return
	}
	var words, trigrams []term
	byExpression := map[string]term{}
	for _, expression := range wordQueries(text) {
		byExpression[expression] = s.lookUp(selectByWord, expression)
		words = append(words, byExpression[expression])
	}
	long, short := fragments(text)
	for _, fragment := range long {
		found := byExpression[quote(fragment)]
		if len(found) <= commonWord {
			found = s.lookUp(selectByTrigram, quote(fragment))
		}
		trigrams = append(trigrams, found)
	}
	for _, fragment := range short {
		trigrams = append(trigrams, s.lookUp(selectByScan, "*"+globEscaper.Replace(fragment)+"*"))
	}
	credit(wordChannel, words)
	credit(trigramChannel, trigrams)
}

func (s *search) lookUp(statement, text string) (found term) {
	for distance, scope := range s.scopes {
		s.each(statement, func(row store.Row) {
			record, field := splitKey(row.Int64(0))
			// A record's fields have neighbouring keys.
			if last := len(found) - 1; last < 0 || found[last].match.record != record {
				found = append(found, occurrence{match: s.matchOf(distance, record)})
			}
			found[len(found)-1].weight += fieldWeights[field]
		}, text, entry{scope: scope}.key(0), entry{scope: scope + 1}.key(0)-1)
	}
	return found
}

func (s *search) matchOf(distance int, record int64) *match {
	m := s.matches[record]
	if m == nil {
		m = &match{record: record, distance: distance}
		s.matches[record] = m
	}
	return m
}

func (s *search) filter(q Query) {
	var required []facet
	if q.Kind != "" {
		required = append(required, facet{facetKind, q.Kind})
	}
	for _, tag := range sortedSet(q.Tags) {
		required = append(required, facet{facetTag, fold(tag)})
	}
	for _, f := range required {
		having := s.having(f.name, []string{f.value})
		for record := range s.matches {
			if !having[record] {
				delete(s.matches, record)
			}
		}
	}
	here := map[string][]string{}
	for _, condition := range q.Applicability {
		f := conditionFacet(condition)
		here[f.name] = append(here[f.name], f.value)
	}
	for name, values := range here {
		fitting := s.having(name, values)
		for record := range s.having(name, nil) {
			if !fitting[record] {
				delete(s.matches, record)
			}
		}
	}
}

// noteStanding gives the matches what breaks their ties.
func (s *search) noteStanding() {
	for record := range s.having(facetPinned, nil) {
		if m := s.matches[record]; m != nil {
			m.pins = 1
		}
	}
	for _, scope := range s.scopes {
		s.each(`SELECT seq, usefulness FROM records WHERE scope = ? AND usefulness <> 0`, func(row store.Row) {
			if m := s.matches[row.Int64(0)]; m != nil {
				m.usefulness = row.Int(1)
			}
		}, scope)
	}
}

func (s *search) having(name string, values []string) map[int64]bool {
	records := map[int64]bool{}
	s.eachWithFacet(name, values, func(_ int, record int64) { records[record] = true })
	return records
}

// eachWithFacet visits the records that have a facet with one of values, or with any if values is nil.
func (s *search) eachWithFacet(name string, values []string, visit func(distance int, record int64)) {
	for distance, scope := range s.scopes {
		row := func(row store.Row) { visit(distance, row.Int64(0)) }
		if values == nil {
			s.each(`SELECT record FROM search_facets WHERE scope = ? AND facet = ?`, row, scope, name)
		}
		for _, value := range values {
			s.each(`SELECT record FROM search_facets WHERE scope = ? AND facet = ? AND value = ?`, row, scope, name, value)
		}
	}
}

func (s *search) each(statement string, visit func(store.Row), args ...any) {
	if s.err == nil {
		s.err = s.tx.Each(statement, func(row store.Row) error {
			visit(row)
			return nil
		}, args...)
	}
}
