package search

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/secret"
	"tenon/internal/text"
	"tenon/internal/workspace"
)

// TextQuery asks for the lines that hold some text.
type TextQuery struct {
	Query             string
	Regex, IgnoreCase bool
	// NoMask searches and shows secrets as they are.
	NoMask bool
	// Context is how many lines to give before and after each match.
	Context int
	Scope   Scope

	// onlyWord asks no more than whether Query stands in a file as a word; it counts as one match.
	onlyWord bool
}

// TextMatch is one matching line.
type TextMatch struct {
	File      *index.File
	Line, Col int
	// Text is the line, clipped around the match if it is long.
	Text string
	// Masked says that the line holds a secret.
	Masked bool
	// Symbol is the selector of the symbol around the match, or "".
	Symbol string
	// Before and After are the lines of context, less those that another match shows.
	Before, After []string
}

// TextResults are the matches of a TextQuery: source before tests, generated and vendored
// files, and then in order. Only counts are kept; At finds the lines again. It is not safe for concurrent use.
type TextResults struct {
	// Files are those that match.
	Files []FileCount
	// Unread are the files that could not be searched.
	Unread []*index.File
	// Skipped are the paths in scope that are not in the index, and may hold text.
	Skipped index.Unread

	searcher searcher
	ends     []int // of each file's matches among all
	current  struct {
		searched
		file    *index.File
		matches [][2]int
		outline *facts.Outline
		// selectors holds those that have been needed, by symbol.
		selectors map[int]string
	}
}

// FileCount is a file and how many of its lines match.
type FileCount struct {
	File  *index.File
	Lines int
}

// Text searches every indexed file, parsed or not.
func Text(ctx context.Context, s *index.Snapshot, q TextQuery) (*TextResults, error) {
	if q.Query == "" {
		return nil, failure.New(failure.InvalidInput, "a text search needs a query")
	}
	sel, err := q.Scope.apply(s)
	if err != nil {
		return nil, err
	}
	results, err := searchFiles(ctx, s, sel.files, q)
	if err == nil {
		results.Skipped = s.UnreadText().Where(sel.admits)
	}
	return results, err
}

// hugeFile is the size above which files are held in memory one at a time.
const hugeFile = 16 << 20

var oneHugeFile sync.Mutex

func searchFiles(ctx context.Context, s *index.Snapshot, files []*index.File, q TextQuery) (*TextResults, error) {
	p, err := newPattern(q.Query, q.Regex, q.IgnoreCase)
	if err != nil {
		return nil, err
	}
	// A file's own text cannot tell whether its masks would match.
	seeksMask := strings.Contains(q.Query, "masked") || strings.ContainsAny(q.Query, "«»")
	results := &TextResults{searcher: searcher{snapshot: s, pattern: p, query: q, seeksMask: seeksMask}}
	var clues []string
	for _, clue := range p.clues {
		clues = append(clues, fold(string(clue)))
	}
	counts := make([]int, len(files))
	err = eachInParallel(ctx, len(files), func() func(int) error {
		own := results.searcher
		return func(i int) error {
			notes := notesOf(files[i])
			if !seeksMask && notes.rulesOut(clues) {
				return nil
			}
			if files[i].Size > hugeFile {
				oneHugeFile.Lock()
				defer oneHugeFile.Unlock()
				defer func() { own.raw, own.folded = nil, nil }()
			}
			file, err := own.search(ctx, files[i], func(int, int) { counts[i]++ })
			if err != nil {
				counts[i] = -1
			} else if !file.changed && files[i].Status != index.Pending {
				own.folded = notes.learn(file.original.Text, own.folded)
			}
			return ctx.Err()
		}
	})
	if err != nil {
		return nil, err
	}
	for i, count := range counts {
		if count > 0 {
			results.Files = append(results.Files, FileCount{files[i], count})
		} else if count < 0 {
			results.Unread = append(results.Unread, files[i])
		}
	}
	slices.SortStableFunc(results.Files, func(a, b FileCount) int { return cmp.Compare(textRank(a.File), textRank(b.File)) })
	for _, file := range results.Files {
		results.ends = append(results.ends, results.Len()+file.Lines)
	}
	return results, nil
}

// textRank puts code before the other files of its role.
func textRank(f *index.File) int {
	if !f.IsCode() {
		return 2*int(f.Role) + 1
	}
	return 2 * int(f.Role)
}

// searcher searches one file after another with the same buffers.
type searcher struct {
	snapshot    *index.Snapshot
	pattern     *pattern
	query       TextQuery
	seeksMask   bool
	raw, folded []byte
}

// searched is a file's text, which lasts until the searcher is used again.
type searched struct {
	// shown is the text that was searched: original, with its secrets masked. They have the same lines.
	original, shown *text.Document
	// changed says that the text is newer than the snapshot, whose symbols therefore do not fit it.
	changed bool
}

func (r *searcher) search(ctx context.Context, f *index.File, found func(start, end int)) (searched, error) {
	if int64(cap(r.raw)) < f.Size {
		r.raw = make([]byte, 0, max(f.Size, 2*int64(cap(r.raw))))
	}
	raw, err := r.snapshot.Bytes(f, r.raw)
	changed := errors.Is(err, index.ErrChanged)
	if changed {
		if raw, err = r.snapshot.Root().ReadFile(f.Path, workspace.MaxFileSize); failure.Is(err, failure.NotFound) {
			raw, err = nil, nil
		}
	}
	if err != nil {
		return searched{}, err
	}
	document := text.Decode(raw)
	result := searched{document, document, changed}
	source, haystack := document.Text, r.haystack(document.Text)
	if !r.seeksMask && !r.pattern.hinted(haystack) {
		return result, nil
	}
	known := notesOf(f)
	if indexed := !changed && f.Status != index.Pending; !r.query.NoMask && (!indexed || !known.noSecrets.Load()) {
		if masked, holdsSecret := secret.Mask(source); holdsSecret {
			source, haystack, result.shown = masked, r.haystack(masked), &text.Document{Text: masked}
		} else if indexed {
			known.noSecrets.Store(true)
		}
	}
	if !r.query.onlyWord {
		r.pattern.eachMatch(ctx, source, haystack, found)
	} else if text.HasWord(source, r.query.Query) {
		found(0, 0)
	}
	return result, nil
}

func (r *searcher) haystack(source []byte) []byte {
	if !r.pattern.folded || r.pattern.clues == nil {
		return source
	}
	r.folded = appendFolded(r.folded[:0], source)
	return r.folded
}

// Len returns the number of matching lines.
func (r *TextResults) Len() int {
	if len(r.ends) == 0 {
		return 0
	}
	return r.ends[len(r.ends)-1]
}

// At returns match i. Calls in rising order read each file once.
func (r *TextResults) At(i int) (TextMatch, error) {
	at := sort.SearchInts(r.ends, i+1)
	f, c := r.Files[at].File, &r.current
	if c.file != f {
		if err := r.load(f); err != nil {
			return TextMatch{}, err
		}
	}
	if i -= r.ends[at] - r.Files[at].Lines; i >= len(c.matches) {
		return TextMatch{}, failure.New(failure.VersionConflict, "%s %w", f.Path, index.ErrChanged)
	}
	start, end := c.matches[i][0], c.matches[i][1]
	line := c.shown.Line(start)
	shown, original := c.shown.LineText(line), c.original.LineText(line)
	within := min(start-c.shown.LineStart(line), len(shown))
	offset := c.original.LineStart(line) + unmaskedOffset(shown, original, within)
	match := TextMatch{File: f, Line: line, Text: clipAround(shown, within, within+end-start), Masked: !bytes.Equal(shown, original)}
	_, match.Col = c.original.Position(offset)
	if c.outline != nil {
		match.Symbol = r.selector(c.outline.Around(uint32(offset)))
	}
	match.Before, match.After = r.context(i, line)
	return match, nil
}

func (r *TextResults) load(f *index.File) (err error) {
	c := &r.current
	c.file, c.matches, c.outline, c.selectors = nil, c.matches[:0], nil, map[int]string{facts.NoSymbol: ""}
	c.searched, err = r.searcher.search(context.Background(), f, func(start, end int) {
		c.matches = append(c.matches, [2]int{start, end})
	})
	if err == nil && f.Status.HasFacts() && !c.changed {
		c.outline, err = r.searcher.snapshot.Outline(f)
	}
	if err == nil {
		c.file = f
	}
	return err
}

func (r *TextResults) selector(symbol int) string {
	selector, known := r.current.selectors[symbol]
	if !known {
		selector = r.current.outline.Selector(symbol)
		r.current.selectors[symbol] = selector
	}
	return selector
}

func (r *TextResults) context(i, line int) (before, after []string) {
	c, lines := &r.current, r.searcher.query.Context
	first, last := max(line-lines, 1), min(line+lines, c.shown.LineCount())
	if i > 0 {
		first = max(first, c.shown.Line(c.matches[i-1][0])+lines+1)
	}
	if i+1 < len(c.matches) {
		last = min(last, c.shown.Line(c.matches[i+1][0])-1)
	}
	for n := first; n < line; n++ {
		before = append(before, clipAround(c.shown.LineText(n), 0, 0))
	}
	for n := line + 1; n <= last; n++ {
		after = append(after, clipAround(c.shown.LineText(n), 0, 0))
	}
	return before, after
}

// unmaskedOffset maps an offset in a masked line to the original. One between two masks goes to the first.
func unmaskedOffset(shown, original []byte, offset int) int {
	if bytes.HasSuffix(original, shown[offset:]) {
		return len(original) - len(shown) + offset
	}
	common := 0
	for common < min(offset, len(original)) && shown[common] == original[common] {
		common++
	}
	return common
}

const maxLineBytes = 200

// clipAround shortens a long line to the part around line[start:end], and marks the cuts.
func clipAround(line []byte, start, end int) string {
	if len(line) <= maxLineBytes {
		return string(line)
	}
	from := min(max(start-max(maxLineBytes-(end-start), 40)/2, 0), len(line)-maxLineBytes)
	to := from + maxLineBytes
	for from > 0 && !utf8.RuneStart(line[from]) {
		from--
	}
	for to < len(line) && !utf8.RuneStart(line[to]) {
		to++
	}
	clipped := string(line[from:to])
	if from > 0 {
		clipped = "…" + clipped
	}
	if to < len(line) {
		clipped += "…"
	}
	return clipped
}
