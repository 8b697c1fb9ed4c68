package tools

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sort"
)

const (
	defaultBudget = 8000
	largestBudget = 8 << 20
)

// page fits as much of a reply as the budget allows, starting at a cursor.
type page struct {
	call  *Call
	reply *Reply
	// head is the reply's Data in the call's format.
	head []byte
	// total counts the items of all sections.
	total      int
	start, end position
	// reached are the items up to and including the one at end, earlier pages' too.
	reached []Divisible
	// shown holds each section's fragments.
	shown [][][]byte
	// groups are the text headings in force after the last fragment.
	groups []string
}

// fragment is an item, or some parts of one, in the call's format.
type fragment struct {
	data   []byte
	groups []string
}

func (c *Call) render(reply *Reply) (string, error) {
	p := &page{call: c, reply: reply, shown: make([][][]byte, len(reply.Sections))}
	p.head = p.format(reply.Data, reply.Text).data
	for _, section := range reply.Sections {
		p.total += section.count
	}
	if c.cursor != nil {
		if err := p.resume(*c.cursor); err != nil {
			return "", err
		}
	}
	if err := p.fill(); err != nil {
		return "", err
	}
	return p.assemble(p.progress()), nil
}

// locate splits an index over all sections into a section and an index in it.
func (p *page) locate(index int) (section, within int) {
	for index >= p.reply.Sections[section].count {
		index -= p.reply.Sections[section].count
		section++
	}
	return section, index
}

// reach computes the items up to index and returns that one.
func (p *page) reach(index int) (Divisible, error) {
	for len(p.reached) <= index {
		section, within := p.locate(len(p.reached))
		item, err := p.reply.Sections[section].item(within)
		if err != nil {
			return Divisible{}, err
		}
		p.reached = append(p.reached, item)
	}
	return p.reached[index], nil
}

// state digests what a cursor at p.end relies on: the snapshot, the totals and
// everything before it.
func (p *page) state() digest {
	sum := sha256.New()
	fmt.Fprintln(sum, p.total)
	if p.call.basis != nil {
		fmt.Fprintln(sum, p.call.basis())
	}
	for index, item := range p.reached[:p.end.item+1] {
		parts := item.Parts
		if index == p.end.item {
			parts = p.end.part
		}
		if parts > 0 {
			value, _ := item.Slice(0, parts)
			sum.Write(mustEncode(value))
		}
	}
	return digestOf(sum.Sum(nil))
}

func (p *page) resume(from cursor) error {
	if from.item >= p.total {
		return staleCursor()
	}
	item, err := p.reach(from.item)
	if err != nil {
		return err
	}
	p.start, p.end = from.position, from.position
	if from.part >= item.Parts || p.state() != from.state {
		return staleCursor()
	}
	return nil
}

func (p *page) fill() error {
	var frame, used int
	limits := -1
	for p.end.item < p.total {
		item, err := p.reach(p.end.item)
		if err != nil {
			return err
		}
		section, _ := p.locate(p.end.item)
		if most := p.reply.Sections[section].atMost; most > 0 && len(p.shown[section]) == most && !p.call.budgetGiven {
			return nil
		}
		if now := len(p.call.limitsSoFar()); now != limits { // computing an item may add one
			limits, frame = now, p.frameSize()
		}
		from, wholePage := p.end.part, p.call.budget-frame
		to, piece := p.fit(item, from, wholePage-used)
		if to < item.Parts && p.end != p.start {
			if to == from || p.fitsWhole(item, wholePage) {
				return nil
			}
		}
		if to == from { // nothing fits, but every page must make progress
			to++
			piece = p.format(item.Slice(from, to))
		}
		p.shown[section] = append(p.shown[section], piece.data)
		p.groups = piece.groups
		used += len(piece.data) + len(",")
		if to < item.Parts {
			p.end.part = to
			return nil
		}
		p.end = position{item: p.end.item + 1}
	}
	return nil
}

// fit returns the furthest that item can be shown from a part on, within room.
func (p *page) fit(item Divisible, from, room int) (to int, piece fragment) {
	to = from
	fits := func(end int) bool {
		tried := p.format(item.Slice(from, end))
		if len(tried.data) > room {
			return false
		}
		to, piece = end, tried
		return true
	}
	// Doubling keeps the work in proportion to the page, however large the item.
	for step := 256; to < item.Parts; step *= 2 {
		if low, high := to, min(to+step, item.Parts); !fits(high) {
			sort.Search(high-low-1, func(i int) bool { return !fits(low + 1 + i) })
			break
		}
	}
	// A slice that is cut says so, and so may be longer than the whole.
	if rest := item.Parts - to; rest > 0 && rest < 256 {
		fits(item.Parts)
	}
	return to, piece
}

func (p *page) fitsWhole(item Divisible, room int) bool {
	to, _ := p.fit(item, 0, room)
	return to == item.Parts
}

func (p *page) format(value any, text func(*Writer)) fragment {
	if p.call.json {
		return fragment{data: encodeResult(value, p.call.Mask)}
	}
	w := Writer{groups: slices.Clone(p.groups)}
	if text != nil {
		text(&w)
	}
	return fragment{[]byte(p.call.Mask(string(w.out))), w.groups}
}
