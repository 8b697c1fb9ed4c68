package memory

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"

	"tenon/internal/store"
)

// An export is JSON Lines: a header, the proposals, the reviews and the feedback,
// each in the order in which they were stored, and a trailer.
const (
	exportType    = "tenon_memory_export"
	exportVersion = 1

	typeProposal = "proposal"
	typeReview   = "review"
	typeFeedback = "feedback"
	typeTrailer  = "trailer"

	// checkKey opens the last member of every line. Its value is the start of the
	// SHA-256 of the file up to this key, so the first line that is altered,
	// missing or out of place can be named.
	checkKey = `,"check":`
)

type header struct {
	Version int `json:"format_version"`
}

type trailer struct {
	Counts map[string]int `json:"counts"`
	// SHA256 covers all earlier lines, each ended by "\n".
	SHA256 string `json:"sha256"`
}

// lineEnding is what closes a line once sum has been given all before it.
func lineEnding(sum hash.Hash) string { return fmt.Sprintf(`%s"%x"}`, checkKey, sum.Sum(nil)[:6]) }

type exportWriter struct {
	out    bytes.Buffer
	sum    hash.Hash
	counts map[string]int
}

func newExportWriter() *exportWriter {
	w := &exportWriter{sum: sha256.New(), counts: map[string]int{typeProposal: 0, typeReview: 0, typeFeedback: 0}}
	w.line(exportType, header{exportVersion})
	return w
}

func (w *exportWriter) line(lineType string, value any) {
	members := encode(value)
	w.write(fmt.Appendf(nil, `{"type":%q,%s`, lineType, members[1:len(members)-1]))
	w.write([]byte(lineEnding(w.sum) + "\n"))
}

func (w *exportWriter) write(data []byte) {
	w.out.Write(data)
	w.sum.Write(data)
}

func (w *exportWriter) entity(lineType string, value any) {
	w.line(lineType, value)
	w.counts[lineType]++
}

func (w *exportWriter) finish() []byte {
	w.line(typeTrailer, trailer{w.counts, hex.EncodeToString(w.sum.Sum(nil))})
	return w.out.Bytes()
}

// Export returns everything in the database, of all scopes, as of one moment. The
// same data always gives the same bytes.
func (s *Store) Export(ctx context.Context) (data []byte, census Census, err error) {
	w := newExportWriter()
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		proposals, err := selectProposals(tx, `ORDER BY p.seq`)
		if err != nil {
			return err
		}
		for _, p := range proposals {
			w.entity(typeProposal, p)
		}
		err = tx.Each(`SELECT proposal, decision, reviewer, comment, idempotency_key, created FROM reviews ORDER BY seq`, func(row store.Row) error {
			w.entity(typeReview, Review{row.Text(0), row.Text(1), row.Text(2), row.Text(3), row.Text(4), row.Text(5)})
			return nil
		})
		if err != nil {
			return err
		}
		err = tx.Each(`SELECT id, record, revision, helpful, idempotency_key, created FROM feedback ORDER BY seq`, func(row store.Row) error {
			w.entity(typeFeedback, Feedback{row.Text(0), row.Text(1), row.Int(2), row.Bool(3), row.Text(4), row.Text(5)})
			return nil
		})
		if err == nil {
			census, err = takeCensus(tx)
		}
		return err
	})
	if err != nil {
		return nil, Census{}, err
	}
	return w.finish(), census, nil
}

// Census says how much a database holds.
type Census struct {
	Records   int `json:"records"`
	Proposals int `json:"proposals"`
	Reviews   int `json:"reviews"`
	Feedback  int `json:"feedback"`
	// Scopes count the records of each.
	Scopes []ScopeCount `json:"scopes"`
}

// ScopeCount is a scope and the number of its records, archived ones included.
type ScopeCount struct {
	Scope
	Records int `json:"records"`
}

func takeCensus(tx *store.Tx) (Census, error) {
	c := Census{Scopes: []ScopeCount{}}
	_, err := tx.One(`SELECT (SELECT count(*) FROM proposals), (SELECT count(*) FROM reviews), (SELECT count(*) FROM feedback)`, func(row store.Row) {
		c.Proposals, c.Reviews, c.Feedback = row.Int(0), row.Int(1), row.Int(2)
	})
	if err != nil {
		return c, err
	}
	err = tx.Each(`SELECT namespace, project, workspace, r.records FROM scopes
		LEFT JOIN (SELECT scope, count(*) AS records FROM records GROUP BY scope) r ON r.scope = id ORDER BY 1, 2, 3`, func(row store.Row) error {
		c.Scopes = append(c.Scopes, ScopeCount{Scope{row.Text(0), row.Text(1), row.Text(2)}, row.Int(3)})
		c.Records += row.Int(3)
		return nil
	})
	return c, err
}
