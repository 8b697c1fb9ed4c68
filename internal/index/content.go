package index

import (
	"crypto/sha256"
	"fmt"
	"sync/atomic"

	"github.com/klauspost/compress/s2"

	"tenon/internal/facts"
)

// contentKey identifies some bytes as read by one version of one language.
type contentKey [16]byte

func keyOf(hash [sha256.Size]byte, languageKey string) contentKey {
	sum := sha256.Sum256(append(hash[:], languageKey...))
	return contentKey(sum[:len(contentKey{})])
}

// content is what stays in memory of a parse.
type content struct {
	key       contentKey
	status    Status // Parsed, Partial or Failed
	detail    string
	generated bool
	pkg       string
	roster    Roster
	mentions  nameFilter

	// unsaved holds the encoded facts until the database does.
	unsaved atomic.Pointer[blobs]
}

// blobs are compressed facts.
type blobs struct{ outline, body []byte }

func newContent(key contentKey, file *facts.File, lineOf func(offset int) int) *content {
	c := &content{key: key, generated: file.Generated, pkg: file.Package, roster: newRoster(file.Outline, lineOf), mentions: newNameFilter(file.Names)}
	switch {
	case file.TooDeep:
		c.status, c.detail = Partial, "the most deeply nested code was left out"
	case file.ErrorCount == 1:
		c.status, c.detail = Partial, fmt.Sprintf("a syntax error at line %d", lineOf(int(file.Errors[0].Start)))
	case file.ErrorCount > 1:
		c.status, c.detail = Partial, fmt.Sprintf("%d syntax errors, the first at line %d", file.ErrorCount, lineOf(int(file.Errors[0].Start)))
	}
	c.unsaved.Store(&blobs{outline: seal(compress(file.Encode())), body: seal(compress(file.EncodeBody()))})
	return c
}

func failedContent(key contentKey, detail string) *content {
	c := &content{key: key, status: Failed, detail: detail}
	c.unsaved.Store(&blobs{})
	return c
}

func compress(data []byte) []byte { return s2.Encode(nil, data) }

// expand undoes seal and compress.
func expand(blob []byte) ([]byte, error) {
	data, err := unseal(blob)
	if err != nil {
		return nil, err
	}
	return s2.Decode(nil, data)
}
