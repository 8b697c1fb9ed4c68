package refactor

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
	"tenon/internal/search"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

// textMatches returns where the old name stands although facts have nothing there:
// in what may be code, and in strings, comments and other mere text.
func (r *renaming) textMatches(ctx context.Context) (unread, mere []doubt, err error) {
	scope, within := r.reach()
	results, err := search.Text(ctx, r.snapshot, search.TextQuery{Query: r.old, NoMask: true, Scope: scope})
	if err != nil {
		return nil, nil, err
	}
	if len(results.Unread) > 0 {
		return nil, nil, failure.New(failure.VersionConflict, "%s %w", results.Unread[0].Path, index.ErrChanged)
	}
	known := r.knownOffsets()
	var prose []doubt
	for _, found := range results.Files {
		f := found.File
		isGuest, isForeign := r.naming.IsGuest(f.Path), r.isForeign(f)
		if isForeign && !isGuest {
			continue
		}
		doc, err := r.snapshot.Document(f)
		if err != nil {
			return nil, nil, err
		}
		offsets := slices.DeleteFunc(slices.Collect(text.Occurrences(doc.Text, r.old)), func(at int) bool {
			return slices.Contains(known[f.Path], at) || !within.Holds(uint32(at))
		})
		if len(offsets) == 0 {
			continue
		}
		root, err := r.rootIfTelling(ctx, f, doc)
		if err != nil {
			return nil, nil, err
		}
		for _, at := range offsets {
			match := doubt{path: f.Path, at: at, why: "text that still says " + r.old, word: r.old}
			switch {
			case !f.IsCode() && !isGuest:
				prose = append(prose, match)
			case isForeign && !isComment(root.Covering(uint32(at), uint32(at+len(r.old)))):
				unread = append(unread, doubt{path: f.Path, at: at, why: "stands in another language, whose uses are not followed"})
			case r.isQuoted(root, at), r.isNamedInText(root, f.Path, doc.Text, at):
				unread = append(unread, doubt{path: f.Path, at: at, why: "a string that may name it"})
			case f.Status == index.Parsed || isText(root.Covering(uint32(at), uint32(at+len(r.old)))):
				mere = append(mere, match)
			default:
				unread = append(unread, doubt{path: f.Path, at: at, why: "stands in code that was not parsed"})
			}
		}
	}
	return unread, append(mere, prose...), nil
}

// noteNewText warns of the call's other edits whose text has the old name, since the
// rename works on the state before the call and does not see them.
func (r *renaming) noteNewText() {
	for i, e := range r.draft.Edits() {
		if e.Text == nil {
			continue
		}
		for range text.Occurrences([]byte(*e.Text), r.old) {
			r.draft.Note("the text of edit %d says %s and is written as given; the rename to %s does not reach new text", i+1, r.old, r.new)
		}
	}
}

// noteExposure warns that the subject's name may be data too.
func (r *renaming) noteExposure() error {
	if r.naming.Exposed == nil {
		return nil
	}
	return r.ask(func(resolver lang.Resolver) {
		if how := r.naming.Exposed(resolver, r.subject); how != "" {
			r.draft.Note("the name %s %s; what relies on that is not followed", r.old, how)
		} else if r.naming.Reflective != nil && r.naming.Reflective(r.subject) && r.isUnreadMember() {
			r.draft.Note("no code here reads %s; a library or reflection that does so by name is not followed", r.old)
		}
	})
}

// isUnreadMember reports whether the subject is a member that is at most assigned. It is
// then either dead or there for code outside the workspace.
func (r *renaming) isUnreadMember() bool {
	reads := func(use resolve.Use) bool { return use.Expr().Role != facts.AsWrite }
	return r.subject.IsMember() && !r.subject.Has(facts.Test) && !r.subject.Kind().IsType() &&
		!slices.ContainsFunc(r.spots, func(s *spot) bool { return s.renamed && slices.ContainsFunc(s.uses, reads) })
}

// isForeign reports whether f is in a language of another family than the subject's.
func (r *renaming) isForeign(f *index.File) bool {
	return f.IsCode() && familyOf(f) != r.subject.Unit.Language.Family
}

// reach returns the files, and the bytes of each, in which the old name could mean the subject.
func (r *renaming) reach() (search.Scope, facts.Span) {
	if !r.isLocal() {
		return search.Scope{}, resolve.Everywhere
	}
	u := r.subject.Unit
	if around := u.Around(r.subject.Decl().At); around != facts.NoSymbol {
		return search.Scope{Path: u.Path}, u.Symbols[around].Range
	}
	return search.Scope{Path: u.Path}, resolve.Everywhere
}

// knownOffsets returns, by file, the occurrences that facts account for.
func (r *renaming) knownOffsets() map[string][]int {
	known := map[string][]int{}
	for file, offsets := range r.loose {
		known[file] = slices.Clone(offsets)
	}
	for _, s := range r.spots {
		isGuess := r.naming.Guessed != nil && slices.ContainsFunc(s.uses, func(use resolve.Use) bool { return r.naming.Guessed(use.Site) })
		if s.renamed || !isGuess {
			known[s.unit.Path] = append(known[s.unit.Path], int(s.at))
		}
	}
	return known
}

// rootIfTelling parses f only where its tree can tell code from mere text.
func (r *renaming) rootIfTelling(ctx context.Context, f *index.File, doc *text.Document) (syntax.Node, error) {
	if f.Status != index.Partial && (f.Status != index.Parsed || !r.isForeign(f) && !r.mayBeQuoted(doc.Text) && r.naming.NamedInText == nil) {
		return syntax.Node{}, nil
	}
	tree, err := r.snapshot.Tree(ctx, f)
	if err != nil {
		return syntax.Node{}, err
	}
	return tree.Root(), nil
}

// mayBeQuoted reports whether source may name a member of the family by a string.
func (r *renaming) mayBeQuoted(source []byte) bool {
	isKey := func(s lang.Symbol) bool { return s.IsMember() && s.Kind() != facts.Variant }
	return r.naming.QuotesMembers && slices.ContainsFunc(r.family, isKey) &&
		(bytes.Contains(source, []byte("'"+r.old+"'")) || bytes.Contains(source, []byte(`"`+r.old+`"`)))
}

// isQuoted reports whether the name at an offset is such a string.
func (r *renaming) isQuoted(root syntax.Node, at int) bool {
	end := uint32(at + len(r.old))
	n := root.Covering(uint32(max(at, 1)-1), end+1)
	return n.Kind() == "string" && n.End() == end+1 && len(n.Bytes()) == len(r.old)+2 && r.mayBeQuoted(n.Bytes())
}

// isNamedInText reports whether the language may run, or look up, the text at an offset.
func (r *renaming) isNamedInText(root syntax.Node, path string, source []byte, at int) bool {
	if r.naming.NamedInText == nil || !root.Exists() || r.isLocal() && !r.naming.LocalsInText {
		return false
	}
	end := at + len(r.old)
	p := lang.Passage{Node: root.Covering(uint32(at), uint32(end)), Before: source[:at], After: source[end:], Path: path}
	return !isComment(p.Node) && r.naming.NamedInText(r.subject, p)
}

// isText reports whether n is a comment or a string, or the text of one.
func isText(n syntax.Node) bool {
	return isComment(n) || strings.Contains(n.Kind(), "string")
}

func isComment(n syntax.Node) bool { return strings.Contains(n.Kind(), "comment") }
