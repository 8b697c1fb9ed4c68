package index

import (
	"encoding/binary"
	"hash/crc32"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/store"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// seal appends a checksum, since SQLite notices damage to its structure but not to a value.
func seal(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))
}

func unseal(blob []byte) ([]byte, error) {
	end := len(blob) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(blob[end:]) != crc32.Checksum(blob[:end], castagnoli) {
		return nil, store.ErrDamaged
	}
	return blob[:end], nil
}

// encodeSummary returns all of c but its facts.
func (c *content) encodeSummary() []byte {
	data := make([]byte, 0, 64+len(c.roster.Names)+7*c.roster.Len()+len(c.mentions))
	number := func(n int) { data = binary.AppendUvarint(data, uint64(n)) }
	text := func(s string) {
		number(len(s))
		data = append(data, s...)
	}
	number(int(c.status))
	if c.generated {
		number(1)
	} else {
		number(0)
	}
	text(c.detail)
	text(c.pkg)
	text(string(c.mentions))
	text(c.roster.Names)
	number(len(c.roster.owners))
	for _, owner := range c.roster.owners {
		text(owner)
	}
	number(c.roster.Len())
	for i, entry := range c.roster.entries {
		number(len(c.roster.Name(i)))
		number(int(entry.line))
		number(int(entry.owner))
		number(int(entry.flags))
		number(int(entry.kind))
	}
	return seal(data)
}

// summaryReader yields zeros after a fault, and remembers it.
type summaryReader struct {
	data []byte
	bad  bool
}

func (r *summaryReader) number(limit int) int {
	n, size := binary.Uvarint(r.data)
	if size <= 0 || n >= uint64(max(limit, 0)) {
		r.bad = true
		return 0
	}
	r.data = r.data[size:]
	return int(n)
}

func (r *summaryReader) text() string {
	size := r.number(len(r.data))
	if size > len(r.data) {
		r.bad = true
		return ""
	}
	s := string(r.data[:size])
	r.data = r.data[size:]
	return s
}

func decodeSummary(key contentKey, blob []byte) (*content, error) {
	data, err := unseal(blob)
	if err != nil {
		return nil, err
	}
	r := &summaryReader{data: data}
	c := &content{key: key, status: Status(r.number(int(Pending))), generated: r.number(2) == 1, detail: r.text(), pkg: r.text(), mentions: nameFilter(r.text())}
	roster := &c.roster
	roster.Names = r.text()
	roster.owners = make([]string, r.number(len(r.data)))
	for i := range roster.owners {
		roster.owners[i] = r.text()
	}
	roster.entries = make([]rosterEntry, r.number(len(r.data)))
	end := 0
	for i := range roster.entries {
		end += 1 + r.number(len(roster.Names)-end-1)
		roster.entries[i] = rosterEntry{
			end: uint32(end), line: uint32(r.number(1 << 30)), owner: uint32(r.number(len(roster.owners))),
			flags: uint16(r.number(1 << 16)), kind: facts.Kind(r.number(int(facts.Refinement) + 1)),
		}
	}
	if r.bad || len(r.data) != 0 || roster.Names != "" && (end != len(roster.Names)-1 || !strings.HasSuffix(roster.Names, "\n")) {
		return nil, store.ErrDamaged
	}
	return c, nil
}
