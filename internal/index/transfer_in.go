package index

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index/scan"
	"tenon/internal/text"
)

const (
	// maxImportBytes bounds an export once it is unpacked, and maxImportField what is held of one field.
	maxImportBytes = 4 << 30
	maxImportField = 8 << 20
	// spotChecks is how many of the imported files are parsed anyway, to compare.
	spotChecks = 8
)

// Imported counts an export's files by what became of them. All but the first two kinds are parsed as usual.
type Imported struct {
	Taken int `json:"taken"`
	// Known files were indexed already.
	Known int `json:"known"`
	// Different files are missing here, or hold other bytes.
	Different int `json:"different"`
	// OtherVersion files were read by another grammar or extractor.
	OtherVersion int `json:"other_version"`
	// Rejected facts are malformed, too large, or do not fit the file's text.
	Rejected int `json:"rejected"`
}

// importing is one run of [Index.Import].
type importing struct {
	*Index
	Imported
	setup *setup
	// unmet holds the root's files that no record has named yet.
	unmet map[string]*scan.Entry
	taken []takenFile
}

type takenFile struct {
	entry *scan.Entry
	file  *File
}

// Import takes from an export the facts of those files that are the same here. The export is not
// trusted: nothing is stored unless all of it is whole and a sample agrees with a real parse.
func (x *Index) Import(ctx context.Context, from io.Reader) (Imported, error) {
	in := &importing{Index: x, setup: loadSetup(x.root), unmet: map[string]*scan.Entry{}}
	scanner := scan.New(x.root, in.setup.settings.Index.Include, false, x.dirs.Cache, x.dirs.Data)
	defer scanner.Close()
	listing, err := scanner.Scan(ctx)
	if err != nil {
		return Imported{}, err
	}
	for _, entry := range listing.Entries {
		in.unmet[entry.Path] = entry
	}
	if err := readExport(ctx, from, in.consider); ctx.Err() != nil {
		return Imported{}, failure.From(ctx.Err())
	} else if err != nil {
		return Imported{}, failure.New(failure.InvalidInput, "nothing was imported: %w", err)
	}
	if err := in.spotCheck(ctx); err != nil {
		return Imported{}, err
	}
	for _, t := range in.taken {
		// The row keeps the content from being pruned. It has no stamp, so the file is hashed again before use.
		x.database.saveFile(in.setup.fingerprint, t.file.Path, fileState{hash: t.file.Hash, language: t.file.Language}, t.file.content)
		x.database.saveContent(t.file.content)
	}
	x.database.flush()
	if err := x.database.lastError(); err != nil {
		return Imported{}, failure.New(failure.IO, "the index cannot be saved: %w", err)
	}
	return in.Imported, nil
}

var errDamagedExport = errors.New("the export is damaged or cut short")

// readExport visits each record. A field that is too large to hold is empty.
func readExport(ctx context.Context, from io.Reader, visit func(*exported)) error {
	unpacked, err := unpack(from)
	if err != nil {
		return err
	}
	defer unpacked.Close()
	sum := sha256.New()
	in := io.TeeReader(io.LimitReader(unpacked, maxImportBytes), sum)
	if isExport, err := startsAsExport(in); isDamage(err) {
		return errDamagedExport
	} else if !isExport {
		return errors.New("this is no index that a Tenon of this format exported")
	}
	for ctx.Err() == nil {
		var record exported
		for i, field := range record.fields() {
			if *field, err = readField(in); err != nil {
				return errDamagedExport
			}
			if i == 0 && len(record.path) == 0 {
				return checkEnd(unpacked, sum.Sum(nil))
			}
		}
		visit(&record)
	}
	return ctx.Err()
}

func readField(in io.Reader) ([]byte, error) {
	var size uint32
	if err := binary.Read(in, binary.LittleEndian, &size); err != nil {
		return nil, err
	}
	if size > maxImportField {
		_, err := io.CopyN(io.Discard, in, int64(size))
		return nil, err
	}
	field := make([]byte, size)
	_, err := io.ReadFull(in, field)
	return field, err
}

func checkEnd(rest io.Reader, sum []byte) error {
	if end, err := io.ReadAll(io.LimitReader(rest, sha256.Size+1)); err != nil || !bytes.Equal(end, sum) {
		return errDamagedExport
	}
	return nil
}

// consider takes a record if it is for a file that is here. Its path is only ever a key of unmet.
func (in *importing) consider(record *exported) {
	entry := in.unmet[string(record.path)]
	delete(in.unmet, string(record.path))
	f, document := in.current(entry, record.hash)
	switch {
	case f == nil:
		in.Different++
	case string(record.extractor) != in.setup.keys[f.Language]:
		in.OtherVersion++
	case in.knownContent(in.setup.keyOf(f)) != nil:
		in.Known++
	default:
		file := plausibleFacts(record, document.Text)
		if file == nil {
			in.Rejected++
			return
		}
		// The summary is worked out here, so it cannot disagree with the facts.
		f.setContent(newContent(in.setup.keyOf(f), file, document.Line))
		in.taken = append(in.taken, takenFile{entry, f})
		in.Taken++
	}
}

// current returns a file that is to be parsed and has the given hash, or nil.
func (in *importing) current(entry *scan.Entry, hash []byte) (*File, *text.Document) {
	if entry == nil {
		return nil, nil
	}
	r, err := in.read(entry, in.setup.settings.ParseLimit)
	if err != nil || !bytes.Equal(r.hash[:], hash) || r.document.IsBinary() {
		return nil, nil
	}
	if f := in.setup.describe(entry.Path, r.size, r.hash, r.document.Text); f.Status == Parsed {
		return f, r.document
	}
	return nil, nil
}

// spotCheck compares a random few of the taken files with their real facts. It passes over files
// with syntax errors, from which the two parsers recover differently.
func (in *importing) spotCheck(ctx context.Context) error {
	order := rand.Perm(len(in.taken))
	for _, i := range order[:min(len(order), spotChecks)] {
		claimed := in.taken[i].file
		f, document := in.current(in.taken[i].entry, claimed.Hash[:])
		if f == nil {
			continue
		}
		parsed, err := in.parse(ctx, claimed.content.key, f.Language, document)
		if err != nil {
			return err
		}
		want, got := parsed.unsaved.Load(), claimed.content.unsaved.Load()
		if parsed.status == Parsed && (!bytes.Equal(want.outline, got.outline) || !bytes.Equal(want.body, got.body)) {
			return failure.New(failure.InvalidInput, "nothing was imported: what the export says of %s is not what parsing it gives", f.Path)
		}
	}
	return nil
}

// plausibleFacts decodes a record, and returns nil unless its offsets lie in source and its names
// stand where it says.
func plausibleFacts(record *exported, source []byte) *facts.File {
	if len(record.outline)+len(record.body) > 8*len(source)+4096 {
		return nil
	}
	outline, err := facts.DecodeOutline(record.outline)
	if err != nil {
		return nil
	}
	file, err := facts.DecodeBody(outline, record.body)
	if err != nil || !outlineFits(outline, source) || !bodyFits(file, source) {
		return nil
	}
	return file
}

func spansFit(source []byte, spans ...facts.Span) bool {
	for _, span := range spans {
		if span.Start > span.End || int64(span.End) > int64(len(source)) {
			return false
		}
	}
	return true
}

func outlineFits(o *facts.Outline, source []byte) bool {
	if !spansFit(source, o.Errors...) || (o.ErrorCount > 0) != (len(o.Errors) > 0) {
		return false
	}
	for i := range o.Symbols {
		s := &o.Symbols[i]
		if !spansFit(source, s.Range, s.NameSpan, s.Body) || i > 0 && s.Range.Start < o.Symbols[i-1].Range.Start {
			return false
		}
		if name := source[s.NameSpan.Start:s.NameSpan.End]; isWord(name) && isWord([]byte(s.Name)) && string(name) != s.Name {
			return false
		}
	}
	return true
}

// isWord tells plain names from those that an extractor may spell otherwise than the source, such as operators.
func isWord(name []byte) bool {
	return len(name) > 0 && !bytes.ContainsFunc(name, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
}

func bodyFits(f *facts.File, source []byte) bool {
	size := int64(len(source))
	for i := range f.Decls {
		if d := &f.Decls[i]; int64(d.At) > size {
			return false
		}
	}
	for i := range f.Exprs {
		if e := &f.Exprs[i]; e.IsUse() && (int64(e.At) > size || !bytes.HasPrefix(source[e.At:], []byte(f.Names[e.Name]))) {
			return false
		}
	}
	for _, site := range f.Imports {
		if !spansFit(source, site.Statement, site.Item) {
			return false
		}
	}
	return true
}
