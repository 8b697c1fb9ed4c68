package resolve

import (
	"math"

	"tenon/internal/lang"
)

// Bounds on working out one meaning. Past them the answer is "unknown".
const (
	maxDepth = 2000
	maxSteps = 200_000
)

// slot holds a meaning once it is worked out.
type slot struct {
	meaning *lang.Meaning
	// mark is not 0 while the slot is being worked out, when it is its order of
	// entry, or holds a meaning that rests on a slot that is, when it is that one's.
	mark   int32
	cyclic bool // memo.cycles has it
}

// slots is an array whose pages are made on first use, since most questions touch
// little of each file.
type slots []*[slotsPerPage]slot

const slotsPerPage = 32

func newSlots(n int) slots { return make(slots, n/slotsPerPage+1) }

func (s slots) at(i int) *slot {
	if s[i/slotsPerPage] == nil {
		s[i/slotsPerPage] = new([slotsPerPage]slot)
	}
	return &s[i/slotsPerPage][i%slotsPerPage]
}

// memo evaluates slots lazily, such that a meaning does not depend on what was
// asked before. That takes care where meanings rest on each other: what a
// member of such a cycle is found to mean depends on where the cycle was cut. So
// each member keeps only the meaning found when the cycle was entered through
// it, and that is used only from outside the cycle.
type memo struct {
	entered, low int32 // as in Tarjan's algorithm for strongly connected components
	depth, steps int
	provisional  []*slot
	cycles       map[*slot]*cycleMember
}

type cycleMember struct {
	entry  *lang.Meaning
	active *int // members of its cycle that are being worked out
}

// get returns the meaning in s, or onCycle if that is what is being worked out.
func (m *memo) get(s *slot, onCycle lang.Meaning, compute func() lang.Meaning) lang.Meaning {
	if s.mark != 0 {
		m.low = min(m.low, s.mark)
	}
	switch {
	case s.meaning != nil:
		return *s.meaning
	case s.mark != 0:
		return onCycle
	}
	if s.cyclic {
		member := m.cycles[s]
		active := member.active
		if *active == 0 && member.entry != nil {
			return *member.entry
		}
		*active++
		defer func() { *active-- }()
	}
	if !m.descend() {
		return lang.Meaning{}
	}
	m.entered++
	order, outerLow, first := m.entered, m.low, len(m.provisional)
	s.mark, m.low = order, math.MaxInt32
	meaning := compute()
	m.depth--
	switch {
	case m.low > order:
		s.meaning, s.mark = &meaning, 0
	case m.low < order:
		s.meaning, s.mark = &meaning, m.low
		m.provisional = append(m.provisional, s)
		outerLow = min(outerLow, m.low)
	default:
		m.closeCycle(append(m.provisional[first:], s))
		m.provisional = m.provisional[:first]
		m.cycles[s].entry = &meaning
	}
	m.low = outerLow
	return meaning
}

// closeCycle forgets the provisional meanings of a cycle's members.
func (m *memo) closeCycle(members []*slot) {
	active := new(int)
	for _, s := range members {
		if !s.cyclic {
			m.cycles[s] = &cycleMember{}
		}
		*s = slot{cyclic: true}
		m.cycles[s].active = active
	}
}

// descend reports whether there is room for one more level of work. If so the
// caller must decrement depth when done; if not, all under way is provisional.
func (m *memo) descend() bool {
	if m.depth == 0 {
		m.entered, m.steps = 0, 0
	}
	if m.steps++; m.depth >= maxDepth || m.steps > maxSteps {
		m.low = 1
		return false
	}
	m.depth++
	return true
}
