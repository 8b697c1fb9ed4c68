package audit

import (
	"bytes"
	"context"
	"hash/fnv"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/text"
)

// A copy is copyLines substantial lines, or a whole function of at least wholeLines, with few that repeat each other.
const (
	copyLines     = 10
	wholeLines    = 6
	copyRepeats   = 2
	shortestLine  = 4
	copyWindowMix = 1099511628211
)

// codeLine is a substantial line in a function's body.
type codeLine struct {
	hash         uint64
	offset, line int32
	function     int32
	// opensWhole says that it is the first of a function whose lines no other's interrupt.
	opensWhole bool
}

// window is lines in a row, by the position of the first.
type window struct {
	file        *index.File
	first, line int32
}

func findDuplicates(ctx context.Context, r *run, rule *Rule) error {
	inScope := map[*index.File]bool{}
	originals := map[uint64]window{}
	// Code outside the scope counts as the original; within it, the first copy does.
	for _, f := range r.scope {
		inScope[f] = true
		if err := r.eachWindow(ctx, f, rule, func(hash uint64, w window) {
			if _, seen := originals[hash]; !seen {
				originals[hash] = w
			}
		}); err != nil {
			return err
		}
	}
	for _, f := range r.snapshot.Files() {
		if inScope[f] || isBorrowed(f) {
			continue
		}
		if err := r.eachWindow(ctx, f, rule, func(hash uint64, w window) {
			if inScope[originals[hash].file] {
				originals[hash] = w
			}
		}); err != nil {
			return err
		}
	}
	return r.eachCode(ctx, r.scope, rule, func(p *pass) {
		lines := substantialLines(p.document, p.unit.Outline)
		isCopy := func(i int) bool {
			hash, size := windowAt(lines, i)
			return size > 0 && (originals[hash].file != p.file || int(originals[hash].first)+size <= i)
		}
		for i := 0; i < len(lines); i++ {
			if !isCopy(i) {
				continue
			}
			hash, size := windowAt(lines, i)
			first := i
			for isCopy(i + 1) {
				i++
			}
			i += size - 1
			p.reportAt(uint32(lines[first].offset), "lines %d-%d repeat the code at %s:%d", lines[first].line, lines[i].line, originals[hash].file.Path, originals[hash].line).about("")
		}
	})
}

func (r *run) eachWindow(ctx context.Context, f *index.File, rule *Rule, visit func(uint64, window)) error {
	if !rule.isFor(f) {
		return nil
	}
	outline, err := r.snapshot.OutlineOnce(f)
	if err != nil {
		return err
	}
	document, err := r.snapshot.Document(f)
	if err != nil {
		return err
	}
	lines := substantialLines(document, outline)
	for i := range lines {
		if hash, size := windowAt(lines, i); size > 0 {
			visit(hash, window{f, int32(i), lines[i].line})
		}
	}
	return ctx.Err()
}

// windowAt returns the window that starts at a line. Its size is 0 if none does.
func windowAt(lines []codeLine, first int) (hash uint64, size int) {
	repeats := 0
	for _, line := range lines[first:min(first+copyLines, len(lines))] {
		if line.function != lines[first].function {
			break
		}
		if slices.ContainsFunc(lines[first:first+size], func(earlier codeLine) bool { return earlier.hash == line.hash }) {
			repeats++
		}
		hash, size = hash*copyWindowMix+line.hash, size+1
	}
	isWhole := size >= wholeLines && lines[first].opensWhole
	if repeats > copyRepeats || size < copyLines && (!isWhole || repeats > 0) {
		return 0, 0
	}
	return hash, size
}

func substantialLines(document *text.Document, outline *facts.Outline) (lines []codeLine) {
	for number := 1; number <= document.LineCount(); number++ {
		whole := document.LineText(number)
		line := bytes.TrimSpace(whole)
		// Neither a comment, nor brackets, nor one entry of a list of arguments or data.
		if len(line) < shortestLine || bytes.IndexByte([]byte(`/#*"'`), line[0]) >= 0 || line[len(line)-1] == ',' && !bytes.ContainsRune(line, '(') {
			continue
		}
		if !bytes.ContainsAny(line, "=(){};:") && bytes.Count(line, []byte(" ")) > 3 {
			continue // prose in a long string
		}
		offset := document.LineStart(number) + bytes.Index(whole, line)
		i := outline.Around(uint32(offset))
		if i == facts.NoSymbol {
			continue
		}
		if s := &outline.Symbols[i]; s.Kind.IsCallable() && s.Body.Holds(uint32(offset)) && !s.Flags.Has(facts.Test) && !strings.Contains(s.Doc, string(line)) {
			sum := fnv.New64a()
			for word := range bytes.FieldsSeq(line) {
				sum.Write(word)
			}
			opens := len(lines) == 0 || lines[len(lines)-1].function != int32(i)
			lines = append(lines, codeLine{sum.Sum64(), int32(offset), int32(number), int32(i), opens && !hasInner(outline, i)})
		}
	}
	return lines
}

func hasInner(outline *facts.Outline, function int) bool {
	for _, s := range outline.Symbols[function+1:] {
		if !outline.Symbols[function].Range.Holds(s.Range.Start) {
			break
		}
		if !s.Kind.IsData() {
			return true
		}
	}
	return false
}
