package python

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

var importing = &lang.Importing{
	PassesOn: true, Keeps: keepsImport, Mentions: mentionsImport,
	Lacks: func(_ lang.ParsedFile, use lang.Site, m lang.Meaning) bool {
		return m.IsUnknown() && use.Expr().Space != requested && !isDunder(use.Name())
	},
	Borrowed: borrowedImport, Offers: offeredImports, Spell: importStatement, Join: joinImports,
	Header: func(n syntax.Node) bool {
		isDocstring := n.Kind() == "string" || n.Kind() == "expression_statement" && n.Part(0).Kind() == "string"
		return isDocstring || bytes.HasPrefix(n.Bytes(), []byte("#!")) || n.IsExtra() && bytes.Contains(n.Bytes(), []byte("coding"))
	},
}

var standardNames = map[string]string{
	"abc":         "ABC abstractmethod",
	"collections": "ChainMap Counter OrderedDict defaultdict deque namedtuple",
	"contextlib":  "ExitStack asynccontextmanager contextmanager suppress",
	"copy":        "deepcopy",
	"dataclasses": "asdict dataclass field",
	"datetime":    "timedelta timezone",
	"decimal":     "Decimal",
	"enum":        "Enum IntEnum StrEnum",
	"fractions":   "Fraction",
	"functools":   "cached_property lru_cache partial reduce wraps",
	"io":          "BytesIO StringIO",
	"pathlib":     "Path PurePath",
	"typing": `Any Awaitable Callable ClassVar Dict Final Generator Generic Iterable Iterator List Literal Mapping NamedTuple Optional
		Protocol Sequence Set TYPE_CHECKING Tuple Type TypeVar TypedDict Union cast overload`,
}

func isStandardModule(dotted string) bool {
	top, _, _ := strings.Cut(dotted, ".")
	return plainModules[top] || otherStandardModules[top] || top == "typing"
}

func keepsImport(f lang.ParsedFile, site facts.ImportSite) bool {
	d, statement := lang.Symbol{Unit: f.Unit, ID: site.Decl}, f.Node(site.Statement)
	line, _, _ := bytes.Cut(f.Source[site.Statement.End:], []byte("\n"))
	remarks, item := f.Text(site.Statement)+string(line), strings.Fields(f.Text(site.Item))
	isBare := statement.Kind() == "import_statement" && len(item) == 1
	switch {
	case isFacade(path.Base(f.Unit.Path)), len(item) == 3 && item[0] == item[2]:
		return true // re-exports
	case strings.Contains(remarks, "noqa"), strings.Contains(remarks, "unused-import"), d.IsMember():
		return true
	case !standsFreely(statement), slices.ContainsFunc(f.Unit.Declared(facts.FileScope, "__all__", 0), func(all lang.Symbol) bool { return all.Has(computed) }):
		return true
	}
	module := f.Unit.Site(d.Decl().Value)
	m := f.Resolver.Mean(d)
	if len(m.Symbols) > 0 && m.Symbols[0].Has(fixture) {
		return true
	}
	if !m.Type.Is(lang.Module) || module.Op() == facts.OpOperator {
		m = f.Resolver.Eval(module.X())
	}
	if t := m.Type; t.Is(lang.Module) && !inPrelude(t) {
		return t.Symbol.Unit != nil && hasEffect(t.Symbol.Unit) && (m.Via.Exists() || !f.Unit.LoadsOtherwise(site))
	}
	return isBare && !isStandardModule(site.Specifier) || lang.Among(site.Specifier, "antigravity readline rlcompleter site this")
}

// isFacade reports whether a file of that name imports for the sake of others, which may be outside the workspace.
func isFacade(file string) bool {
	return strings.HasPrefix(file, "__init__.") || file == "conftest.py" || strings.HasSuffix(file, "compat.py")
}

// standsFreely reports whether an import neither probes for a module nor is all of its block.
func standsFreely(statement syntax.Node) bool {
	block := statement.Parent()
	if block.Kind() != "block" {
		return true
	}
	for part := range block.Parts() {
		if !strings.Contains(part.Kind(), "import") {
			return block.Parent().Kind() == "function_definition"
		}
	}
	return false
}

// hasEffect counts decorators that are members, as in "@app.route(…)", which register.
func hasEffect(u *lang.Unit) bool {
	for _, symbol := range u.Symbols {
		for _, mark := range u.Sites(u.Decls[symbol.Decl].Marks) {
			if mark.Op() == facts.OpCall {
				mark = mark.X()
			}
			if symbol.Parent == facts.NoSymbol && mark.Op() == facts.OpMember && !isStandardModule(mark.X().Name()) {
				return true
			}
		}
	}
	return u.RunsCode()
}

// mentionsImport counts type comments, doctests, and strings that may be annotations.
func mentionsImport(n syntax.Node) bool {
	if n.IsExtra() {
		return bytes.Contains(n.Bytes(), []byte("type:"))
	}
	isProse := n.Parent().Parent().Kind() == "expression_statement" || bytes.Count(n.Bytes(), []byte(" ")) > bytes.Count(n.Bytes(), []byte(","))+2*bytes.Count(n.Bytes(), []byte("|"))
	return n.Kind() != "string_content" || !isProse || bytes.Contains(n.Bytes(), []byte(">>>"))
}

func borrowedImport(f lang.ParsedFile, other *lang.Unit, site facts.ImportSite, want lang.Want) (lang.Supply, bool) {
	value := other.Site(other.Decls[site.Decl].Value)
	s := lang.Supply{Module: site.Specifier, Name: want.Name}
	switch {
	case value.Op() == facts.OpOperator: // "import a.b" serves code that names a.b
		return s, site.Specifier != "os.path" && slices.Contains(want.Members, strings.TrimPrefix(site.Specifier, want.Name+"."))
	case value.Op() == facts.OpMember:
		s.Member = value.Name()
	}
	return s, !strings.HasPrefix(s.Module, ".") || path.Dir(other.Path) == path.Dir(f.Unit.Path)
}

func offeredImports(f lang.ParsedFile, want lang.Want) (supplies []lang.Supply) {
	for _, s := range f.Resolver.Declaring(want.Name) {
		if s.Decl().Scope == facts.FileScope && !s.IsMember() && (!isTestFile(s.Unit.Path) || isTestFile(f.Unit.Path)) && !s.Has(fixture) {
			stem := moduleStem(s.Unit.Path)
			name, _ := below(importRoot(f.Resolver, stem), stem)
			if path.Dir(stem) != path.Dir(f.Unit.Path) && !isPackage(f.Resolver, path.Dir(stem)) && !isPackage(f.Resolver, stem) {
				name = strings.TrimPrefix(stem, "src/") // in a namespace package
			}
			module := dotted(name)
			if path.Dir(stem) == path.Dir(f.Unit.Path) && importsRelatively(f, module) {
				module = "." + path.Base(stem)
			}
			if name != "" && !strings.ContainsAny(name, "-. ") {
				supplies = append(supplies, lang.Supply{Module: module, Member: want.Name, Name: want.Name, Symbol: s})
			}
		}
	}
	isClass := want.Name == "datetime" && !slices.ContainsFunc(want.Members, func(member string) bool { return lang.Among(member, "UTC date datetime time timedelta timezone") })
	switch {
	case isClass:
		supplies = append(supplies, lang.Supply{Module: want.Name, Member: want.Name, Name: want.Name})
	case isStandardModule(want.Name) && len(want.Members) > 0:
		supplies = append(supplies, lang.Supply{Module: want.Name, Name: want.Name})
	}
	for _, module := range lang.Listing(standardNames, want.Name) {
		supplies = append(supplies, lang.Supply{Module: module, Member: want.Name, Name: want.Name})
	}
	return supplies
}

// importsRelatively reports whether a file names its own package's modules only by dots.
func importsRelatively(f lang.ParsedFile, module string) bool {
	top, _, _ := strings.Cut(module, ".")
	startsWith := func(prefix string) bool {
		return slices.ContainsFunc(f.Unit.Imports, func(site facts.ImportSite) bool { return strings.HasPrefix(site.Specifier+".", prefix) })
	}
	return startsWith(".") && !startsWith(top+".")
}

func importItem(s lang.Supply) string {
	item := s.Member
	if item == "" {
		item = s.Module
	}
	if top, _, _ := strings.Cut(item, "."); top != s.Name {
		item += " as " + s.Name
	}
	return item
}

func importStatement(_ lang.ParsedFile, s lang.Supply) string {
	if s.Member == "" {
		return "import " + importItem(s)
	}
	return "from " + s.Module + " import " + importItem(s)
}

// joinImports gives each module one "from" statement.
func joinImports(f lang.ParsedFile, kept []facts.ImportSite, supplies []lang.Supply) (splices []text.Splice, statements []string) {
	for _, s := range supplies {
		from := "from " + s.Module + " import "
		existing := slices.IndexFunc(kept, func(site facts.ImportSite) bool {
			return strings.HasPrefix(f.Text(site.Statement), from) && f.Text(site.Item) != "*"
		})
		fresh := slices.IndexFunc(statements, func(statement string) bool { return strings.HasPrefix(statement, from) })
		switch {
		case s.Member != "" && existing >= 0:
			splices = append(splices, f.BesideItem(kept[existing], importItem(s)))
		case s.Member != "" && fresh >= 0:
			statements[fresh] += ", " + importItem(s)
		default:
			statements = append(statements, importStatement(f, s))
		}
	}
	return splices, statements
}
