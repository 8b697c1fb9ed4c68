package memory

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// The channels: whole words, and pieces of the query wherever they stand.
const (
	wordChannel = iota
	trigramChannel
	channelCount
)

const (
	// fusionOffset is the constant of reciprocal rank fusion.
	fusionOffset   = 60
	coverageWeight = 2
)

// match is a record that a search found.
type match struct {
	record int64
	// distance is its scope's place among those searched.
	distance   int
	pins       int
	usefulness int
	channels   [channelCount]evidence
	score      int
}

// evidence is what one channel found in a record. Rare terms count for more.
type evidence struct {
	// coverage is the share of the query's terms that occur.
	coverage float64
	// weight is that of the fields where they do.
	weight float64
}

// rounded keeps the last bits of a sum from deciding an order.
func rounded(score float64) int { return int(math.Round(score * 1e6)) }

func (e evidence) score() int { return rounded(coverageWeight*e.coverage + e.weight) }

// term is where one word or fragment of a query occurs.
type term []occurrence

type occurrence struct {
	match  *match
	weight float64
}

// rarity needs no count of all records, so other scopes cannot sway it.
func (t term) rarity() float64 { return 1 / math.Log2(float64(2+max(len(t), 1))) }

func credit(channel int, terms []term) {
	var total float64
	for _, t := range terms {
		total += t.rarity()
	}
	for _, t := range terms {
		share := t.rarity() / total
		for _, o := range t {
			o.match.channels[channel].coverage += share
			o.match.channels[channel].weight += share * o.weight
		}
	}
}

// rank fuses the channels' ranks, adds coverage and field weights, and orders the matches.
func rank(found map[int64]*match) []*match {
	matches := slices.AppendSeq(make([]*match, 0, len(found)), maps.Values(found))
	var ranks [channelCount]map[int]int
	for channel := range ranks {
		ranks[channel] = ranksOfScores(matches, channel)
	}
	for _, m := range matches {
		var fused float64 // 1 for the first of both channels
		var best evidence
		for channel, e := range m.channels {
			if e.coverage > 0 {
				fused += (fusionOffset + 1.0) / channelCount / float64(fusionOffset+ranks[channel][e.score()])
				best = evidence{max(best.coverage, e.coverage), max(best.weight, e.weight)}
			}
		}
		m.score = rounded(fused) + best.score()
	}
	slices.SortFunc(matches, func(a, b *match) int {
		if a.score != b.score {
			return b.score - a.score
		}
		return cmp.Or(a.distance-b.distance, b.pins-a.pins, b.usefulness-a.usefulness, cmp.Compare(b.record, a.record))
	})
	return matches
}

// ranksOfScores ranks a channel's scores from 1. Equal scores share a rank.
func ranksOfScores(matches []*match, channel int) map[int]int {
	ranks := map[int]int{}
	for _, m := range matches {
		ranks[m.channels[channel].score()] = 0
	}
	scores := slices.Sorted(maps.Keys(ranks))
	for i, score := range scores {
		ranks[score] = len(scores) - i
	}
	return ranks
}
