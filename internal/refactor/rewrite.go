package refactor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"tenon/internal/edit"
	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/resolve"
	"tenon/internal/search"
	"tenon/internal/search/structural"
	"tenon/internal/target"
	"tenon/internal/text"
)

// rewriting is one rewrite while it is being worked out. Files are visited concurrently.
type rewriting struct {
	snapshot *index.Snapshot
	template string
	within   facts.Span

	mu        sync.Mutex
	templates map[*structural.Pattern]*structural.Template
	splices   map[*index.File][]text.Splice
	matches   int
	refused   []doubt
}

func planRewrite(ctx context.Context, d *edit.Draft, e edit.Edit) error {
	s, err := d.Before(ctx)
	if err != nil {
		return err
	}
	files, place, err := filesOf(ctx, s, e.Target)
	if err != nil {
		return err
	}
	r := &rewriting{
		snapshot: s, template: *e.Text, within: resolve.Everywhere,
		templates: map[*structural.Pattern]*structural.Template{}, splices: map[*index.File][]text.Splice{},
	}
	if place != nil {
		if err := d.CheckVersion(ctx, place, e.Version); err != nil {
			return err
		}
		r.within = facts.Span{Start: uint32(place.Start), End: uint32(place.End)}
	} else if e.Version != "" {
		return failure.New(failure.InvalidInput, "%s is not one file, so it has no version", e.Target)
	}
	gaps, err := structural.Search(ctx, s, files, e.Old, func(found structural.Found) error { return r.visit(ctx, found) })
	if err != nil {
		return err
	}
	if len(gaps.Languages) > 0 {
		d.Limit("files in %s were left alone, since the pattern does not parse there", strings.Join(gaps.Languages, ", "))
	}
	for _, f := range gaps.Files {
		d.Limit("%s may hold more matches: %s", f.Path, f.Detail)
	}
	return r.apply(d, files, e.Target)
}

// apply puts the splices into the draft, unless there are none or too many were refused.
func (r *rewriting) apply(d *edit.Draft, files []*index.File, where string) error {
	s := r.snapshot
	slices.SortFunc(r.refused, compareDoubts)
	switch {
	case r.matches == 0:
		return failure.New(failure.NotFound, "the pattern matches nothing in %s", where)
	case len(r.refused) > 0 && (!d.Allows(failure.Incomplete) || len(r.refused) == r.matches):
		refusal := failure.New(failure.Incomplete, `of %s, %d cannot be rewritten as asked; pass allow: ["incomplete"] to leave them and rewrite any others`, count(r.matches, "place"), len(r.refused))
		return withPlaces(refusal, s, r.refused)
	}
	for _, f := range files {
		if r.splices[f] == nil {
			continue
		}
		doc, err := s.Document(f)
		if err == nil {
			err = d.Splice(f.Path, doc, r.splices[f]...)
		}
		if err != nil {
			return err
		}
	}
	d.Note("rewrote %s", count(r.matches-len(r.refused), "place"))
	return mentionDoubts(d, s, r.refused, len(r.refused))
}

func (r *rewriting) visit(ctx context.Context, found structural.Found) (err error) {
	matches := slices.DeleteFunc(found.Matches, func(m structural.Match) bool { return m.Start < r.within.Start || m.End > r.within.End })
	r.mu.Lock()
	template := r.templates[found.Pattern]
	if template == nil {
		template, err = found.Pattern.Template(ctx, r.template)
		r.templates[found.Pattern] = template
	}
	r.mu.Unlock()
	if err != nil {
		return err
	}
	splices, refused, err := template.Rewrite(ctx, found.Tree, matches)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.splices[found.File], r.matches = splices, r.matches+len(matches)
	for _, refusal := range refused {
		r.refused = append(r.refused, doubt{path: found.File.Path, at: int(refusal.At), why: refusal.Why})
	}
	return err
}

// filesOf returns the files that a target or glob names, and the place if that lies in one.
func filesOf(ctx context.Context, s *index.Snapshot, written string) ([]*index.File, *target.Place, error) {
	place, err := target.Locate(ctx, s, written)
	switch {
	case err != nil && strings.ContainsAny(written, "*?{"):
		files, globErr := search.Scope{Path: written}.Files(s)
		if len(files) == 0 {
			return nil, nil, cmp.Or(globErr, error(failure.New(failure.NotFound, "no file matches %s", written)))
		}
		return files, nil, nil
	case err != nil:
		return nil, nil, err
	case place.Kind == target.Folder:
		return s.Under(place.Path), nil, nil
	case s.File(place.Path) == nil:
		return nil, nil, failure.New(failure.NotParsed, "%s is not indexed; admin's coverage says why", place.Path)
	}
	return s.Under(place.Path), place, nil
}
