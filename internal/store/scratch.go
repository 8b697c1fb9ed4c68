package store

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"github.com/ncruces/go-sqlite3"

	"tenon/internal/failure"
)

// Bounds on one answer from a scratch database.
const (
	maxValueBytes  = 1 << 20
	maxAnswerBytes = 32 << 20
)

// Scratch is a database in memory that answers a caller's own queries. Once it is
// filled, nothing but reading its tables is allowed. It is safe for concurrent
// use, and frees its memory when it is no longer referred to.
type Scratch struct {
	mu sync.Mutex
	tx *Tx
	// memory is the most bytes that the tables and a query may take together.
	memory  int64
	cleanup runtime.Cleanup
	// broken says that SQLite ran out of memory, which spoils the connection.
	broken bool
}

// NewScratch returns a database with the tables that schema creates and fill fills.
func NewScratch(ctx context.Context, memory int64, schema string, fill func(*Tx) error) (*Scratch, error) {
	conn, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(ctx, memory), ":memory:")
	if err != nil {
		return nil, err
	}
	tx := &Tx{conn: conn, statements: map[string]*sqlite3.Stmt{}}
	err = contain(func() error {
		if err := conn.Exec("PRAGMA temp_store = MEMORY; PRAGMA journal_mode = OFF; BEGIN;" + schema); err != nil {
			return err
		}
		if err := fill(tx); err != nil {
			return err
		}
		conn.Limit(sqlite3.LIMIT_LENGTH, maxValueBytes)
		return errors.Join(conn.Exec("COMMIT; PRAGMA query_only = ON"), conn.SetAuthorizer(onlyReading))
	})
	if err != nil {
		if tx.close(); errors.Is(err, errPanicked) {
			err = failure.New(failure.TooLarge, "the tables need more than %d MB of memory", memory>>20)
		}
		return nil, err
	}
	s := &Scratch{tx: tx, memory: memory}
	s.cleanup = runtime.AddCleanup(s, (*Tx).close, tx)
	return s, nil
}

func onlyReading(action sqlite3.AuthorizerActionCode, _, _, _, _ string) sqlite3.AuthorizerReturnCode {
	switch action {
	case sqlite3.AUTH_SELECT, sqlite3.AUTH_READ, sqlite3.AUTH_FUNCTION, sqlite3.AUTH_RECURSIVE:
		return sqlite3.AUTH_OK
	}
	return sqlite3.AUTH_DENY
}

// Broken reports whether a query has left the database unusable.
func (s *Scratch) Broken() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.broken
}

// Table is the answer to a query. A value is nil, an int64, a float64 or a string.
type Table struct {
	Columns []string
	Rows    [][]any
	// Cut says that there were more rows.
	Cut bool
}

// Query runs one SELECT statement until it has given limit rows or ctx ends.
func (s *Scratch) Query(ctx context.Context, sql string, limit int) (table Table, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer runtime.KeepAlive(s)
	if s.broken {
		return Table{}, failure.New(failure.Busy, "another query has just run out of memory; try again")
	}
	s.tx.conn.SetInterrupt(ctx)
	err = contain(func() error { return s.query(&table, sql, limit) })
	switch {
	case err == nil:
		return table, nil
	case errors.Is(err, errPanicked):
		s.broken = true
		s.cleanup.Stop()
		s.tx.close()
		return Table{}, failure.New(failure.TooLarge, "the query needs more than %d MB of memory", s.memory>>20)
	case ctx.Err() != nil:
		return Table{}, ctx.Err()
	case errors.Is(err, sqlite3.AUTH):
		return Table{}, failure.New(failure.InvalidInput, "only SELECT is allowed")
	}
	return Table{}, failure.New(failure.InvalidInput, "%w", err)
}

func (s *Scratch) query(table *Table, sql string, limit int) error {
	stmt, tail, err := s.tx.conn.Prepare(sql)
	if err != nil {
		return err
	}
	defer stmt.Close()
	switch {
	case stmt == nil || hasText(tail):
		return errors.New("give exactly one statement")
	case !stmt.ReadOnly(): // VACUUM asks no authorizer
		return sqlite3.AUTH
	}
	for i := range stmt.ColumnCount() {
		table.Columns = append(table.Columns, stmt.ColumnName(i))
	}
	for size := 0; stmt.Step(); {
		if table.Cut = len(table.Rows) == limit || size > maxAnswerBytes; table.Cut {
			break
		}
		row := make([]any, len(table.Columns))
		for i := range row {
			switch size += 16; stmt.ColumnType(i) {
			case sqlite3.NULL:
			case sqlite3.INTEGER:
				row[i] = stmt.ColumnInt64(i)
			case sqlite3.FLOAT:
				row[i] = stmt.ColumnFloat(i)
			default:
				value := stmt.ColumnText(i)
				row[i], size = value, size+len(value)
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return stmt.Err()
}
