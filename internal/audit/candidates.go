package audit

import (
	"bytes"
	"path"
	"slices"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
)

func (l *liveness) addCandidates(p *pass) {
	d, content := p.dialect, p.document.Text
	if p.file.Status != index.Parsed || d.Matches("reflection", d.Without("plain_reflection", content)) || d.Matches("declarations_file", []byte(p.file.Path)) || p.isForPages() {
		return
	}
	closed := d.Has("programs_export_nothing") && d.Matches("program", content) && !p.isPublished() && !p.isPlugin() || d.Matches("private_file", []byte(p.file.Path))
	var found, named []*candidate
	for i := range p.unit.Symbols {
		s := &p.unit.Symbols[i]
		c := &candidate{file: p.file, symbol: i, span: s.Range, name: s.NameSpan, member: s.Parent != facts.NoSymbol || s.Qualifier != ""}
		if p.mayBeDead(i, closed) && !p.isMacroInput(s) {
			found, named = append(found, c), append(named, c)
		} else if owner := p.extendedBy(s, named); owner != nil {
			found, owner.parts = append(found, c), append(owner.parts, c)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byFile[p.file] = found
	for _, c := range named {
		name := string(bytes.TrimPrefix(p.textOf(c.name), []byte("#")))
		l.byName[name] = append(l.byName[name], c)
	}
}

// extendedBy returns the type among candidates to which a symbol that stands outside it adds methods. The symbol lives as long as the type does.
func (s *source) extendedBy(symbol *facts.Symbol, candidates []*candidate) *candidate {
	name := symbol.Qualifier
	if symbol.Kind == facts.Impl {
		name = s.unit.Site(s.unit.Decls[symbol.Decl].Owner).Name()
	}
	if name == "" || symbol.Parent != facts.NoSymbol || s.isMarked(symbol) || s.isMacroInput(symbol) || symbol.Kind == facts.Impl && s.dialect.Matches("marked", s.dialect.Without("inert", s.textOf(symbol.Body))) {
		return nil
	}
	for _, c := range candidates {
		if owner := &s.unit.Symbols[c.symbol]; owner.Name == name && !c.member && owner.Kind.IsType() && owner.Kind != facts.Alias {
			return c
		}
	}
	return nil
}

// isMarked reports whether a symbol has a decorator, an attribute or a directive that may put it to use.
func (s *source) isMarked(symbol *facts.Symbol) bool {
	return s.dialect.Matches("marked", s.dialect.Without("inert", s.header(symbol)))
}

// isMacroInput reports whether a symbol is declared in the arguments of a macro, which may export or register it.
func (s *source) isMacroInput(symbol *facts.Symbol) bool {
	if !s.dialect.Has("item_macros") || s.view().Tree == nil {
		return false
	}
	v := s.view()
	return v.Around(v.Tree.Root().Covering(symbol.NameSpan.Start, symbol.NameSpan.End), code.Invocation).Exists()
}

// isForPages reports whether the source is a script whose names are global, so that a page or a host may call them.
// One that starts its own work, outside a site's folders, is taken to be a program.
func (s *source) isForPages() bool {
	if !s.dialect.Has("module") || s.dialect.Matches("module", s.document.Text) {
		return false
	}
	if assetFolder().MatchString(s.file.Path) || s.dialect.Matches("page_script", s.document.Text) {
		return true
	}
	v := s.view()
	return !slices.ContainsFunc(v.Calls, func(c *code.Call) bool {
		return !v.Around(c.Node, code.Function).Exists() && code.Own(v.Meaning(c.At)).Kind() == facts.Function
	})
}

// isPlugin reports whether the source is of a program that has no main function, and so is loaded by another.
func (s *source) isPlugin() bool {
	return slices.ContainsFunc(s.dialect.Words["main_function"], func(name string) bool {
		return !slices.ContainsFunc(s.run.snapshot.Declaring(name), func(f *index.File) bool { return path.Dir(f.Path) == path.Dir(s.file.Path) })
	})
}

var plainName = lazy.Regexp(`^#?\w+$`)

// mayBeDead reports whether symbol i could be deleted, were it not named anywhere.
// In a closed file, nothing outside the workspace can use even what is exported.
func (s *source) mayBeDead(i int, closed bool) bool {
	symbols := s.unit.Symbols
	listed := &symbols[i]
	own := lang.Symbol{Unit: s.unit, ID: listed.Decl}
	shared := i > 0 && symbols[i-1].Range == listed.Range || i+1 < len(symbols) && symbols[i+1].Range == listed.Range
	switch body := s.textOf(listed.Body); {
	case listed.Kind != facts.Function && listed.Kind != facts.Method && listed.Kind != facts.Constant && listed.Kind != facts.Variable && !listed.Kind.IsType(),
		own.Has(facts.Local | facts.Test | facts.Abstract | facts.Implied), shared, !plainName().MatchString(listed.Name), string(s.textOf(listed.NameSpan)) != listed.Name,
		own.Has(facts.Exported) && (!closed || own.IsMember()) && !s.dialect.Matches("restricted", []byte(listed.Signature)),
		s.dialect.Matches("entry_name", []byte(listed.Name)), s.isMarked(listed), s.isTestCode(listed.NameSpan.Start),
		s.dialect.Has("commands") && (listed.Kind != facts.Function || !closed),
		s.dialect.Matches("named_expression", s.document.Text[max(listed.NameSpan.Start, 200)-200:listed.NameSpan.Start]):
		return false
	case listed.Kind.IsData() && (len(body) == 0 || bytes.ContainsAny(body, "(=") || s.dialect.Matches("positional", body) || own.IsMember()):
		return false // it may do something, or give its neighbours their values
	case own.IsMember():
		return (own.Has(facts.Private) || s.dialect.Has("private_by_name")) && !s.mayOverride(own) && own.Parent().Kind() != facts.Interface && own.Parent().Kind() != facts.Trait
	case listed.Parent != facts.NoSymbol:
		parent := &symbols[listed.Parent]
		return parent.Kind.IsContainer() && !s.dialect.Matches("marked", s.header(parent))
	}
	return true
}
