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

// A copy is at least this many substantial lines, of which most differ from each other.
const (
	copyLines     = 10
	copyDistinct  = 8
	shortestLine  = 4
	copyWindowMix = 1099511628211
)

// codeLine is a substantial line in a function's body.
type codeLine struct {
	hash         uint64
	offset, line int32
	function     int32
}

// window is copyLines lines in a row, by the position of the first.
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
			hash, ok := windowAt(lines, i)
			return ok && (originals[hash].file != p.file || int(originals[hash].first)+copyLines <= i)
		}
		for i := 0; i < len(lines); i++ {
			if !isCopy(i) {
				continue
			}
			hash, _ := windowAt(lines, i)
			first := i
			for isCopy(i + 1) {
				i++
			}
			i += copyLines - 1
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
		if hash, ok := windowAt(lines, i); ok {
			visit(hash, window{f, int32(i), lines[i].line})
		}
	}
	return ctx.Err()
}

func windowAt(lines []codeLine, first int) (hash uint64, ok bool) {
	if first+copyLines > len(lines) {
		return 0, false
	}
	run, distinct := lines[first:first+copyLines], 0
	for i, line := range run {
		if line.function != run[0].function {
			return 0, false
		}
		if !slices.ContainsFunc(run[:i], func(earlier codeLine) bool { return earlier.hash == line.hash }) {
			distinct++
		}
		hash = hash*copyWindowMix + line.hash
	}
	return hash, distinct >= copyDistinct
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
			lines = append(lines, codeLine{sum.Sum64(), int32(offset), int32(number), int32(i)})
		}
	}
	return lines
}
