package edit

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"runtime"
	"sync"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/journal"
	"tenon/internal/languages"
	"tenon/internal/secret"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

// maxDeletedParsed bounds the deleted files whose symbols a reply names.
const maxDeletedParsed = 200

// findings are what the parser says about one changed file.
type findings struct {
	symbols []SymbolChange
	notes   []string
	limit   string
	errors  []syntaxError
}

// examine describes the steps, and refuses them if they add masks or syntax errors.
func (d *Draft) examine(ctx context.Context) error {
	origins := map[string]origin{}
	for path, a := range d.arrivals {
		if a.source != nil {
			origins[path] = origin{a.source.path, a.source.state, a.source.movedTo != path}
		}
	}
	d.changes = changesOf(d.steps, origins)
	d.result.Files = describe(d.changes)
	for _, c := range d.changes {
		if err := d.examineText(c); err != nil {
			return err
		}
	}
	all, err := d.parseAll(ctx, d.changes)
	if err != nil {
		return err
	}
	var added []syntaxError
	for _, found := range all {
		d.result.Symbols = append(d.result.Symbols, found.symbols...)
		d.result.Notes = append(d.result.Notes, found.notes...)
		added = append(added, found.errors...)
		if found.limit != "" {
			d.Limit("%s", found.limit)
		}
	}
	if len(added) == 0 {
		return nil
	}
	if !d.Allows(failure.SyntaxError) {
		return syntaxRefusal(added)
	}
	d.Note("a syntax error was allowed at %s", added[0])
	return nil
}

func (d *Draft) examineText(c *change) error {
	if d.editor.Masking && secret.CountMasks(c.after.Text) > secret.CountMasks(c.before.Text) {
		return invalid("the new text of %s holds a mask, which would take the place of a secret; use patch to change the text around it", c.to).With("file", c.to)
	}
	if c.new.Kind == journal.Link && c.from != "" && d.strays(c) {
		d.Note("%s is a relative link, and from its new place it leads elsewhere", c.to)
	}
	if c.old.Kind != journal.File || c.new.Kind != journal.File {
		return nil
	}
	if d.editor.Masking && secret.Uncovers(c.before.Text, c.after.Text) {
		return invalid("the edit would leave a secret in %s where it is no longer recognised and masked; keep the text that leads up to the mask, or remove the mask with it", c.to).With("file", c.to)
	}
	if !c.copied && journal.HardLinked(d.editor.Root.Abs(c.from)) {
		d.Note(journal.HardLinkNote, c.from)
	}
	if c.after.IsBinary() && !c.before.IsBinary() {
		return invalid("the new text of %s holds control characters that would make it a binary file; write them as escape sequences", c.to).With("file", c.to)
	}
	if bytes.HasPrefix(c.before.Text, []byte("#!")) && !bytes.HasPrefix(c.after.Text, []byte("#!")) {
		d.Note("%s no longer starts with its #! line", c.to)
	}
	switch c.before.Encoding {
	case text.Latin1, text.Windows1252, text.GBK, text.ShiftJIS:
		if beyondASCII(c.after.Text) > beyondASCII(c.before.Text) {
			d.Note("%s was taken to be %s, and the new text written so", c.to, c.before.Encoding)
		}
	}
	return nil
}

// strays reports whether a link that was moved or copied has left its destination behind.
func (d *Draft) strays(link *change) bool {
	destination := filepath.ToSlash(string(link.new.Content))
	was, now := path.Join(path.Dir(link.from), destination), path.Join(path.Dir(link.to), destination)
	a := d.arrivals[now]
	return was != now && !filepath.IsAbs(destination) && (a == nil || a.source == nil || a.source.path != was)
}

func beyondASCII(source []byte) int { return len(source) - utf8.RuneCount(source) }

func (d *Draft) parseAll(ctx context.Context, changes []*change) ([]findings, error) {
	all := make([]findings, len(changes))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	deleted := 0
	for i, c := range changes {
		if c.to == "" && c.lines != nil {
			deleted++
		}
		if c.to == "" && deleted > maxDeletedParsed {
			d.Limit("the symbols of only the first %d deleted files are listed", maxDeletedParsed)
		} else if c.lines != nil {
			group.Go(func() (err error) {
				all[i], err = d.parse(ctx, c)
				return err
			})
		}
	}
	return all, group.Wait()
}

// parsed is one side of a change. Its outline is nil if it has none.
type parsed struct {
	path    string
	doc     *text.Document
	file    *index.File
	outline *facts.Outline
	// tree parses it, once. It is set where there is a file with an outline.
	tree func() (*syntax.Tree, error)
}

func (d *Draft) parse(ctx context.Context, c *change) (found findings, err error) {
	if hasHugeLine(c.before) {
		if c.to != "" {
			found.limit = c.to + " was not checked for syntax errors: it has a line of more than 1 MB"
		}
		return found, nil
	}
	if d.isBulkyData(c) {
		var checked bool
		if found.errors, checked = d.brokenData(c); !checked && c.to != "" {
			found.limit = c.to + " was not checked for syntax errors: it is data of more than 1 MB"
		}
		return found, nil
	}
	before, err := d.parseSide(ctx, c.from, c.before)
	if err != nil {
		return found, err
	}
	after, err := d.parseSide(ctx, c.to, c.after)
	switch {
	case err != nil:
		return found, err
	case after.outline != nil && after.file != nil && after.file.Data:
		found, err = d.guardData(c, before, after)
	case after.outline != nil:
		found.errors, err = d.addedErrors(c, before, after)
		found.errors = append(found.errors, d.evictions(c, before, after)...)
		if found.excuse(after); found.limit == "" && len(found.errors) == 0 && after.outline.ErrorCount > 0 {
			found.limit = c.to + " had syntax errors before this change and still has, so a new one among them could go unnoticed"
		}
	case after.file.Status == index.NoLanguage:
		found.errors, _ = d.brokenData(c)
	default:
		found.limit = c.to + " was not checked for syntax errors: " + after.file.Detail
	}
	if before.outline != nil && after.outline != nil {
		found.symbols, found.notes = d.compare(before, after)
	}
	return found, err
}

// hasHugeLine recognises minified code and data, whose two parses would hold the
// lock for many seconds.
func hasHugeLine(doc *text.Document) bool {
	for line := range bytes.Lines(doc.Text) {
		if len(line) > 1<<20 {
			return true
		}
	}
	return false
}

func (d *Draft) parseSide(ctx context.Context, path string, doc *text.Document) (side parsed, err error) {
	side = parsed{path: path, doc: doc}
	if path == "" {
		side.outline = &facts.Outline{}
		return side, nil
	}
	snapshot, file, err := d.overlay(ctx, path, doc.Raw)
	if side.file = file; err == nil && file.Status.HasOutline() {
		side.outline, err = snapshot.Outline(file)
		side.tree = sync.OnceValues(func() (*syntax.Tree, error) {
			tree, err := languages.Parse(ctx, d.editor.Sandbox, languages.Named(file.Language), doc.Text)
			if err != nil {
				return nil, failure.New(failure.Unavailable, "%s could not be checked for syntax errors: %w", path, err)
			}
			return tree, nil
		})
	}
	return side, err
}

// overlay parses content through the index's cache, which spares the index from
// parsing it again once it is written. The file is nil for binary content.
func (d *Draft) overlay(ctx context.Context, path string, content []byte) (*index.Snapshot, *index.File, error) {
	snapshot, err := d.blank.Overlay(ctx, []index.Change{{Path: path, Content: content, Demanded: true}})
	if err != nil {
		return nil, nil, err
	}
	return snapshot, snapshot.File(path), nil
}
