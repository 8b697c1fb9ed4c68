package python

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/text"
)

// relocation respells imports for modules that move. A module keeps the name that
// the importer's code knows it by, through "as", unless that name is its dotted path.
type relocation struct {
	lang.Relocation
	stems map[string]string
}

// quotedPath finds strings that start with a dotted name, as those for mock.patch do.
var quotedPath = lazy.Regexp(`["'](\w+(?:\.\w+)+)["':]`)

func followMoves(m lang.Relocation) func(*lang.Unit, []byte) []text.Splice {
	r := &relocation{m, map[string]string{}}
	oldNames := map[string]bool{}
	for _, file := range m.Before.Paths() {
		if _, isSource := stemOf(file); isSource && m.To(file) != file {
			name, _ := below(importRoot(m.Before, moduleStem(file)), moduleStem(file))
			oldNames[dotted(name)] = true
		}
	}
	return func(u *lang.Unit, source []byte) (splices []text.Splice) {
		for _, match := range quotedPath().FindAllSubmatchIndex(source, -1) {
			for name := string(source[match[2]:match[3]]); name != ""; name = name[:max(0, strings.LastIndexByte(name, '.'))] {
				if oldNames[name] {
					m.Flag(u, match[2])
					break
				}
			}
		}
		for sites := u.Imports; len(sites) > 0; {
			n := 1
			for n < len(sites) && sites[n].Statement == sites[0].Statement {
				n++
			}
			if bytes.HasPrefix(source[sites[0].Statement.Start:], []byte("from")) {
				splices = append(splices, r.fromImport(u, source, sites[:n])...)
			} else {
				for _, site := range sites[:n] {
					splices = append(splices, r.plainImport(u, source, site)...)
				}
			}
			sites = sites[n:]
		}
		splices = append(splices, r.dottedUses(u)...)
		return splices
	}
}

// moduleStem returns what a Python file is to an import.
func moduleStem(file string) string {
	stem, _ := stemOf(file)
	if path.Base(stem) == "__init__" {
		return path.Dir(stem)
	}
	return stem
}

// stemAt returns where the module that an expression means is, if in the workspace.
func (r *relocation) stemAt(site lang.Site) (string, bool) {
	m := r.Before.Eval(site)
	if t := m.Type; t.Is(lang.Module) && !inPrelude(t) {
		return t.Name, true
	}
	return "", false
}

// moved returns where a module is afterwards. A folder without an __init__ moves if all in it does.
func (r *relocation) moved(stem string) string {
	if to, ok := r.stems[stem]; ok {
		return to
	}
	r.stems[stem] = stem
	for _, file := range []string{path.Join(stem, "__init__.py"), stem + ".py", path.Join(stem, "__init__.pyi"), stem + ".pyi"} {
		if r.Before.Has(file) {
			r.stems[stem] = moduleStem(r.To(file))
			return r.stems[stem]
		}
	}
	folder := ""
	for _, file := range r.Before.Paths() {
		if rest, inside := strings.CutPrefix(file, stem+"/"); inside && strings.HasSuffix(file, ".py") {
			to, ok := strings.CutSuffix(r.To(file), "/"+rest)
			if !ok || folder != "" && to != folder {
				return stem
			}
			folder = to
		}
	}
	if folder != "" {
		r.stems[stem] = folder
	}
	return r.stems[stem]
}

func isPackage(w lang.Workspace, folder string) bool {
	return w.Has(path.Join(folder, "__init__.py")) || w.Has(path.Join(folder, "__init__.pyi"))
}

func below(folder, stem string) (string, bool) {
	if stem == folder {
		return "", true
	}
	return strings.CutPrefix(stem, strings.TrimPrefix(folder+"/", "./"))
}

func dotted(stem string) string { return strings.ReplaceAll(stem, "/", ".") }

// importRoot returns the folder from which a module is named, where nothing else says.
func importRoot(w lang.Workspace, stem string) string {
	root := path.Dir(stem)
	for root != "." && isPackage(w, root) {
		root = path.Dir(root)
	}
	return root
}

// absoluteName names the module now at stem as specifier named the one at old.
func (r *relocation) absoluteName(stem, specifier, old string) string {
	root, ok := strings.CutSuffix("/"+old, "/"+strings.ReplaceAll(specifier, ".", "/"))
	if root = path.Join(".", root); ok {
		if rest, inside := below(root, stem); inside && (!strings.HasPrefix(rest, "src/") || strings.HasPrefix(specifier, "src.")) {
			return dotted(rest)
		}
	}
	rest, _ := below(importRoot(r.After, stem), stem)
	return dotted(rest)
}

// nameFor returns how u, once moved, names the module at stem in the style of specifier.
// It is "" for the folder that absolute names start from.
func (r *relocation) nameFor(u *lang.Unit, stem, specifier, old string) string {
	if !strings.HasPrefix(specifier, ".") {
		return r.absoluteName(stem, specifier, old)
	}
	from := path.Dir(r.To(u.Path))
	for folder, dots := from, "."; ; folder, dots = path.Dir(folder), dots+"." {
		if !isPackage(r.After, folder) && (isPackage(r.Before, path.Dir(u.Path)) || folder == ".") {
			if stem == folder {
				return ""
			}
			return r.absoluteName(stem, specifier, old)
		}
		if rest, inside := below(folder, stem); inside || folder == "." {
			return dots + dotted(rest)
		}
	}
}

var fromClause = lazy.Regexp(`^from[\s\\]*((?:[^\n]|\\\n)*?)[\s\\]*\bimport\b`)

// fromImport respells "from M import …", and splits off submodules that go elsewhere.
func (r *relocation) fromImport(u *lang.Unit, source []byte, sites []facts.ImportSite) (splices []text.Splice) {
	statement, specifier := sites[0].Statement, sites[0].Specifier
	module := u.Site(u.Decls[sites[0].Decl].Value)
	if module.Op() == facts.OpMember {
		module = module.X()
	}
	old, ok := r.stemAt(module)
	clause := fromClause().FindSubmatchIndex(source[statement.Start:statement.End])
	if !ok || clause == nil {
		return nil
	}
	homes, items := make([]string, len(sites)), make([]string, len(sites))
	changes := r.moved(old) != old || strings.HasPrefix(specifier, ".") && path.Dir(r.To(u.Path)) != path.Dir(u.Path)
	for i, site := range sites {
		d := &u.Decls[site.Decl]
		homes[i], items[i] = r.moved(old), string(source[site.Item.Start:site.Item.End])
		value := u.Site(d.Value)
		if sub, ok := r.stemAt(value); ok && value.Op() == facts.OpMember && sub == path.Join(old, value.Name()) {
			to := r.moved(sub)
			homes[i], changes = path.Dir(to), changes || to != sub
			if path.Base(to) != value.Name() {
				items[i] = strings.TrimSuffix(path.Base(to)+" as "+d.Name, " as "+path.Base(to))
			}
		}
	}
	if !changes {
		return nil
	}
	name := r.nameFor(u, homes[0], specifier, old)
	if name != "" && !slices.ContainsFunc(homes, func(home string) bool { return home != homes[0] }) {
		splices = append(splices, text.Splice{Start: int(statement.Start) + clause[2], End: int(statement.Start) + clause[3], Text: name})
		for i, site := range sites {
			splices = append(splices, text.Splice{Start: int(site.Item.Start), End: int(site.Item.End), Text: items[i]})
		}
		return slices.DeleteFunc(splices, func(s text.Splice) bool { return string(source[s.Start:s.End]) == s.Text })
	}
	return []text.Splice{splitImport(source, statement, homes, items, func(home string) string { return r.nameFor(u, home, specifier, old) })}
}

var remark = lazy.Regexp(`#[^\r\n]*`)

// splitImport writes a statement anew, as one for each home. Comments inside it go above.
func splitImport(source []byte, statement facts.Span, homes, items []string, nameOf func(string) string) text.Splice {
	var statements []string
	for i, home := range homes {
		if slices.Index(homes, home) < i {
			continue
		}
		var taken []string
		for j := range homes {
			if homes[j] == home {
				taken = append(taken, items[j])
			}
		}
		statements = append(statements, strings.TrimPrefix("from "+nameOf(home)+" import ", "from  ")+strings.Join(taken, ", "))
	}
	lead, separator := string(source[bytes.LastIndexByte(source[:statement.Start], '\n')+1:statement.Start]), "; "
	if strings.TrimSpace(lead) == "" {
		separator = "\n" + lead
		statements = append(remark().FindAllString(string(source[statement.Start:statement.End]), -1), statements...)
	}
	return text.Splice{Start: int(statement.Start), End: int(statement.End), Text: strings.Join(statements, separator)}
}

// importedStem returns the module that "import a.b" or "import a.b as c" loads.
func (r *relocation) importedStem(u *lang.Unit, site facts.ImportSite) (stem string, bindsTop, ok bool) {
	value := u.Site(u.Decls[site.Decl].Value)
	if bindsTop = value.Op() == facts.OpOperator; bindsTop {
		value = value.X()
	}
	stem, ok = r.stemAt(value)
	return stem, bindsTop, ok && value.Op() == facts.OpModule
}

func (r *relocation) plainImport(u *lang.Unit, source []byte, site facts.ImportSite) []text.Splice {
	old, bindsTop, ok := r.importedStem(u, site)
	if !ok || r.moved(old) == old {
		return nil
	}
	name, local := r.absoluteName(r.moved(old), site.Specifier, old), u.Decls[site.Decl].Name
	switch top, _, _ := strings.Cut(name, "."); {
	case !bindsTop && name != local:
		name += " as " + local
	case bindsTop && top != local && r.keepsTop(u, local):
		name = local + ", " + name
	}
	if name == string(source[site.Item.Start:site.Item.End]) {
		return nil
	}
	return []text.Splice{{Start: int(site.Item.Start), End: int(site.Item.End), Text: name}}
}

// chain is a dotted name in code, as far as it leads through modules.
type chain struct {
	facts.Span
	top, written, stem string
}

// chains returns the dotted names that start with what an "import a.b" binds.
func (r *relocation) chains(u *lang.Unit) map[uint32]chain {
	tops := map[string]bool{}
	for _, site := range u.Imports {
		if _, bindsTop, ok := r.importedStem(u, site); ok && bindsTop {
			tops[u.Decls[site.Decl].Name] = true
		}
	}
	byExpr, longest := map[facts.ExprID]chain{}, map[uint32]chain{}
	for id := 1; id < len(u.Exprs) && len(tops) > 0; id++ {
		site := u.Site(facts.ExprID(id))
		x := site.Expr()
		c, continues := byExpr[x.X]
		switch {
		case !x.IsUse():
			continue
		case x.Op == facts.OpName && tops[site.Name()]:
			c = chain{Span: facts.Span{Start: x.At}, top: site.Name(), written: site.Name()}
		case x.Op == facts.OpMember && continues:
			c.written += "." + site.Name()
		default:
			continue
		}
		if stem, ok := r.stemAt(site); ok && strings.HasSuffix("."+dotted(stem), "."+c.written) {
			c.stem, c.End = stem, x.At+uint32(len(site.Name()))
			byExpr[site.ID], longest[c.Start] = c, c
		}
	}
	return longest
}

// keepsTop reports whether code uses something of a top package that stays where it is.
func (r *relocation) keepsTop(u *lang.Unit, top string) bool {
	for _, c := range r.chains(u) {
		if c.top == top && r.moved(c.stem) == c.stem {
			return true
		}
	}
	return false
}

func (r *relocation) dottedUses(u *lang.Unit) (splices []text.Splice) {
	for _, c := range r.chains(u) {
		if to := r.moved(c.stem); to != c.stem {
			splices = append(splices, text.Splice{Start: int(c.Start), End: int(c.End), Text: r.absoluteName(to, c.written, c.stem)})
		}
	}
	return splices
}
