package target

import (
	"context"
	"path"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/text"
	"tenon/internal/workspace"
)

// Kind is what a place is.
type Kind int

// The kinds.
const (
	Folder Kind = iota
	File
	LineRange
	Declaration
)

// Place is what a target names.
type Place struct {
	Kind Kind
	// Path is root-relative, with links followed.
	Path string
	// Snapshot holds File. For a file that the index skips, that is an overlay.
	Snapshot *index.Snapshot
	// File is nil for a folder or a binary file, and for a file that the index
	// skips until [Place.Outline] has been called.
	File *index.File
	// Document is nil for a folder. It may be binary if Kind is File.
	Document *text.Document
	// Start and End bound the place in Document.Text. Lines include their line ends.
	Start, End int
	// Symbol is a Declaration's index in its outline, and Selector its name there.
	Symbol   int
	Selector string
}

// String returns a target that locates p again.
func (p *Place) String() string {
	switch p.Kind {
	case Declaration:
		return Symbol(p.Path, p.Selector)
	case LineRange:
		first, last := p.Document.Lines(p.Start, p.End)
		return Lines(p.Path, first, last)
	}
	return p.Path
}

// Outline returns the symbols of the place's file, parsing it if the index skips
// it. It fails with not_parsed, saying why, where they cannot be known.
func (p *Place) Outline(ctx context.Context) (*facts.Outline, error) {
	switch {
	case p.Kind == Folder:
		return nil, failure.New(failure.InvalidInput, "%s is a folder, not a file", p.Path)
	case p.Document.IsBinary():
		return nil, failure.New(failure.NotParsed, "%s was not parsed: it is binary", p.Path)
	case p.File == nil || p.File.Status == index.Pending || p.File.Status == index.OnDemand:
		overlay, err := p.Snapshot.Overlay(ctx, []index.Change{{Path: p.Path, Content: p.Document.Raw, Demanded: true}})
		if err != nil {
			return nil, err
		}
		p.Snapshot, p.File = overlay, overlay.File(p.Path)
	}
	return p.Snapshot.Outline(p.File)
}

// Enclosing returns a Declaration itself, or the innermost symbol around the
// first line of a LineRange.
func (p *Place) Enclosing(ctx context.Context) (*Place, error) {
	if p.Kind == Declaration {
		return p, nil
	}
	if p.Kind != LineRange {
		return nil, failure.New(failure.InvalidInput, "%s is a file or folder; name a symbol in it as %[1]s#Name, or one of the same name as #%s", p.Path, path.Base(p.Path))
	}
	outline, err := p.Outline(ctx)
	if err != nil {
		return nil, err
	}
	start, end := trimSpace(p.Document.Text, p.Start, p.End)
	found := outline.Around(uint32(start))
	for found != facts.NoSymbol && int(outline.Symbols[found].Range.End) < end {
		// A trailing comment or semicolon does not take the lines out of the symbol.
		if p.Document.Line(int(outline.Symbols[found].Range.End)-1) == p.Document.Line(end-1) {
			break
		}
		found = outline.Symbols[found].Parent
	}
	if found == facts.NoSymbol {
		return nil, failure.New(failure.NotFound, "no one symbol holds %s%s", p, p.parseTrouble(outline)).Then("read", outlineOf(p.Path))
	}
	return p.declaration(outline, found), nil
}

func trimSpace(source []byte, start, end int) (int, int) {
	for start < end-1 && source[start] <= ' ' {
		start++
	}
	for start < end-1 && source[end-1] <= ' ' {
		end--
	}
	return start, end
}

// declaration returns the place of a symbol in p's file.
func (p *Place) declaration(outline *facts.Outline, symbol int) *Place {
	found, span := *p, outline.Symbols[symbol].Range
	found.Kind, found.Symbol, found.Selector = Declaration, symbol, outline.Selector(symbol)
	found.Start, found.End = int(span.Start), int(span.End)
	return &found
}

// At returns the place of symbol i of a file's outline.
func At(s *index.Snapshot, file *index.File, symbol int) (*Place, error) {
	outline, err := s.Outline(file)
	if err != nil {
		return nil, err
	}
	whole, err := InFile(s, file)
	if err != nil {
		return nil, err
	}
	return whole.declaration(outline, symbol), nil
}

// InFile returns the place of a whole indexed file.
func InFile(s *index.Snapshot, file *index.File) (*Place, error) {
	document, err := s.Document(file)
	if err != nil {
		return nil, err
	}
	return &Place{Kind: File, Path: file.Path, Snapshot: s, File: file, Document: document, End: len(document.Text), Symbol: facts.NoSymbol}, nil
}

// open returns the place of a whole file or folder, indexed or not.
func open(s *index.Snapshot, rel string) (*Place, error) {
	real, err := s.Root().Resolve(rel)
	if err != nil {
		return nil, err
	}
	if file := s.File(real); file != nil {
		return InFile(s, file)
	}
	place := &Place{Kind: Folder, Path: real, Snapshot: s, Symbol: facts.NoSymbol}
	if info, err := s.Root().Stat(real); len(s.Under(real)) > 0 || err == nil && info.IsDir() {
		return place, nil
	}
	raw, err := s.Root().ReadFile(real, workspace.MaxFileSize)
	if err != nil {
		return nil, err
	}
	place.Kind, place.Document = File, text.Decode(raw)
	place.End = len(place.Document.Text)
	return place, nil
}
