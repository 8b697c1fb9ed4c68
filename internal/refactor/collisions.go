package refactor

import (
	"context"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

// checkVacancy refuses a name that is in use beside any of the family.
func (r *renaming) checkVacancy(context.Context) error {
	var occupant, beside lang.Symbol
	err := r.ask(func(resolver lang.Resolver) {
		for _, beside = range r.family {
			if occupant = r.occupant(resolver, beside); occupant.Exists() {
				return
			}
		}
	})
	if err != nil || !occupant.Exists() {
		return err
	}
	where := r.describe(occupant)
	if occupant.Kind() == facts.Import {
		where = "an import or export in " + occupant.Unit.Path
	}
	if beside.Kind() == facts.Import {
		return failure.New(failure.NameCollision, "%s imports %s, and the name %s is taken there by %s", beside.Unit.Path, r.old, r.new, where)
	}
	return failure.New(failure.NameCollision, "%s cannot be called %s: the name is taken by %s", r.describe(beside), r.new, where)
}

func (r *renaming) occupant(resolver lang.Resolver, s lang.Symbol) lang.Symbol {
	d := s.Decl()
	found := s.Unit.Declared(d.Scope, r.new, d.Space)
	if owner := resolver.OwnerOf(s); s.IsMember() && owner != nil && d.Kind != facts.Constructor {
		if m := resolver.Member(lang.Site{Unit: s.Unit}, owner, r.new, d.Space); m.Sure {
			found = append(found, m.Symbols...)
		}
	}
	if len(found) > 0 {
		return found[0]
	}
	if r.naming.Clash != nil {
		return r.naming.Clash(resolver, s, r.new)
	}
	return lang.Symbol{}
}

// identity tells a declaration from all others of the renamed workspace.
type identity struct {
	path             string
	at               uint32
	isField, outside bool
}

func identityOf(s lang.Symbol) identity {
	return identity{s.Unit.Path, s.Decl().At, s.Kind() == facts.Field, s.Unit.Prelude}
}

// outcome is the workspace as a rename would leave it.
type outcome struct {
	*renaming
	after *index.Snapshot
	// keys gives, for each shorthand that is spelled out, the new offset of its key.
	keys     map[identity]uint32
	isMember map[identity]bool
}

// verify resolves the result of the rename, in which every use of the old and the
// new name must mean what it did, and nothing may override anything new.
func (r *renaming) verify(ctx context.Context) error {
	o, err := r.outcome(ctx)
	if err != nil {
		return err
	}
	namesakes, _, err := spotsNamed(ctx, r.snapshot, r.filesWith(r.new), r.new)
	if err != nil {
		return err
	}
	for _, s := range r.spots {
		if err := o.compare(s, r.nameOf(s)); err != nil {
			return err
		}
	}
	for _, s := range namesakes {
		if err := o.compare(s, r.new); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *renaming) outcome(ctx context.Context) (o *outcome, err error) {
	var gone, written []index.Change
	for _, f := range r.snapshot.Files() {
		to := r.movedTo(f.Path)
		if to == f.Path && r.splices[f.Path] == nil {
			continue
		}
		doc, err := r.snapshot.Document(f)
		if err == nil {
			doc, err = doc.Apply(r.splices[f.Path])
		}
		if err != nil {
			return nil, err
		}
		if to != f.Path {
			if r.snapshot.File(to) != nil {
				return nil, failure.New(failure.NameCollision, "%s is named after %s, and %s exists", f.Path, r.old, to)
			}
			gone = append(gone, index.Change{Path: f.Path, Deleted: true})
		}
		written = append(written, index.Change{Path: to, Content: doc.Raw})
	}
	o = &outcome{renaming: r, keys: map[identity]uint32{}, isMember: map[identity]bool{}}
	for _, s := range r.spots {
		if s.isKey && s.renamed != s.partner.renamed {
			doc, err := r.document(s.unit.Path)
			if err != nil {
				return nil, err
			}
			key, _ := s.spelledOut(doc.Text, r.nameOf(s))
			o.keys[identity{path: s.unit.Path, at: s.at}] = r.shift(s.unit.Path, uint32(key.Start)) - uint32(len(key.Text))
		}
	}
	for _, s := range r.family {
		o.isMember[o.becomes(s)] = true
	}
	o.after, err = r.snapshot.Overlay(ctx, append(gone, written...))
	return o, err
}

func (r *renaming) movedTo(file string) string {
	for _, move := range r.moves {
		if file == move.From || strings.HasPrefix(file, move.From+"/") {
			return path.Join(move.To, file[len(move.From):])
		}
	}
	return file
}

// shift returns where what starts at an offset stands after the splices.
func (r *renaming) shift(file string, at uint32) uint32 {
	shifted := int(at)
	for _, splice := range r.splices[file] {
		if splice.End <= int(at) {
			shifted += len(splice.Text) - (splice.End - splice.Start)
		}
	}
	return uint32(shifted)
}

func (o *outcome) offset(file string, at uint32, isKey bool) uint32 {
	if key, ok := o.keys[identity{path: file, at: at}]; ok && isKey {
		return key
	}
	return o.shift(file, at)
}

// becomes returns the identity that a declaration has afterwards.
func (o *outcome) becomes(s lang.Symbol) identity {
	id := identityOf(s)
	if !id.outside {
		id.path, id.at = o.movedTo(id.path), o.offset(id.path, id.at, id.isField)
	}
	return id
}

// compare checks one spot against what stands there afterwards.
func (o *outcome) compare(before *spot, name string) error {
	program, file := resolve.Of(o.after), before.unit.Path
	u, err := program.Unit(o.after.File(o.movedTo(file)))
	if err != nil {
		return err
	}
	after, err := spotAt(program, u, o.offset(file, before.at, before.isKey), name)
	if err != nil {
		return err
	}
	problem := o.changedUse(before, after)
	if problem == "" && before.renamed && o.naming.Barred != nil {
		problem = o.naming.Barred(o.subject, o.new, before.unit, before.at)
	}
	for _, d := range before.decls {
		if problem == "" && d.Kind() != facts.Import {
			if problem, err = o.changedDeclaration(d, after); err != nil {
				return err
			}
		}
	}
	if problem == "" {
		return nil
	}
	doc, err := o.document(file)
	if err != nil {
		return err
	}
	where := position(file, doc, int(before.at))
	return failure.New(failure.NameCollision, "%s cannot be called %s: the name at %s %s", o.describe(o.subject), o.new, where, problem).
		With("at", where).With("text", excerpt(doc, int(before.at)))
}

// describeAfter names a symbol of the outcome as the caller knows it now.
func (o *outcome) describeAfter(s lang.Symbol) string {
	if o.isMember[identityOf(s)] {
		return "the renamed " + s.Kind().String()
	}
	return describe(o.after, o.subject.Unit, s)
}

func (o *outcome) changedUse(before, after *spot) string {
	for _, use := range before.uses {
		was, now := use.Meaning, lang.Meaning{}
		isAlike := func(other resolve.Use) bool {
			return other.Op() == use.Op() && other.Expr().Role == use.Expr().Role && other.Expr().Space == use.Expr().Space
		}
		if i := slices.IndexFunc(after.uses, isAlike); i >= 0 {
			now = after.uses[i].Meaning
		}
		meant := map[identity]bool{}
		for _, s := range was.Symbols {
			meant[o.becomes(s)] = true
		}
		for _, s := range now.Symbols {
			id := identityOf(s)
			// Of a use in doubt, only that it is, or is not, the family's is known.
			if !meant[id] && (was.Sure && (now.Sure || len(meant) > 0) || !was.Sure && now.Sure && o.isMember[id] != before.renamed) {
				return "would mean " + o.describeAfter(s)
			}
		}
		for _, s := range was.Symbols {
			if id := o.becomes(s); was.Sure && !slices.ContainsFunc(now.Symbols, func(other lang.Symbol) bool { return identityOf(other) == id }) {
				return "would no longer reach " + o.describe(s)
			}
		}
	}
	return ""
}

func (o *outcome) changedDeclaration(before lang.Symbol, after *spot) (string, error) {
	id := o.becomes(before)
	i := slices.IndexFunc(after.decls, func(s lang.Symbol) bool { return identityOf(s) == id && s.Kind() != facts.Import })
	if i < 0 {
		return "would no longer declare anything", nil
	}
	now, program := after.decls[i], resolve.Of(o.after)
	for _, relation := range []struct {
		verb          string
		before, after func(lang.Symbol) ([]lang.Symbol, error)
	}{{"merge with", o.program.Same, program.Same}, {"override or implement", o.program.Overridden, program.Overridden}} {
		was, err := relation.before(before)
		if err != nil {
			return "", err
		}
		related, err := relation.after(now)
		if err != nil {
			return "", err
		}
		for _, s := range related {
			if !slices.ContainsFunc(was, func(old lang.Symbol) bool { return o.becomes(old) == identityOf(s) }) {
				return "would " + relation.verb + " " + o.describeAfter(s), nil
			}
		}
		for _, old := range was {
			if !slices.ContainsFunc(related, func(s lang.Symbol) bool { return o.becomes(old) == identityOf(s) }) {
				return "would no longer " + relation.verb + " " + o.describe(old), nil
			}
		}
	}
	return o.changedStanding(before, now), nil
}

// changedStanding looks at what the form of a name decides: who can use it, and
// whether it is run as a test.
func (o *outcome) changedStanding(before, now lang.Symbol) string {
	if before.Has(facts.Test) && !now.Has(facts.Test) {
		o.draft.Note("%s is no longer run as a test", o.describe(before))
	}
	if before.Has(facts.Exported) && !now.Has(facts.Exported) {
		o.draft.Note("%s is no longer exported", o.describe(before))
		home := before.Unit
		for _, s := range o.spots {
			if s.renamed && home.Package != "" && (s.unit.Package != home.Package || path.Dir(s.unit.Path) != path.Dir(home.Path)) {
				return "would no longer be exported, but " + s.unit.Path + " uses it"
			}
		}
	}
	if !before.Has(facts.Private) && now.Has(facts.Private) && slices.ContainsFunc(o.spots, func(s *spot) bool { return s.renamed && s.unit != before.Unit }) {
		return "would be private, but other files use it"
	}
	return ""
}
