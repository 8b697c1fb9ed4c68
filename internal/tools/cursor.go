package tools

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"math"
	"strings"

	"tenon/internal/failure"
)

// cursor is where a reply was cut. It holds all that is needed to go on, so it
// works in any process.
type cursor struct {
	// query identifies the tool, the root and the arguments.
	query digest
	// state identifies the snapshot and the items already shown.
	state digest
	position
}

// position counts items through all sections, and parts within the next item.
type position struct{ item, part int }

type digest [5]byte

func digestOf(data []byte) digest {
	sum := sha256.Sum256(data)
	return digest(sum[:len(digest{})])
}

// Letters and digits only, so that a cursor is never taken for a flag.
var cursorEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

func (c cursor) String() string {
	data := append(c.query[:], c.state[:]...)
	data = binary.AppendUvarint(data, uint64(c.item))
	return cursorEncoding.EncodeToString(binary.AppendUvarint(data, uint64(c.part)))
}

// parseCursor checks a cursor against the query that it came with.
func parseCursor(s string, query digest) (*cursor, error) {
	if s == "" {
		return nil, nil
	}
	malformed := invalid("the cursor is not one that a reply gave; copy it exactly, or leave it out")
	var c cursor
	data, err := cursorEncoding.DecodeString(strings.TrimSpace(s))
	if err != nil || len(data) < len(c.query)+len(c.state) {
		return nil, malformed
	}
	data = data[copy(c.query[:], data):]
	data = data[copy(c.state[:], data):]
	for _, field := range []*int{&c.item, &c.part} {
		n, size := binary.Uvarint(data)
		if size <= 0 || n > math.MaxInt32 {
			return nil, malformed
		}
		*field, data = int(n), data[size:]
	}
	if c.query != query {
		return nil, failure.New(failure.StaleCursor, "the cursor belongs to another query; repeat the arguments of the call that gave it, or leave it out")
	}
	return &c, nil
}

func staleCursor() error {
	return failure.New(failure.StaleCursor, "the answer has changed since the cursor was given; call again without it")
}
