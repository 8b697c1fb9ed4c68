package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// maxLog is twice the size at which a writer empties the write-ahead log.
const maxLog = 32 * megabyte

// health follows the shared database and the servers' memory.
type health struct {
	// database stays open, so that a replacement cannot take its inode.
	database   *os.File
	largestLog int64
	stop       func()
	// resident holds, for each round, the most memory that one of the servers had.
	resident []int64
}

func watchHealth(database string) (*health, error) {
	file, err := os.Open(database)
	if err != nil {
		return nil, err
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	h := &health{database: file, stop: sync.OnceFunc(func() {
		close(stopping)
		<-stopped
	})}
	go func() {
		defer close(stopped)
		for tick := time.Tick(10 * time.Millisecond); ; {
			select {
			case <-stopping:
				return
			case <-tick:
				if log, err := os.Stat(database + "-wal"); err == nil {
					h.largestLog = max(h.largestLog, log.Size())
				}
			}
		}
	}()
	return h, nil
}

func (h *health) noteMemory(servers []*server) {
	var most int64
	for _, v := range servers {
		most = max(most, v.memory("VmRSS"))
	}
	h.resident = append(h.resident, most)
}

// medianIn returns the median memory in one quarter of the rounds.
func (h *health) medianIn(quarter int) int64 {
	part := slices.Sorted(slices.Values(h.resident[len(h.resident)*quarter/4 : len(h.resident)*(quarter+1)/4]))
	return part[len(part)/2]
}

// verdict reports the figures once the servers have ended, and fails if one is out of bounds.
func (h *health) verdict(report func(string, ...any)) error {
	defer h.database.Close()
	// This also folds the log in, so the size below is the whole.
	if err := checkIntegrity(h.database.Name()); err != nil {
		return err
	}
	first, firstErr := h.database.Stat()
	last, lastErr := os.Stat(h.database.Name())
	if err := errors.Join(firstErr, lastErr); err != nil {
		return err
	}
	report("the log had %.1f MB at most, and the database has %.1f MB", float64(h.largestLog)/megabyte, float64(last.Size())/megabyte)
	report("the largest server had %d, %d, %d and %d MB, as the median of each quarter",
		h.medianIn(0)/megabyte, h.medianIn(1)/megabyte, h.medianIn(2)/megabyte, h.medianIn(3)/megabyte)
	switch {
	case !os.SameFile(first, last):
		return errors.New("a server found the database damaged, and replaced it")
	case h.largestLog > maxLog:
		return fmt.Errorf("the log grew beyond %d MB", maxLog/megabyte)
	case h.medianIn(3) > h.medianIn(1)+h.medianIn(1)/10+16*megabyte:
		return errors.New("memory does not level off")
	}
	report("integrity_check: ok")
	return nil
}

// checkIntegrity asks SQLite itself, since Tenon would replace a damaged file without a word.
func checkIntegrity(database string) error {
	conn, err := sqlite3.OpenFlags(database, sqlite3.OPEN_READWRITE)
	if err != nil {
		return err
	}
	defer conn.Close()
	check, _, err := conn.Prepare("PRAGMA integrity_check(1)")
	if err != nil {
		return err
	}
	defer check.Close()
	if !check.Step() || check.ColumnText(0) != "ok" {
		return errors.Join(fmt.Errorf("integrity_check: %s", check.ColumnText(0)), check.Err())
	}
	return nil
}
