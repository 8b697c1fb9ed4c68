package search

import (
	"context"
	"math"
	"path"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/secret"
)

// How many occurrences in a doc one word counts for, by where it stands.
const (
	nameWeight  = 8
	ownerWeight = 3
	// leadWeight is for the first words of a doc, which say what the symbol is.
	leadWeight = 2
	leadWords  = 12
	maxWords   = 100 // of one doc
)

// posting says that a term occurs in a symbol: the term, the symbol in 27 bits, and the
// weighted number of occurrences in 5. Postings sort by term, then symbol.
type posting uint64

const weightBits = 5

func newPosting(t term, symbol, weight int) posting {
	return posting(t)<<32 | posting(symbol)<<weightBits | posting(weight)
}

func (p posting) term() term  { return term(p >> 32) }
func (p posting) symbol() int { return int(uint32(p) >> weightBits) }
func (p posting) weight() int { return int(p & (1<<weightBits - 1)) }

// wordIndex holds the words of one file's symbols. It is built when first needed.
type wordIndex struct {
	postings []posting
	// nameLengths counts the words of each symbol's name.
	nameLengths []uint8
	pathTerms   []term
}

type wordIndexKey struct{}

func buildWordIndex(f *index.File, outline *facts.Outline, postings []posting) (*wordIndex, []posting) {
	w := &wordIndex{nameLengths: make([]uint8, len(outline.Symbols))}
	postings = postings[:0]
	for i := range outline.Symbols {
		add := func(weight int) func(string) {
			return func(word string) {
				t, _ := termOf(word)
				postings = append(postings, newPosting(t, i, weight))
			}
		}
		symbol, before := &outline.Symbols[i], len(postings)
		eachWord(symbol.Name, add(nameWeight))
		w.nameLengths[i] = uint8(min(len(postings)-before, math.MaxUint8))
		eachWord(f.Roster().Owner(i), add(ownerWeight))
		// A search must not tell what a mask hides.
		doc, _ := secret.MaskString(symbol.Doc)
		count := 0
		eachWord(doc, func(word string) {
			if count++; count > maxWords {
				return
			}
			if t, common := termOf(word); !common && count <= leadWords {
				postings = append(postings, newPosting(t, i, leadWeight))
			} else if !common {
				postings = append(postings, newPosting(t, i, 1))
			}
		})
	}
	slices.Sort(postings)
	merged := postings[:0]
	for _, p := range postings {
		if last := len(merged) - 1; last >= 0 && merged[last]>>weightBits == p>>weightBits {
			merged[last] = newPosting(p.term(), p.symbol(), min(merged[last].weight()+p.weight(), 1<<weightBits-1))
		} else {
			merged = append(merged, p)
		}
	}
	w.postings = slices.Clone(merged)
	eachWord(f.Path[:len(f.Path)-len(path.Ext(f.Path))], func(word string) {
		t, _ := termOf(word)
		w.pathTerms = append(w.pathTerms, t)
	})
	return w, postings
}

func (w *wordIndex) find(t term) []posting {
	from, _ := slices.BinarySearch(w.postings, newPosting(t, 0, 0))
	to := from
	for to < len(w.postings) && w.postings[to].term() == t {
		to++
	}
	return w.postings[from:to]
}

// wordIndexes returns one for each file of the selection; nil for those without symbols.
func (s *symbolSearch) wordIndexes(ctx context.Context) ([]*wordIndex, error) {
	return perFile(s, wordIndexKey{}, func() ([]*wordIndex, error) {
		all := make([]*wordIndex, len(s.files))
		return all, eachInParallel(ctx, len(all), func() func(int) error {
			var scratch []posting
			return func(i int) (err error) {
				all[i], err = s.wordIndexOf(s.files[i], &scratch)
				return err
			}
		})
	})
}

func (s *symbolSearch) wordIndexOf(f *index.File, scratch *[]posting) (*wordIndex, error) {
	if f.Roster().Len() == 0 {
		return nil, nil
	}
	return index.FileMemo(f, wordIndexKey{}, func() (w *wordIndex, err error) {
		outline, err := s.snapshot.OutlineOnce(f)
		if err == nil {
			w, *scratch = buildWordIndex(f, outline, *scratch)
		}
		return w, err
	})
}

const maxQueryTerms = 32

// queryTerms returns the distinct terms of a query. Prose loses its common words, unless it has no others.
func queryTerms(query string, isName bool) []term {
	var all, telling []term
	eachWord(query, func(word string) {
		if t, common := termOf(word); !slices.Contains(all, t) {
			if all = append(all, t); !common {
				telling = append(telling, t)
			}
		}
	})
	if !isName && len(telling) > 0 {
		all = telling
	}
	return all[:min(len(all), maxQueryTerms)]
}

// addByWords ranks symbols by BM25. For a name, a symbol must have every word, and several
// words only in its own name or its owner's. For prose it must have a good share of them.
func (s *symbolSearch) addByWords(ctx context.Context, query string, isName bool) error {
	terms := queryTerms(query, isName)
	if len(terms) == 0 {
		return nil
	}
	indexes, err := s.wordIndexes(ctx)
	if err != nil {
		return err
	}
	found := make([][]posting, len(indexes)*len(terms)) // by file, then term
	frequencies, symbols := make([]int, len(terms)), 0
	for i, w := range indexes {
		if w == nil {
			continue
		}
		symbols += len(w.nameLengths)
		for j, t := range terms {
			found[i*len(terms)+j] = w.find(t)
			frequencies[j] += len(found[i*len(terms)+j])
		}
	}
	q := wordQuery{terms: terms, isName: isName, rarity: make([]float64, len(terms))}
	for j, frequency := range frequencies {
		if frequency > 0 {
			q.rarity[j] = math.Log(1 + (float64(symbols-frequency)+0.5)/(float64(frequency)+0.5))
			q.totalRarity += q.rarity[j]
		}
	}
	weights := make([]int, len(terms))
	for i, w := range indexes {
		for lists := found[i*len(terms) : (i+1)*len(terms)]; ; {
			symbol, ok := takeFirstSymbol(lists, weights)
			if !ok {
				break
			}
			if f := s.files[i]; s.kinds.has(f.Roster().Kind(symbol)) {
				if score := q.score(w, symbol, weights) * prior(f, symbol); score > 0 {
					s.add(i, symbol, ByWords, math.MaxUint32-math.Float32bits(float32(score)))
				}
			}
		}
	}
	return nil
}

// takeFirstSymbol removes the lowest symbol from the heads of the lists and gives its weight in each.
func takeFirstSymbol(lists [][]posting, weights []int) (symbol int, ok bool) {
	for _, list := range lists {
		if len(list) > 0 && (!ok || list[0].symbol() < symbol) {
			symbol, ok = list[0].symbol(), true
		}
	}
	for j, list := range lists {
		if weights[j] = 0; len(list) > 0 && list[0].symbol() == symbol {
			weights[j], lists[j] = list[0].weight(), list[1:]
		}
	}
	return symbol, ok
}

type wordQuery struct {
	terms  []term
	isName bool
	// rarity is each term's inverse document frequency, or 0 if no symbol has it.
	rarity      []float64
	totalRarity float64
}

// score returns 0 for a symbol that does not match.
func (q *wordQuery) score(w *wordIndex, symbol int, weights []int) float64 {
	// BM25's k1 is raised to suit the weights. Its length is that of the name, since docs are capped.
	const saturation, lengthShare, usualLength, neededShare = 4.0, 0.5, 2.0, 0.45
	damping := saturation * (1 - lengthShare + lengthShare*float64(w.nameLengths[symbol])/usualLength)
	var score, covered float64
	strong := 0
	for j, weight := range weights {
		if weight >= ownerWeight || weight > 0 && len(weights) == 1 {
			strong++
		}
		if weight == 0 && slices.Contains(w.pathTerms, q.terms[j]) {
			weight = 1
		}
		if weight > 0 {
			covered += q.rarity[j]
			score += q.rarity[j] * float64(weight) / (float64(weight) + damping)
		}
	}
	if q.isName && strong < len(weights) || covered < neededShare*q.totalRarity {
		return 0
	}
	return score * covered / q.totalRarity
}

// prior says how likely a symbol is to be what is sought, whatever the words.
func prior(f *index.File, symbol int) float64 {
	roster := f.Roster()
	weight := [...]float64{index.Source: 1, index.Test: 0.5, index.Generated: 0.5, index.Vendored: 0.5}[f.Role]
	weight *= [...]float64{1, 1, 0.8, 0.8, 0.7, 0.5, 0.5}[standing(roster.Kind(symbol), roster.Flags(symbol))]
	if looksPublic(roster, symbol) {
		weight *= 1.1
	}
	return weight
}
