package graph

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// Bounds on the source that one resolver works through before it is dropped, with all the
// facts that it has loaded.
const minBatchBytes, maxBatchBytes = 192 << 10, 3 << 20

func workerCount() int { return min(runtime.GOMAXPROCS(0), 4) }

func parsedSize(f *index.File) int64 {
	if f.Status.HasFacts() {
		return f.Size
	}
	return 0
}

// batchSize returns the bytes that part files into about count batches.
func batchSize(files []*index.File, count int) int64 {
	var total int64
	for _, f := range files {
		total += parsedSize(f)
	}
	return min(maxBatchBytes, max(total/int64(count)+1, minBatchBytes))
}

// eachBatch calls visit, from several goroutines, for runs of files of about size bytes.
func eachBatch(ctx context.Context, files []*index.File, size int64, visit func(ctx context.Context, first, end int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workerCount())
	for end := 0; end < len(files); {
		first := end
		for taken := int64(0); end < len(files) && taken < size; end++ {
			taken += parsedSize(files[end])
		}
		end := end
		group.Go(func() error { return visit(ctx, first, end) })
	}
	return group.Wait()
}

// EachUnit calls visit for every file of files that has facts, from several
// goroutines, with the file's position in files. Each unit comes with a Graph
// that holds it; nodes are the same in all of them, but symbols are not.
func EachUnit(ctx context.Context, s *index.Snapshot, files []*index.File, visit func(g *Graph, i int, u *lang.Unit) error) error {
	return eachBatch(ctx, files, batchSize(files, workerCount()), func(ctx context.Context, first, end int) error {
		return newGraph(s, resolve.New(s)).eachUnit(ctx, files[first:end], func(g *Graph, i int, u *lang.Unit) error { return visit(g, first+i, u) })
	})
}

func (g *Graph) eachUnit(ctx context.Context, files []*index.File, visit func(g *Graph, i int, u *lang.Unit) error) error {
	for i, f := range files {
		if ctx.Err() != nil {
			break
		} else if !f.Status.HasFacts() {
			continue
		}
		u, err := g.program.Unit(f)
		if err == nil {
			err = visit(g, i, u)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}
