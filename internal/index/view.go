package index

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tenon/internal/failure"
	"tenon/internal/index/scan"
)

// view is one listing on its way to becoming a snapshot.
type view struct {
	setup   *setup
	listing *scan.Listing
	slots   []*slot // one for each of the listing's entries
	jobs    []*job  // those that were filling its slots when it was made

	building sync.Mutex
	complete atomic.Pointer[Snapshot]
	// retryAt is when the first passing failure is due for another try, in Unix nanoseconds; 0 if none.
	retryAt atomic.Int64
}

// slot is one scanned file and, once it has been read, the outcome.
type slot struct {
	entry *scan.Entry
	// earlier is the last outcome for the same path. It belongs to whoever fills the slot.
	earlier *outcome
	once    sync.Once
	outcome atomic.Pointer[outcome]
	// pending stands for the file until there is an outcome.
	pending atomic.Pointer[File]
}

// outcome is a file, a reason to skip it, or neither if it has vanished.
type outcome struct {
	file *File
	skip *Skip
	// replaced names the cache entries of the file's previous state, which calls may still be reading.
	replaced []recentKey
	// failures counts the tries in a row that failed for a reason that may pass.
	failures int
	retryAt  int64
}

// catchUp scans, starts work on what has changed, and returns the view that results.
func (x *Index) catchUp(ctx context.Context) (*view, error) {
	if err := x.lock(ctx); err != nil {
		return nil, err
	}
	defer x.unlock()
	x.refreshSetup()
	listing, err := x.scanner.Scan(x.life)
	if err != nil {
		return nil, err
	}
	old, now := x.view, time.Now().UnixNano()
	if epoch := x.database.epoch(); epoch != x.epoch {
		// The database has been lost. Starting over fills it again, or finds that another process has.
		x.epoch, old = epoch, nil
	}
	doubts := x.distrusted.Swap(false)
	if old != nil {
		retryAt := old.retryAt.Load()
		if doubts = doubts || retryAt != 0 && retryAt <= now; old.listing == listing && !doubts {
			return old, nil
		}
	}
	v := &view{setup: x.setup, listing: listing, slots: make([]*slot, len(listing.Entries))}
	if old == nil {
		x.restore(v)
	} else {
		v.jobs = old.running()
	}
	if empty := x.carryOver(old, v, doubts, now); len(empty) > 0 {
		v.jobs = append(v.jobs, x.startJob(v.setup, empty))
	}
	x.view = v
	return v, nil
}

func (x *Index) refreshSetup() {
	if x.setup != nil && !x.setup.witness.Changed() {
		return
	}
	next := loadSetup(x.root)
	if x.setup != nil && x.setup.problem == next.problem && reflect.DeepEqual(x.setup.settings, next.settings) {
		x.setup.witness = next.witness
		return
	}
	x.database.flush()
	x.forget()
	x.setup, x.scanner = next, scan.New(x.root, next.settings.Index.Include, next.settings.Watch && !x.once, x.dirs.Cache, x.dirs.Data)
}

// restore fills the slots of the files whose stored stamps still hold.
func (x *Index) restore(v *view) {
	entries, at := v.listing.Entries, 0
	x.database.eachFile(v.setup.fingerprint, func(path string, state fileState, c *content) {
		for at < len(entries) && entries[at].Path < path {
			at++
		}
		if at == len(entries) || entries[at].Path != path {
			x.database.forgetFile(v.setup.fingerprint, path)
		} else if restored := v.setup.restored(entries[at], state, c); restored != nil {
			v.slots[at] = &slot{entry: entries[at]}
			v.slots[at].once.Do(func() { v.slots[at].outcome.Store(restored) })
		}
	})
}

// carryOver gives v the slots of old that still hold, and returns the new ones that it needs besides.
func (x *Index) carryOver(old, v *view, doubts bool, now int64) (empty []*slot) {
	var rest []*slot
	if old != nil {
		rest = old.slots
	}
	for i, entry := range v.listing.Entries {
		for len(rest) > 0 && rest[0].entry != entry && rest[0].entry.Path < entry.Path {
			x.database.forgetFile(v.setup.fingerprint, rest[0].entry.Path)
			rest = rest[1:]
		}
		var earlier *outcome
		if len(rest) > 0 && (rest[0].entry == entry || rest[0].entry.Path == entry.Path) {
			known := rest[0]
			rest, earlier = rest[1:], known.outcome.Load()
			if known.entry == entry && (!doubts || !earlier.inDoubt(now)) {
				v.slots[i] = known
			}
		}
		if v.slots[i] == nil {
			v.slots[i] = &slot{entry: entry, earlier: earlier}
			empty = append(empty, v.slots[i])
		}
	}
	for _, gone := range rest {
		x.database.forgetFile(v.setup.fingerprint, gone.entry.Path)
	}
	return empty
}

func (o *outcome) inDoubt(now int64) bool {
	return o != nil && (o.retryAt != 0 && o.retryAt <= now || o.file != nil && o.file.distrusted.Load())
}

func (v *view) running() []*job {
	return slices.DeleteFunc(slices.Clone(v.jobs), func(j *job) bool { return j.left.Load() == 0 })
}

func (v *view) progress() (done, total int) {
	done = len(v.slots)
	for _, j := range v.jobs {
		done -= int(j.left.Load())
	}
	return max(done, 0), len(v.slots)
}

// hasten fills the slots of some paths ahead of their turn.
func (x *Index) hasten(ctx context.Context, v *view, paths []string) error {
	var wanted []*slot
	for _, path := range paths {
		i, found := slices.BinarySearchFunc(v.slots, path, func(s *slot, path string) int { return strings.Compare(s.entry.Path, path) })
		if found && v.slots[i].outcome.Load() == nil {
			wanted = append(wanted, v.slots[i])
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	if err := x.lock(ctx); err != nil {
		return err
	}
	j := x.startJob(v.setup, wanted)
	x.unlock()
	select {
	case <-j.done:
		return nil
	case <-ctx.Done():
		return failure.From(ctx.Err())
	}
}

// snapshotOf returns what is known of a view so far.
func (x *Index) snapshotOf(v *view) *Snapshot {
	v.building.Lock()
	defer v.building.Unlock()
	if s := v.complete.Load(); s != nil {
		return s
	}
	files, skipped := make([]*File, 0, len(v.slots)), slices.Clip(v.listing.Skipped)
	var retryAt int64
	for _, slot := range v.slots {
		o := slot.outcome.Load()
		switch {
		case o == nil:
			f := slot.pending.Load()
			if f == nil {
				f = v.setup.pendingFile(slot.entry)
				slot.pending.Store(f)
			}
			files = append(files, f)
			continue
		case o.file != nil:
			files = append(files, o.file)
		case o.skip != nil:
			skipped = append(skipped, *o.skip)
		}
		if o.retryAt != 0 && (retryAt == 0 || o.retryAt < retryAt) {
			retryAt = o.retryAt
		}
	}
	if len(skipped) > len(v.listing.Skipped) {
		slices.SortFunc(skipped, func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
	}
	problems := slices.Clip(v.listing.Problems)
	if v.setup.problem != "" {
		problems = append(problems, v.setup.problem)
	}
	s := x.newSnapshot(v.setup, files, skipped, problems)
	if !s.Complete() {
		return s
	}
	if last := x.last.Load(); last != nil && last.setup == s.setup && slices.Equal(last.files, files) {
		if s.derived = last.derived; slices.Equal(last.skipped, skipped) && slices.Equal(last.problems, problems) {
			s = last
		}
	}
	x.last.Store(s)
	v.retryAt.Store(retryAt)
	v.complete.Store(s)
	return s
}
