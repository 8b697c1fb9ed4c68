package graph

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"slices"
	"sync"

	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// survey is a question that is put to every file of a workspace. The answers are kept on disk
// in batches, each with all that its resolver looked at. A later snapshot, in any process,
// asks again only for the batches that would now see something else, so that no answer is
// ever patched, and none can differ from a fresh one.
type survey struct {
	name string
	// record may learn of the workspace through g's resolver alone.
	record func(g *Graph, u *lang.Unit, w *recorder) error
}

// batch is the answers that one resolver gave. Its fields are stored.
type batch struct {
	Basis   resolve.Basis
	Paths   []string
	Records [][]byte // one for each of Paths
	Strings []string // that records refer to

	// positions holds, for each string that is a path, that file's place in the snapshot.
	positions []int32
}

// recorder writes the records of a batch as runs of numbers.
type recorder struct {
	batch  *batch
	places map[string]int
	record []byte
}

func (w *recorder) number(n int) { w.record = binary.AppendVarint(w.record, int64(n)) }

func (w *recorder) string(s string) {
	place, known := w.places[s]
	if !known {
		place, w.places[s] = len(w.places), len(w.places)
		w.batch.Strings = append(w.batch.Strings, s)
	}
	w.number(place)
}

func (w *recorder) strings(list []string) {
	w.number(len(list))
	for _, s := range list {
		w.string(s)
	}
}

// record reads the answer for one file. That of a file without facts is empty.
type record struct {
	batch *batch
	rest  []byte
}

func (r *record) more() bool { return len(r.rest) > 0 }

func (r *record) number() int {
	n, size := binary.Varint(r.rest)
	r.rest = r.rest[size:]
	return int(n)
}

// file reads a path as a position in [index.Snapshot.Files].
func (r *record) file() int32 { return r.batch.positions[r.number()] }

func (r *record) strings() (list []string) {
	for range r.number() {
		list = append(list, r.batch.Strings[r.number()])
	}
	return list
}

// run returns a record for each of the snapshot's files.
func (v survey) run(ctx context.Context, s *index.Snapshot) ([]record, error) {
	var batches []*batch
	if gob.NewDecoder(bytes.NewReader(s.Kept(v.name))).Decode(&batches) != nil {
		batches = nil
	}
	witness := resolve.NewWitness(s)
	batches = slices.DeleteFunc(batches, func(b *batch) bool { return !witness.Holds(b.Basis) })
	records := make([]record, len(s.Files()))
	for _, b := range batches {
		b.place(s, records)
	}
	var unanswered []*index.File
	for i, f := range s.Files() {
		if records[i].batch == nil && f.Status.HasFacts() {
			unanswered = append(unanswered, f)
		}
	}
	if len(unanswered) == 0 {
		return records, nil
	}
	var mu sync.Mutex
	err := eachBatch(ctx, unanswered, surveyBatchSize(s.Files()), func(ctx context.Context, first, end int) error {
		b, err := v.ask(ctx, s, witness, unanswered[first:end])
		if err == nil {
			mu.Lock()
			defer mu.Unlock()
			b.place(s, records)
			batches = append(batches, b)
		}
		return err
	})
	// What is done is kept after an error too, so that a call that timed out has made headway.
	var encoded bytes.Buffer
	if gob.NewEncoder(&encoded).Encode(batches) == nil {
		s.Keep(v.name, encoded.Bytes())
	}
	return records, err
}

// surveyBatchSize aims at 16 batches. More would redo less after a change, and work out what
// they share more often. Tests replace it.
var surveyBatchSize = func(files []*index.File) int64 { return batchSize(files, 16) }

func (v survey) ask(ctx context.Context, s *index.Snapshot, witness *resolve.Witness, files []*index.File) (b *batch, err error) {
	b = new(batch)
	w := &recorder{batch: b, places: map[string]int{}}
	b.Basis, err = witness.Watch(func(p *resolve.Program) error {
		return newGraph(s, p).eachUnit(ctx, files, func(g *Graph, _ int, u *lang.Unit) error {
			w.record = w.record[:0]
			err := v.record(g, u, w)
			b.Paths, b.Records = append(b.Paths, u.Path), append(b.Records, slices.Clone(w.record))
			return err
		})
	})
	return b, err
}

// place fits the batch to a snapshot of which its basis holds.
func (b *batch) place(s *index.Snapshot, records []record) {
	b.positions = make([]int32, len(b.Strings))
	for i, path := range b.Strings {
		b.positions[i] = int32(s.Position(path))
	}
	for i, path := range b.Paths {
		records[s.Position(path)] = record{b, b.Records[i]}
	}
}
