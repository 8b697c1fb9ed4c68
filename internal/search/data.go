package search

import (
	"cmp"
	"context"
	"slices"

	"tenon/internal/index"
)

type sortKey struct{}

// newSymbolSearch starts a search of the selection's data files, or of its others.
func newSymbolSearch(s *index.Snapshot, sel selection, kinds kindSet, data bool) *symbolSearch {
	search := &symbolSearch{
		SymbolResults: new(SymbolResults), snapshot: s, kinds: kinds,
		data: data, whole: len(sel.files) == len(s.Files()) && len(sel.files) > 1, alone: len(sel.files) == 1,
	}
	search.files, _ = perFile(search, sortKey{}, func() ([]*index.File, error) { // it cannot fail
		return slices.DeleteFunc(slices.Clone(sel.files), func(f *index.File) bool { return f.Data != data }), nil
	})
	return search
}

// addData searches the data files by themselves, so that no key changes what code is found, and merges the hits.
func (s *symbolSearch) addData(ctx context.Context, q SymbolQuery, sel selection) error {
	data := newSymbolSearch(s.snapshot, sel, s.kinds, true)
	if len(data.files) == 0 {
		return nil
	}
	data.onlyByName = s.Len() > 0 && s.At(0).Match != ByWords
	if err := data.outlineIfAlone(ctx); err != nil {
		return err
	}
	if err := data.run(ctx, q); err != nil {
		return err
	}
	if data.alone && data.files[0].Status != index.Outlined {
		data.Unparsed = data.files
	}
	if data.onlyByName { // parts of names would swamp the count
		data.order = slices.DeleteFunc(data.order, func(key uint64) bool {
			match := data.hits[uint32(key)].match
			return match > OtherCase && match != ByPattern
		})
	}
	s.merge(data.SymbolResults)
	return nil
}

// outlineIfAlone parses a file that is outlined on demand, if the search is of it alone.
func (s *symbolSearch) outlineIfAlone(ctx context.Context) error {
	f := s.files[0]
	if !s.alone || f.Status != index.OnDemand {
		return nil
	}
	document, err := s.snapshot.Document(f)
	if err != nil {
		return err
	}
	if s.snapshot, err = s.snapshot.Overlay(ctx, []index.Change{{Path: f.Path, Content: document.Raw, Demanded: true}}); err == nil {
		s.files[0] = s.snapshot.File(f.Path)
	}
	return err
}

func (r *SymbolResults) merge(data *SymbolResults) {
	switch {
	case data.Len() > 0 && data.At(0).Match != ByWords:
		r.Near = nil
	case r.Len() == 0 && len(r.Near) == 0:
		r.Near = data.Near
	}
	if r.Len() == 0 && data.Len() > 0 {
		r.Name = data.Name
	}
	r.Unparsed = append(r.Unparsed, data.Unparsed...)
	for _, key := range data.order {
		h := data.hits[uint32(key)]
		r.add(len(r.files)+int(h.file), int(h.symbol), h.match, 0)
	}
	if data.Len() == 0 {
		return
	}
	r.files = slices.Concat(r.files, data.files)
	slices.SortStableFunc(r.order, func(a, b uint64) int { return cmp.Compare(r.tier(r.hits[uint32(a)]), r.tier(r.hits[uint32(b)])) })
}

// tier keeps keys and headings below all code whose name fits. A table or a resource
// of just that name comes before code that only holds it.
func (r *SymbolResults) tier(h hit) int {
	f := r.files[h.file]
	switch kind := f.Roster().Kind(int(h.symbol)); {
	case !f.Data && h.match <= OtherCase:
		return 0
	case !f.Data && h.match != ByWords:
		return 2
	case !f.Data:
		return 4
	case h.match > OtherCase:
		return 5
	case kind.IsPart() || kind.IsData():
		return 3
	}
	return 1
}
