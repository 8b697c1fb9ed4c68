package refactor

import (
	"cmp"
	"slices"

	"tenon/internal/edit"
	"tenon/internal/failure"
	"tenon/internal/index"
)

// doubt is a place that an operation cannot settle by itself.
type doubt struct {
	path string
	at   int
	why  string
	// spot is set for a name of which facts know.
	spot *spot
	// word is set for a mere match in text, and is what matched.
	word string
}

func compareDoubts(a, b doubt) int { return cmp.Or(cmp.Compare(a.path, b.path), a.at-b.at) }

// mentionDoubts lists places in the reply, grouped by their reason.
func mentionDoubts(d *edit.Draft, s *index.Snapshot, doubts []doubt, most int) error {
	var mentions []edit.Mention
	for _, place := range doubts {
		doc, err := s.Document(s.File(place.path))
		if err != nil {
			return err
		}
		m := mention(place.why, place.path, doc, place.at)
		m.Word = place.word
		mentions = append(mentions, m)
	}
	slices.SortStableFunc(mentions, func(a, b edit.Mention) int { return cmp.Compare(a.Reason, b.Reason) })
	mentionSome(d, slices.Compact(mentions), most)
	return nil
}

// withPlaces lists places in a refusal, as positions that can be passed back.
func withPlaces(refusal *failure.Error, s *index.Snapshot, doubts []doubt) error {
	type place struct {
		At   string `json:"at"`
		Why  string `json:"why"`
		Text string `json:"text"`
	}
	var places []place
	for _, d := range doubts {
		doc, err := s.Document(s.File(d.path))
		if err != nil {
			return err
		}
		places = append(places, place{position(d.path, doc, d.at), d.why, excerpt(doc, d.at)})
	}
	return refusal.With("places", places)
}
