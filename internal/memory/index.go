package memory

import (
	"context"
	"strings"

	"tenon/internal/secret"
	"tenon/internal/store"
)

// The text tables have a row for each field of an active record. Its key is the
// scope, the record and the field, so a scope is a range of keys and a match
// names its field without a look at the text.
const (
	fieldBits  = 2
	recordBits = 32
	fieldCount = 1 << fieldBits
)

// fieldWeights follow the order of searchedFields.
var fieldWeights = [fieldCount]float64{0.40, 0.35, 0.20, 0.10}

func searchedFields(n *Note) [fieldCount]string {
	content := n.Content
	for _, anchor := range n.Anchors {
		content += "\n" + anchor.Target
	}
	return [fieldCount]string{n.Title, strings.Join(n.Tags, "\n"), n.Summary, content}
}

// The facets, beside one for each name of a condition.
const (
	facetKind        = "kind"
	facetTag         = "tag"
	facetPinned      = "pinned"
	facetFile        = "file"
	facetFingerprint = "fingerprint"
)

// entry is a record's place in the index.
type entry struct{ scope, record int64 }

func (e entry) key(field int) int64 { return (e.scope<<recordBits|e.record)<<fieldBits | int64(field) }

func splitKey(key int64) (record int64, field int) {
	return key >> fieldBits & (1<<recordBits - 1), int(key & (fieldCount - 1))
}

func (e entry) index(tx *store.Tx, n *Note) error {
	for field, text := range searchedFields(n) {
		if text == "" {
			continue
		}
		// An imported note may hold a secret, which a search must not confirm.
		text, _ = secret.MaskString(text)
		key, folded := e.key(field), fold(text)
		for _, insert := range [][2]string{
			{`INSERT INTO search_text (key, text) VALUES (?, ?)`, folded},
			{`INSERT INTO search_trigrams (rowid, text) VALUES (?, ?)`, folded},
			{`INSERT INTO search_words (rowid, text) VALUES (?, ?)`, indexedWords(text)},
		} {
			if err := tx.Exec(insert[0], key, insert[1]); err != nil {
				return err
			}
		}
	}
	for _, facet := range facetsOf(n) {
		if err := tx.Exec(`INSERT OR IGNORE INTO search_facets (scope, facet, value, record) VALUES (?, ?, ?, ?)`, e.scope, facet.name, facet.value, e.record); err != nil {
			return err
		}
	}
	return nil
}

type facet struct{ name, value string }

func conditionFacet(condition string) facet {
	name, value, _ := strings.Cut(condition, "=")
	return facet{name, fold(strings.TrimSpace(value))}
}

func facetsOf(n *Note) []facet {
	facets := []facet{{facetKind, n.Kind}, {facetFingerprint, n.fingerprint()}}
	if n.Pinned {
		facets = append(facets, facet{name: facetPinned})
	}
	for _, tag := range n.Tags {
		facets = append(facets, facet{facetTag, fold(tag)})
	}
	for _, condition := range n.Applicability {
		facets = append(facets, conditionFacet(condition))
	}
	for _, anchor := range n.Anchors {
		facets = append(facets, facet{facetFile, anchor.File})
	}
	return facets
}

func (e entry) unindex(tx *store.Tx) error {
	for field := range fieldCount {
		for _, statement := range []string{
			`DELETE FROM search_text WHERE key = ?`,
			`DELETE FROM search_trigrams WHERE rowid = ?`,
			`DELETE FROM search_words WHERE rowid = ?`,
		} {
			if err := tx.Exec(statement, e.key(field)); err != nil {
				return err
			}
		}
	}
	return tx.Exec(`DELETE FROM search_facets WHERE record = ?`, e.record)
}

// RebuildIndex derives the search index afresh, and returns how many records it holds.
func (s *Store) RebuildIndex(ctx context.Context) (indexed int, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		indexed, err = rebuildIndex(tx)
		return err
	})
	return indexed, err
}

func rebuildIndex(tx *store.Tx) (indexed int, err error) {
	for _, statement := range []string{
		`DELETE FROM search_text`,
		`DELETE FROM search_facets`,
		`INSERT INTO search_trigrams (search_trigrams) VALUES ('delete-all')`,
		`INSERT INTO search_words (search_words) VALUES ('delete-all')`,
	} {
		if err := tx.Exec(statement); err != nil {
			return 0, err
		}
	}
	// In the order of the keys: FTS5 writes a segment whenever one steps back.
	err = tx.Each(`SELECT r.scope, r.seq, p.note FROM records r
		JOIN versions v ON v.record = r.id AND v.revision = r.revision JOIN proposals p ON p.id = v.proposal
		WHERE NOT r.archived ORDER BY r.scope, r.seq`, func(row store.Row) error {
		note, err := decodeNote(row.Blob(2))
		if err != nil {
			return err
		}
		indexed++
		return entry{row.Int64(0), row.Int64(1)}.index(tx, note)
	})
	return indexed, err
}
