package edit

import (
	"bytes"
	"sort"
	"strings"
)

// offsets follows places in a file through its claims. It counts no "\r", since new text takes the file's line ends.
type offsets struct {
	claims []claim
	// oldReturns are the offsets of each "\r" before. newReturns are those after, less the "\r"s above each.
	oldReturns, newReturns []int
}

// trackOffsets reports whether the claims, which are in order, are all that made after out of before.
func trackOffsets(claims []claim, before, after []byte) (o offsets, known bool) {
	o = offsets{claims, returnsIn(before), returnsIn(after)}
	for i := range o.newReturns {
		o.newReturns[i] -= i
	}
	_, end := o.follow(uint32(len(before)))
	return o, end == len(after)+1
}

func returnsIn(source []byte) (all []int) {
	for at := 0; ; at++ {
		next := bytes.IndexByte(source[at:], '\r')
		if next < 0 {
			return all
		}
		at += next
		all = append(all, at)
	}
}

// follow returns the range that the byte at an offset has become: itself, or all the text that replaced it.
func (o offsets) follow(offset uint32) (start, end int) {
	from := func(offset int) int { return offset - sort.SearchInts(o.oldReturns, offset) }
	to := func(offset int) int { return offset + sort.SearchInts(o.newReturns, offset+1) }
	growth := 0
	for _, c := range o.claims {
		if int(offset) < c.Start {
			break
		}
		length := len(c.Text) - strings.Count(c.Text, "\r")
		if int(offset) < c.End {
			return to(from(c.Start) + growth), to(from(c.Start) + growth + length)
		}
		growth += length - (from(c.End) - from(c.Start))
	}
	start = to(from(int(offset)) + growth)
	return start, start + 1
}
