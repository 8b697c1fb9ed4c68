package task

import (
	"context"
	"fmt"

	"tenon/internal/audit"
	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/resolve"
)

// note adds feedback on an offset of a file that has the chunk in place.
func (r *reviewer) note(category, path string, offset uint32, doubt bool, format string, args ...any) error {
	document, err := r.after.Document(r.after.File(path))
	if err != nil {
		return err
	}
	problem := Problem{File: path, Line: document.Line(int(offset)), Message: fmt.Sprintf(format, args...), Severity: string(audit.High)}
	if doubt {
		problem.Severity = string(audit.Medium)
	}
	r.Feedback = append(r.Feedback, Feedback{Category: category, Problem: problem, Doubt: doubt})
	return nil
}

// names reports the names that the file newly uses without a declaration in sight.
// They are doubts, since the index does not know what every library and macro declares.
func (r *reviewer) names(ctx context.Context) error {
	now, thorough, err := unresolved(ctx, r.after, r.Path)
	if err != nil {
		return err
	}
	formerly, _, err := unresolved(ctx, r.before, r.Path)
	if err != nil {
		return err
	}
	known := map[string]bool{}
	for _, use := range formerly {
		known[use.Name()] = true
	}
	for _, use := range now {
		if !known[use.Name()] {
			known[use.Name()] = true
			if err := r.note("names", r.Path, use.Span().Start, true, "no declaration or import of %s was found", use.Name()); err != nil {
				return err
			}
		}
	}
	if thorough {
		r.Checked = append(r.Checked, "names")
	} else {
		r.NotChecked = append(r.NotChecked, "names: in this language, any may come from outside the workspace")
	}
	return nil
}

// unresolved returns the uses in a file that nothing binds. thorough says that its
// language can tell those from the names that come from outside the workspace.
func unresolved(ctx context.Context, s *index.Snapshot, path string) (found []resolve.Use, thorough bool, err error) {
	file := s.File(path)
	if file == nil || !file.Status.HasFacts() {
		return nil, file == nil, nil
	}
	program := resolve.Of(s)
	unit, err := program.Unit(file)
	if err != nil {
		return nil, false, err
	}
	uses, err := program.Uses(unit, resolve.Everywhere)
	if err != nil {
		return nil, false, err
	}
	tree, err := s.Tree(ctx, file)
	if err != nil {
		return nil, false, err
	}
	document, err := s.Document(file)
	if err != nil {
		return nil, false, err
	}
	importing := unit.Language.Editing.Importing
	err = program.Ask(unit, func(resolver lang.Resolver) {
		parsed := lang.ParsedFile{Unit: unit, Resolver: resolver, Root: tree.Root(), Source: document.Text}
		for _, use := range uses {
			m, role := use.Meaning, use.Expr().Role
			bare := use.Op() == facts.OpName && role != facts.AsImport && role != facts.AsWrite && !m.Found() && !m.Via.Exists()
			if m.IsAbsent() || bare && (!m.Sure || importing != nil && importing.Lacks(parsed, use.Site, m)) {
				found = append(found, use)
			}
		}
	})
	return found, importing != nil, err
}

// callers reports the code outside the chunk that uses what it removes, or calls
// what it gives another signature.
func (r *reviewer) callers(ctx context.Context) error {
	after := graph.New(r.after)
	changes, err := after.Changes(ctx, r.former)
	if err != nil {
		return err
	}
	before := graph.New(changes.Before)
	for _, change := range changes.Symbols {
		switch {
		case change.IsFile() && change.Effect == graph.Removed:
			for _, node := range before.Inside(r.Path) {
				if !node.IsFile() && err == nil {
					err = r.usersOfRemoved(ctx, before, node)
				}
			}
		case change.IsFile():
		case change.Effect == graph.Removed:
			err = r.usersOfRemoved(ctx, before, change.Node)
		case change.Effect == graph.SignatureChanged:
			err = r.callersOfChanged(ctx, before, after, change.Node)
		}
		if err != nil {
			return err
		}
	}
	r.Checked = append(r.Checked, "callers")
	return nil
}

func (r *reviewer) references(ctx context.Context, g *graph.Graph, node graph.Node) (lang.Symbol, []resolve.Reference, error) {
	symbol, err := g.Program().Symbol(node.File, node.Symbol)
	if err != nil {
		return symbol, nil, err
	}
	for _, f := range g.Hiding(symbol) {
		r.NotChecked = append(r.NotChecked, fmt.Sprintf("uses of %s in %s, which is not parsed in full or is in another language", symbol.Listed().Name, f.Path))
	}
	references, err := g.Program().References(ctx, symbol)
	return symbol, references, err
}

func (r *reviewer) usersOfRemoved(ctx context.Context, before *graph.Graph, node graph.Node) error {
	symbol, references, err := r.references(ctx, before, node)
	if err != nil {
		return err
	}
	name := symbol.Listed().Name
	hasNamesake := len(r.after.Declaring(name)) > 0
	for _, reference := range references {
		offset, stays := r.follow(reference)
		if stays && err == nil {
			err = r.note("callers", reference.Unit.Path, offset, hasNamesake || reference.Certainty != resolve.Certain, "uses %s, which the chunk removes", name)
		}
	}
	return err
}

// follow returns where a use stands once the chunk is in place, unless the chunk replaces it.
func (r *reviewer) follow(reference resolve.Reference) (offset uint32, stays bool) {
	start := int(reference.Span().Start)
	if reference.Unit.Path != r.Path {
		return uint32(start), true
	}
	if r.after.File(r.Path) == nil {
		return 0, false
	}
	if start < r.start {
		return uint32(start), true
	}
	return uint32(start + r.growth), start+r.growth >= r.end
}

// flexible matches a signature that may take several numbers of arguments.
var flexible = lazy.Regexp(`=|\.\.\.|\?|[(,]\s*\*`)

func (r *reviewer) callersOfChanged(ctx context.Context, before, after *graph.Graph, node graph.Node) error {
	symbol, references, err := r.references(ctx, after, node)
	if err != nil || !symbol.Kind().IsCallable() {
		return err
	}
	outline, err := r.after.Outline(node.File)
	if err != nil {
		return err
	}
	earlier, err := before.Snapshot.Outline(before.Snapshot.File(node.File.Path))
	if err != nil {
		return err
	}
	now, was := symbol.Listed(), []facts.Symbol(nil)
	for i, s := range earlier.Symbols {
		if earlier.Qualified(i) == outline.Qualified(node.Symbol) {
			was = append(was, s)
		}
	}
	recounted := len(was) == 1 && was[0].Metrics.Parameters != now.Metrics.Parameters && !flexible().MatchString(was[0].Signature+now.Signature)
	for _, reference := range references {
		offset, role := reference.Span().Start, reference.Expr().Role
		switch inChunk := reference.Unit.Path == r.Path && r.start <= int(offset) && int(offset) < r.end; {
		case inChunk || role == facts.AsImport:
		case recounted && role == facts.AsCall && reference.Certainty == resolve.Certain:
			err = r.note("callers", reference.Unit.Path, offset, false, "calls %s, which now takes another number of arguments: %s", now.Name, now.Signature)
		default:
			err = r.note("callers", reference.Unit.Path, offset, true, "may not fit the new signature: %s", now.Signature)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
