package edit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/journal"
	"tenon/internal/text"
)

// advicePatience is how long an edit waits for the index merely to give a hint.
const advicePatience = time.Second

// Draft is a change while it is being worked out. It is for one goroutine.
type Draft struct {
	editor  *Editor
	writer  *journal.Writer
	request Request
	stage   stage
	// current is the index of the edit being planned, or noEdit.
	current int
	// subjects are the edits' targets, as located where that is known.
	subjects []string

	// blank holds no files: it reads and parses them afresh, without waiting for the index.
	blank, before, after *index.Snapshot

	entries  map[string]*entry
	arrivals map[string]*arrival
	// symbolMoves wait for the other edits.
	symbolMoves []SymbolMove
	// written holds the targets of the symbols whose whole new text the caller gave.
	written map[string]bool
	// byName holds the edits that insert, replace or delete at a symbol.
	byName map[int]bool

	steps   []journal.Step
	changes []*change
	result  Result
}

type stage int

const (
	planning stage = iota
	planningLate
	reviewing
)

const noEdit = -1

// entry is what stands at a path that the edits refer to.
type entry struct {
	path  string
	state journal.State
	// doc is the decoded content, once someone has needed it.
	doc    *text.Document
	claims []claim
	// listTokens is set once an edit has added or removed an item of a list whose commas are then to be mended.
	listTokens func(source []byte) []facts.Span
	// mode, if set, is the file's new mode.
	mode *int
	// leftBy is the edit that deletes or moves it, or noEdit.
	leftBy  int
	movedTo string
}

// claim is a splice and the edit that wants it.
type claim struct {
	text.Splice
	edit int
	// derived marks a splice that follows from an edit, rather than being spelled out in it.
	derived bool
}

// arrival is what an edit puts at a path that must be free.
type arrival struct {
	edit  int
	state journal.State
	// source is what is moved or copied there, if anything is.
	source *entry
}

func newDraft(ctx context.Context, e *Editor, w *journal.Writer, request Request) (*Draft, error) {
	blank, err := e.Index.Blank(ctx)
	return &Draft{
		editor: e, writer: w, request: request, blank: blank, subjects: make([]string, len(request.Edits)),
		entries: map[string]*entry{}, arrivals: map[string]*arrival{}, written: map[string]bool{}, byName: map[int]bool{},
	}, err
}

// entry reads a path once, so that all edits of a call see the same state of it.
func (d *Draft) entry(path string) (*entry, error) {
	if d.entries[path] == nil {
		if _, err := d.editor.Root.ResolveEntry(path); err != nil {
			return nil, err
		}
		state, err := d.writer.Inspect(path)
		if err != nil {
			return nil, err
		}
		d.entries[path] = &entry{path: path, state: state, leftBy: noEdit}
	}
	return d.entries[path], nil
}

func (f *entry) document() *text.Document {
	if f.doc == nil {
		f.doc = text.Decode(f.state.Content)
	}
	return f.doc
}

func (f *entry) add(edit int, derived bool, splices ...text.Splice) {
	for _, splice := range splices {
		f.claims = append(f.claims, claim{splice, edit, derived})
	}
}

// planAll runs the operations and leaves the steps that they come to.
func (d *Draft) planAll(ctx context.Context) error {
	late := false
	for i, e := range d.request.Edits {
		operation, err := d.editor.Extensions.operation(e.Op)
		if err == nil {
			err = operation.check(e)
		}
		if err != nil {
			return d.blame(i, err)
		}
		d.subjects[i], late = e.Target, late || operation.Late
	}
	if err := d.planStage(ctx); err != nil {
		return err
	}
	if err := d.makeDestinations(); err != nil {
		return err
	}
	if moves := d.moves(); len(moves) > 0 && d.editor.Extensions.Moved != nil {
		if err := d.editor.Extensions.Moved(ctx, d, moves); err != nil {
			return err
		}
	}
	if err := d.assemble(); err != nil {
		return err
	}
	d.followMentions()
	if len(d.symbolMoves) > 0 {
		if err := d.editor.Extensions.MoveSymbols(ctx, d, d.symbolMoves); err != nil {
			return err
		}
	}
	if late {
		if err := d.planLate(ctx, d.planStage); err != nil {
			return err
		}
	}
	d.stage, d.after = reviewing, nil
	return nil
}

func (d *Draft) planStage(ctx context.Context) error {
	defer func() { d.current = noEdit }()
	for i, e := range d.request.Edits {
		if operation, _ := d.editor.Extensions.operation(e.Op); operation.Late == (d.stage == planningLate) {
			d.current = i
			if err := cmp.Or(ctx.Err(), operation.Plan(ctx, d, e)); err != nil {
				return d.blame(i, err)
			}
		}
	}
	return nil
}

// blame says which of several edits failed.
func (d *Draft) blame(edit int, err error) error {
	if len(d.request.Edits) == 1 || edit == noEdit {
		return err
	}
	known := failure.From(err)
	known.Message = fmt.Sprintf("edit %d of %d: %s (none was made)", edit+1, len(d.request.Edits), known.Message)
	return known.With("edit", edit+1)
}

func (d *Draft) moves() []Move {
	var moves []Move
	for _, f := range d.entries {
		if f.movedTo != "" && f.state.Kind == journal.File {
			moves = append(moves, Move{f.path, f.movedTo})
		}
	}
	slices.SortFunc(moves, func(a, b Move) int { return strings.Compare(a.From, b.From) })
	return moves
}

// assemble turns splices, departures and arrivals into steps.
func (d *Draft) assemble() error {
	outcome := map[string]journal.State{}
	for _, path := range slices.Sorted(maps.Keys(d.entries)) {
		f := d.entries[path]
		state, err := d.edited(f)
		switch {
		case err != nil:
			return err
		case f.leftBy == noEdit:
			outcome[path] = state
		case f.movedTo != "":
			d.arrivals[f.movedTo].state = state
		}
	}
	for _, path := range slices.Sorted(maps.Keys(d.arrivals)) {
		arriving, f := d.arrivals[path], d.entries[path]
		if f.state.Kind != journal.Absent && f.leftBy == noEdit {
			return d.blame(arriving.edit, d.occupied(f, arriving))
		}
		if arriving.state.Mode == journal.DefaultMode && f.state.Kind == arriving.state.Kind {
			arriving.state.Mode = f.state.Mode
		}
		outcome[path] = arriving.state
	}
	var steps []journal.Step
	for path, f := range d.entries {
		steps = append(steps, journal.Step{Path: path, Old: f.state, New: outcome[path]})
	}
	var err error
	d.steps, err = d.writer.Complete(steps)
	return err
}

// edited returns an entry's state with its splices made.
func (d *Draft) edited(f *entry) (journal.State, error) {
	state := f.state
	if f.mode != nil {
		state.Mode = *f.mode
	}
	if f.leftBy != noEdit && f.movedTo == "" {
		if i := slices.IndexFunc(f.claims, func(c claim) bool { return !c.derived }); i >= 0 {
			return state, overlap(f.claims[i].edit, f.leftBy, f.path+", which one of them deletes")
		}
		return state, nil
	}
	if len(f.claims) == 0 {
		return state, nil
	}
	slices.SortStableFunc(f.claims, func(a, b claim) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	f.claims = slices.CompactFunc(f.claims, func(a, b claim) bool { return a.derived && b.derived && a.Splice == b.Splice })
	splices := make([]text.Splice, len(f.claims))
	for i, c := range f.claims {
		if splices[i] = c.Splice; i > 0 && c.Start < f.claims[i-1].End {
			return state, overlap(f.claims[i-1].edit, c.edit, fmt.Sprintf("%s:%d", f.path, f.document().Line(c.Start)))
		}
	}
	doc, err := f.document().Apply(splices)
	if err == nil && f.listTokens != nil {
		doc, err = doc.Apply(spareCommas(f.document().Text, doc.Text, f.listTokens))
	}
	if err != nil {
		known := failure.From(err)
		known.Message = f.path + ": " + known.Message
		return state, known.With("file", f.path)
	}
	state.Content = doc.Raw
	return state, nil
}

func overlap(a, b int, where string) error {
	switch a, b = min(a, b), max(a, b); a {
	case noEdit:
		return invalid("an edit overlaps the import fixes of a move at %s; make them in separate calls", where)
	case b:
		return invalid("two parts of edit %d overlap at %s", a+1, where)
	}
	return invalid("edits %d and %d overlap at %s; join them, or make them in separate calls", a+1, b+1, where).With("edits", []int{a + 1, b + 1})
}

// planLate runs plan on the outcome so far, and folds its splices into the steps.
func (d *Draft) planLate(ctx context.Context, plan func(context.Context) error) error {
	early := d.entries
	d.stage, d.entries, d.after = planningLate, map[string]*entry{}, nil
	onDisk := map[string]journal.State{}
	for _, step := range d.steps {
		onDisk[step.Path] = step.Old
		d.entries[step.Path] = &entry{path: step.Path, state: step.New, leftBy: noEdit}
	}
	if err := plan(ctx); err != nil {
		return err
	}
	var steps []journal.Step
	for _, path := range slices.Sorted(maps.Keys(d.entries)) {
		f := d.entries[path]
		state, err := d.edited(f)
		if err != nil {
			return err
		}
		old, changedEarly := onDisk[path]
		if !changedEarly {
			old = f.state
		}
		steps = append(steps, journal.Step{Path: path, Old: old, New: state})
	}
	d.followMentions()
	var err error
	d.entries = early
	d.steps, err = d.writer.Complete(steps)
	return err
}
