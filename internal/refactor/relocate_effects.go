package refactor

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/resolve"
)

// checkEffects doubts a move after which code that ran when a file was loaded may not:
// that of the symbol itself, or what its old file does to it.
func (r *relocation) checkEffects(after *index.Snapshot) error {
	for _, m := range r.migrants {
		rules := m.Unit.Language.Editing.Relocating
		if rules.Caveat != nil && rules.Caveat(m.Symbol) != "" {
			r.draft.Note("%s", rules.Caveat(m.Symbol))
		}
		if !rules.RunsInOrder {
			continue
		}
		if err := r.checkOwnEffect(after, m); err != nil {
			return err
		}
		if err := r.checkSetUp(after, m); err != nil {
			return err
		}
	}
	return nil
}

func (r *relocation) checkOwnEffect(after *index.Snapshot, m *migrant) error {
	registrar, from := "", m.Unit.Path
	if registers := m.Unit.Language.Editing.Relocating.Registrar; registers != nil {
		registrar = registers(m.Symbol)
	}
	if registrar == "" && !m.runsWhenLoaded() {
		return nil
	}
	if loads, err := leadsTo(after, from, m.to, map[string]bool{}); loads || err != nil {
		return err
	}
	if registrar == "" {
		r.draft.Note("%s was made whenever %s was loaded, which does not load %s", m.Name(), from, m.to)
		return nil
	}
	u, err := resolve.Of(after).Unit(after.File(m.to))
	if err != nil {
		return err
	}
	for _, s := range u.Listed(m.Name()) {
		if qualified(s) == qualified(m.Symbol) {
			r.doubts = append(r.doubts, doubt{path: m.to, at: int(s.Decl().At), why: "@" + registrar + " would no longer run when " + from + " is loaded"})
		}
	}
	return nil
}

// runsWhenLoaded reports whether declaring the symbol calls something, or adds to a class's subclasses.
func (m *migrant) runsWhenLoaded() bool {
	if m.Kind() == facts.Class {
		return len(m.Decl().Bases) > 0 && m.Unit.Language.Editing.Relocating.Registrar != nil
	}
	return m.Kind().IsData() && m.Unit.Site(m.Decl().Value).Op() == facts.OpCall
}

// checkSetUp doubts the importers that would get a symbol without what its old file does to it.
func (r *relocation) checkSetUp(after *index.Snapshot, m *migrant) error {
	if !m.isSetUp {
		return nil
	}
	for _, path := range slices.Sorted(maps.Keys(r.involved)) {
		u, imports, err := importsOf(after, path)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(imports, func(i resolve.Import) bool { return slices.Contains(i.Files, m.to) })
		if i < 0 {
			continue
		}
		if loads, err := leadsTo(after, u.Path, m.Unit.Path, map[string]bool{}); err != nil {
			return err
		} else if !loads {
			r.doubts = append(r.doubts, doubt{path: path, at: int(imports[i].Statement.Start), why: "would no longer load " + m.Unit.Path + ", which sets " + m.Name() + " up"})
		}
	}
	return nil
}

// setsUp reports whether loading the symbol's file reaches into it, passes it to a function or decorates with it.
func setsUp(f lang.ParsedFile, s lang.Symbol, lines facts.Span) bool {
	if s.Kind().IsData() && !bytes.ContainsAny(f.Source[s.Decl().At:lines.End], "([{") {
		return false // a plain value cannot be changed
	}
	return slices.ContainsFunc(f.Unit.UsesOf(s.Name()), func(id facts.ExprID) bool {
		use := &f.Unit.Exprs[id]
		end := use.At + uint32(len(s.Name()))
		name := f.Root.Covering(use.At, end)
		isTouched := name.Field() == "object" || bytes.HasPrefix(f.Source[end:], []byte("[")) ||
			strings.HasPrefix(name.Parent().Kind(), "argument") || name.Parent().Kind() == "decorator"
		if around := f.Unit.Around(use.At); !isTouched || use.Op != facts.OpName || lines.Holds(use.At) ||
			around != facts.NoSymbol && f.Unit.Symbols[around].Kind.IsData() && f.Unit.Symbols[around].NameSpan.Start < use.At {
			return false
		}
		for n := name; n.Exists(); n = n.Parent() {
			if runsLater().MatchString(n.Kind()) {
				return false
			}
		}
		return true
	})
}

// runsLater matches the kinds of node whose code does not run, or sets nothing up, when their file is loaded.
var runsLater = lazy.Regexp(`function|lambda|class|type|interface`)
