package graph

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/secret"
	"tenon/internal/store"
	"tenon/internal/target"
)

// Schema is the tables that [Graph.Query] offers.
const Schema = `CREATE TABLE files (path TEXT PRIMARY KEY, language TEXT, role TEXT, status TEXT, bytes INT, lines INT);
CREATE TABLE symbols (id INTEGER PRIMARY KEY, target TEXT, name TEXT, kind TEXT, file TEXT, line INT, lines INT,
  parent INT, signature TEXT, exported INT, test INT, documented INT,
  cyclomatic INT, cognitive INT, nesting INT, loops INT, parameters INT);
CREATE TABLE edges (from_id INT, to_id INT, kind TEXT, certainty TEXT, file TEXT, line INT);`

// Bounds on one query.
const (
	QueryTime = 10 * time.Second
	MaxRows   = 10_000
)

type tablesKey struct{}

// tables holds a snapshot's database, which is made anew if a query breaks it.
type tables struct {
	sync.Mutex
	db     *store.Scratch
	filled extent
}

// extent says which tables are filled. The edges cost far more than the rest.
type extent uint8

const (
	withoutEdges extent = iota
	withEdges
)

// extentOf errs on the side of more: no quoting lets a query read a table without spelling its name.
func extentOf(sql string) extent {
	if strings.Contains(strings.ToLower(sql), "edges") {
		return withEdges
	}
	return withoutEdges
}

// Query runs one SELECT over the tables of [Schema]. The time limit starts once
// they are filled.
func (g *Graph) Query(ctx context.Context, sql string) (store.Table, error) {
	db, err := g.database(ctx, extentOf(sql))
	if err != nil {
		return store.Table{}, err
	}
	limited, cancel := context.WithTimeout(ctx, QueryTime)
	defer cancel()
	table, err := db.Query(limited, sql, MaxRows)
	if errors.Is(err, context.DeadlineExceeded) {
		return table, failure.New(failure.Timeout, "the query ran for longer than %v", QueryTime)
	}
	return table, err
}

// queryMemory grows with the source, as the tables do.
func queryMemory(s *index.Snapshot) int64 {
	memory := int64(256 << 20)
	for _, f := range s.Files() {
		memory += 3 * parsedSize(f)
	}
	return min(memory, 1<<30)
}

func (g *Graph) database(ctx context.Context, needed extent) (*store.Scratch, error) {
	t, _ := index.Memo(g.Snapshot, tablesKey{}, func() (*tables, error) { return new(tables), nil }) // it cannot fail
	t.Lock()
	defer t.Unlock()
	if t.db != nil && !t.db.Broken() && t.filled >= needed {
		return t.db, nil
	}
	f := &filler{snapshot: g.Snapshot, firstID: map[*index.File]int{}}
	var err error
	if needed == withEdges {
		if f.linked, err = g.Linked(ctx); err == nil {
			f.overrides, err = g.overrides(ctx)
		}
	}
	if err == nil {
		t.db, err = store.NewScratch(ctx, queryMemory(g.Snapshot), Schema, f.fill)
		t.filled = needed
	}
	return t.db, err
}

// filler numbers the symbols of all files from 1, in order.
type filler struct {
	*store.Tx
	snapshot *index.Snapshot
	firstID  map[*index.File]int
	// linked is nil if no edges are wanted.
	linked    *Linked
	overrides []override
}

func (f *filler) id(n Node) any {
	if n.IsFile() {
		return nil
	}
	return f.firstID[n.File] + n.Symbol
}

func (f *filler) fill(tx *store.Tx) error {
	f.Tx = tx
	next := 1
	for _, file := range f.snapshot.Files() {
		f.firstID[file] = next
		next += file.Roster().Len()
	}
	for i, file := range f.snapshot.Files() {
		if err := f.addFile(i, file); err != nil {
			return err
		}
	}
	for _, o := range f.overrides {
		err := tx.Exec(`INSERT INTO edges SELECT id, ?, 'overrides', 'certain', file, line FROM symbols WHERE id = ?`, f.id(o.base), f.id(o.member))
		if err != nil {
			return err
		}
	}
	return errors.Join(tx.Exec(`CREATE INDEX edges_to ON edges (to_id)`), tx.Exec(`CREATE INDEX edges_from ON edges (from_id)`))
}

func (f *filler) addFile(position int, file *index.File) error {
	const insert = `INSERT INTO files VALUES (?, nullif(?, ''), ?, ?, ?, ?)`
	if !file.Status.HasFacts() {
		return f.Exec(insert, file.Path, file.Language, file.Role.String(), file.Status.String(), file.Size, nil)
	}
	document, err := f.snapshot.Document(file)
	if err != nil {
		return err
	}
	outline, err := f.snapshot.OutlineOnce(file)
	if err != nil {
		return err
	}
	if err := f.Exec(insert, file.Path, file.Language, file.Role.String(), file.Status.String(), file.Size, document.LineCount()); err != nil {
		return err
	}
	for i, selector := range outline.Selectors() {
		s := &outline.Symbols[i]
		first, last := document.Lines(int(s.Range.Start), int(s.Range.End))
		signature, _ := secret.MaskString(s.Signature) // a query could take a secret apart to get it past a mask
		m := s.Metrics
		err := f.Exec(`INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			f.id(Node{file, i}), target.Symbol(file.Path, selector), s.Name, s.Kind.String(), file.Path, document.Line(int(s.NameSpan.Start)), last-first+1,
			f.id(Node{file, s.Parent}), signature, s.Flags.Has(facts.Exported), s.Flags.Has(facts.Test), s.Doc != "",
			int(m.Cyclomatic), int(m.Cognitive), int(m.Nesting), int(m.Loops), int(m.Parameters))
		if err != nil {
			return err
		}
	}
	if f.linked == nil {
		return nil
	}
	for link := range f.linked.In(position) {
		to := Node{f.snapshot.Files()[link.ToFile], int(link.To)}
		err := f.Exec(`INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?)`,
			f.id(Node{file, int(link.From)}), f.id(to), link.Role.String(), link.Certainty.String(), file.Path, document.Line(int(link.Offset)))
		if err != nil {
			return err
		}
	}
	return nil
}
