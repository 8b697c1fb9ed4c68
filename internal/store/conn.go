package store

import (
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"
)

// Tx is a transaction. It is valid only inside the function that was given it.
//
// Statements are prepared once per connection and kept, so their text must be
// constant: values go in arguments, which may be nil, bool, int, int32, int64,
// uint32, float64, string or []byte.
type Tx struct {
	conn       *sqlite3.Conn
	statements map[string]*sqlite3.Stmt
	// epoch is the DB's epoch when the connection was opened.
	epoch uint64
}

// Row is the current row of a query. Columns count from 0.
type Row struct{ stmt *sqlite3.Stmt }

// Int returns a column as an int; NULL is 0.
func (r Row) Int(column int) int { return r.stmt.ColumnInt(column) }

// Int64 returns a column as an int64; NULL is 0.
func (r Row) Int64(column int) int64 { return r.stmt.ColumnInt64(column) }

// Float returns a column as a float64; NULL is 0.
func (r Row) Float(column int) float64 { return r.stmt.ColumnFloat(column) }

// Bool reports whether a column is neither 0 nor NULL.
func (r Row) Bool(column int) bool { return r.stmt.ColumnBool(column) }

// Text returns a column as a string; NULL is "".
func (r Row) Text(column int) string { return r.stmt.ColumnText(column) }

// Blob returns a copy of a column's bytes.
func (r Row) Blob(column int) []byte { return r.stmt.ColumnBlob(column, nil) }

// Null reports whether a column is NULL.
func (r Row) Null(column int) bool { return r.stmt.ColumnType(column) == sqlite3.NULL }

// Exec runs one statement and discards its rows.
func (t *Tx) Exec(sql string, args ...any) error {
	return t.Each(sql, func(Row) error { return nil }, args...)
}

// Changed returns how many rows the last INSERT, UPDATE or DELETE touched.
func (t *Tx) Changed() int { return int(t.conn.Changes()) }

// LastID returns the row id of the last INSERT.
func (t *Tx) LastID() int64 { return t.conn.LastInsertRowID() }

// Each calls visit for every row of a query, until visit fails. Visit may run other statements.
func (t *Tx) Each(sql string, visit func(Row) error, args ...any) error {
	stmt, err := t.takeStatement(sql)
	if err != nil {
		return err
	}
	defer t.keepStatement(sql, stmt)
	if len(args) != stmt.BindCount() {
		return fmt.Errorf("store: %d arguments for %d parameters in %q", len(args), stmt.BindCount(), sql)
	}
	for i, arg := range args {
		if err := bind(stmt, i+1, arg); err != nil {
			return err
		}
	}
	for stmt.Step() {
		if err := visit(Row{stmt}); err != nil {
			return err
		}
	}
	return stmt.Err()
}

var errFirstRow = errors.New("first row read")

// One calls visit for the first row of a query and reports whether there was one.
func (t *Tx) One(sql string, visit func(Row), args ...any) (found bool, err error) {
	err = t.Each(sql, func(row Row) error {
		visit(row)
		return errFirstRow
	}, args...)
	if errors.Is(err, errFirstRow) {
		return true, nil
	}
	return false, err
}

// Int returns the first column of a query's first row, or 0 if there is none.
func (t *Tx) Int(sql string, args ...any) (n int64, err error) {
	_, err = t.One(sql, func(row Row) { n = row.Int64(0) }, args...)
	return n, err
}

// takeStatement removes the statement from the cache while it runs, so that a nested query gets its own.
func (t *Tx) takeStatement(sql string) (*sqlite3.Stmt, error) {
	if stmt := t.statements[sql]; stmt != nil {
		t.statements[sql] = nil
		return stmt, nil
	}
	stmt, tail, err := t.conn.PrepareFlags(sql, sqlite3.PREPARE_PERSISTENT)
	if err != nil {
		return nil, err
	}
	if stmt == nil || hasText(tail) {
		_ = stmt.Close() // The statement never ran.
		return nil, fmt.Errorf("store: want exactly one statement in %q", sql)
	}
	return stmt, nil
}

func hasText(sql string) bool {
	for _, c := range sql {
		if c > ' ' {
			return true
		}
	}
	return false
}

func (t *Tx) keepStatement(sql string, stmt *sqlite3.Stmt) {
	// Reset repeats the error of the last step, which Each has returned.
	_ = stmt.Reset()
	_ = stmt.ClearBindings()
	if t.statements[sql] != nil {
		_ = stmt.Close()
		return
	}
	t.statements[sql] = stmt
}

func bind(stmt *sqlite3.Stmt, param int, arg any) error {
	switch v := arg.(type) {
	case nil:
		return stmt.BindNull(param)
	case bool:
		return stmt.BindBool(param, v)
	case int:
		return stmt.BindInt(param, v)
	case int32:
		return stmt.BindInt64(param, int64(v))
	case uint32:
		return stmt.BindInt64(param, int64(v))
	case int64:
		return stmt.BindInt64(param, v)
	case float64:
		return stmt.BindFloat(param, v)
	case string:
		return stmt.BindText(param, v)
	case []byte:
		if len(v) == 0 {
			return stmt.BindZeroBlob(param, 0)
		}
		return stmt.BindBlob(param, v)
	}
	return fmt.Errorf("store: cannot bind a %T", arg)
}

// close frees the connection's memory, which the collector does not manage.
func (t *Tx) close() {
	// A connection that has panicked once may do so again; it is then beyond saving.
	_ = contain(func() error {
		for stmt := range t.conn.Stmts() {
			defer stmt.Close()
		}
		return nil
	})
	_ = contain(t.conn.Close)
}

// abandon closes a connection whose file has been replaced. The log beside that name belongs
// to the new file, so it must be neither folded in nor deleted.
func (t *Tx) abandon() {
	_ = contain(func() error {
		_, err := t.conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true)
		return err
	})
	t.close()
}
