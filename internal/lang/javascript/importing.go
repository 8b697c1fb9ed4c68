package javascript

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
	HasGlobals: true, Keeps: keepsImport, Lacks: lacksImport, Borrowed: borrowedImport, Offers: offeredImports, Spell: importStatement, Join: joinImports,
	Mentions: func(n syntax.Node) bool {
		return bytes.HasPrefix(n.Bytes(), []byte("/*")) || strings.HasSuffix(n.Kind(), "identifier")
	},
	Header: func(n syntax.Node) bool {
		isDirective := n.Kind() == "expression_statement" && n.Part(0).Kind() == "string"
		return isDirective || n.Kind() == "hash_bang_line" || bytes.HasPrefix(n.Bytes(), []byte("///")) || bytes.HasPrefix(n.Bytes(), []byte("// @"))
	},
}

// hostGlobals are names that browsers, Node.js and test runners supply, and projects often reuse.
const hostGlobals = `AbortController AbortSignal Array Attr Audio Blob Boolean Buffer Cache Comment CustomEvent DOMException Date Document Element Error
	Event EventTarget Exclude Extract File FormData Function Headers History Image Iterator JSON Location Map Math Node NodeJS Notification Number Object
	Omit Option Parameters Partial Pick Plugin Promise Proxy Range Readonly Record Reflect RegExp Request Required Response ReturnType Screen Selection
	Set Storage String Symbol Text Touch URL URLSearchParams WebSocket Window Worker __dirname __filename after afterAll afterEach alert atob
	before beforeAll beforeEach blur btoa clearInterval clearTimeout close confirm console crypto describe document event expect fetch focus history
	isFinite isNaN it jest length location module name navigator open origin parent parseFloat parseInt performance print process prompt screen
	scroll setImmediate setInterval setTimeout status stop structuredClone test top undefined`

var standardExports = map[string]string{
	"node:child_process": "execFile execFileSync execSync spawn spawnSync",
	"node:events":        "EventEmitter",
	"node:fs":            "createReadStream createWriteStream existsSync mkdirSync readFileSync readdirSync rmSync statSync writeFileSync",
	"node:url":           "fileURLToPath pathToFileURL",
	"node:util":          "promisify",
}

func keepsImport(f lang.ParsedFile, site facts.ImportSite) bool {
	d, statement := lang.Symbol{Unit: f.Unit, ID: site.Decl}, f.Node(site.Statement)
	hasElements := bytes.Contains(f.Source, []byte("/>")) || bytes.Contains(f.Source, []byte("</"))
	if statement.Kind() != "import_statement" || d.Has(facts.Exported) || hasElements && lang.Among(d.Name(), "React h jsx Fragment createElement") {
		return true
	}
	if excusesUnused(statement.Previous()) || excusesUnused(statement.Next()) {
		return true
	}
	if isTyped(f.Unit) {
		// The compiler drops it, but it may be all that makes "declare module" or "declare global" extend rather than replace.
		return f.Root.Has("ambient_declaration") && !f.Root.Has("export_statement")
	}
	file, _ := newProjects(f.Resolver).resolve(f.Unit.Path, site.Specifier)
	if file == "" {
		return false
	}
	loaded := f.Resolver.Unit(file)
	return !f.Unit.LoadsOtherwise(site) && (loaded == nil || loaded.RunsCode())
}

// excusesUnused reports whether n is a comment that tells a linter to allow an unused name.
func excusesUnused(n syntax.Node) bool {
	return n.IsExtra() && (bytes.Contains(n.Bytes(), []byte("no-unused-")) || bytes.Contains(n.Bytes(), []byte("noUnusedImports")))
}

// usesRequire reports whether a file is CommonJS, to which no import statement can be added.
func usesRequire(f lang.ParsedFile) bool {
	if f.Root.Has("import_statement") || f.Root.Has("export_statement") || isTyped(f.Unit) {
		return false
	}
	return path.Ext(f.Unit.Path) == ".cjs" || bytes.Contains(f.Source, []byte("require(")) || bytes.Contains(f.Source, []byte("module.exports"))
}

func lacksImport(_ lang.ParsedFile, use lang.Site, m lang.Meaning) bool {
	return m.Type.Is(lang.Outside) && !lang.Among(use.Name(), hostGlobals)
}

// maxModels bounds the files of a folder that are asked how they write imports.
const maxModels = 20

// modelFor returns the file whose relative imports show f how to write one: f itself,
// or else the first that has any in its folder or those above.
func modelFor(f lang.ParsedFile) *lang.Unit {
	shows := func(u *lang.Unit) bool {
		return u != nil && isTyped(u) == isTyped(f.Unit) && slices.ContainsFunc(u.Imports, func(site facts.ImportSite) bool { return isRelative(site.Specifier) })
	}
	if shows(f.Unit) || !isTyped(f.Unit) {
		return f.Unit
	}
	for dir := path.Dir(f.Unit.Path); ; dir = path.Dir(dir) {
		files := f.Resolver.Folder(dir)
		for _, file := range files[:min(len(files), maxModels)] {
			if u := f.Resolver.Unit(file); shows(u) {
				return u
			}
		}
		if dir == "." {
			return f.Unit
		}
	}
}

// specifierFor returns how f names a file: as its model's relative imports do.
func specifierFor(f lang.ParsedFile, file string) string {
	model := ""
	if !isTyped(f.Unit) && !usesRequire(f) {
		model = "a.js"
	}
	for _, site := range modelFor(f).Imports {
		if extension := path.Ext(site.Specifier); isRelative(site.Specifier) && (sources[extension] != nil || extension == ".ts") {
			model = "a" + extension
		}
	}
	old := ""
	if path.Ext(model) == ".ts" {
		old = model
	}
	return relativeTo(f.Unit.Path, spellingsOf(file, model, old)[0])
}

// typeModifier marks an import of a mere type as one, if the file or a model does so.
func typeModifier(f lang.ParsedFile, want lang.Want, model []byte) string {
	isValue := func(use lang.Site) bool { return use.Expr().Space != facts.Types }
	if isTyped(f.Unit) && (bytes.Contains(f.Source, []byte("import type ")) || bytes.Contains(model, []byte("import type "))) && !slices.ContainsFunc(want.Uses, isValue) {
		return "type "
	}
	return ""
}

func borrowedImport(f lang.ParsedFile, other *lang.Unit, site facts.ImportSite, want lang.Want) (lang.Supply, bool) {
	d := lang.Symbol{Unit: other, ID: site.Decl}
	s, value := lang.Supply{Module: site.Specifier, Name: want.Name, Modifier: typeModifier(f, want, f.Resolver.Text(other.Path))}, other.Site(d.Decl().Value)
	if value.Op() == facts.OpMember {
		s.Member = value.Name()
	}
	projects := newProjects(f.Resolver)
	file, _ := projects.resolve(other.Path, site.Specifier)
	if here, _ := projects.resolve(f.Unit.Path, site.Specifier); file != "" && (isRelative(s.Module) || here != file) {
		s.Module = specifierFor(f, file)
	}
	isPlain := value.Op() == facts.OpModule || value.X().Op() == facts.OpModule || usesRequire(f)
	return s, isPlain && !d.Has(facts.Exported) && file != f.Unit.Path && (file != "" || !isRelative(s.Module))
}

func offeredImports(f lang.ParsedFile, want lang.Want) (supplies []lang.Supply) {
	projects := newProjects(f.Resolver)
	for _, s := range f.Resolver.Declaring(want.Name) {
		isNear := projects.packageOf(s.Unit.Path) == projects.packageOf(f.Unit.Path) && (!isTestFile(s.Unit.Path) || isTestFile(f.Unit.Path))
		if s.IsMember() || s.Parent().Exists() || !isNear || !s.Decl().Space.Meets(want.Uses[0].Expr().Space) {
			continue
		}
		exports := func(name string) bool {
			return slices.ContainsFunc(s.Unit.Declared(exportScope, name, 0), func(d lang.Symbol) bool { return slices.Contains(f.Resolver.Mean(d).Symbols, s) })
		}
		supply := lang.Supply{Module: specifierFor(f, s.Unit.Path), Member: want.Name, Name: want.Name, Modifier: typeModifier(f, want, f.Resolver.Text(s.Unit.Path)), Symbol: s}
		if !s.Has(ownName) && !exports(want.Name) {
			if supply.Member = defaultExport; !exports(defaultExport) {
				continue
			}
		}
		supplies = append(supplies, supply)
	}
	if lang.Among(want.Name, "assert fs http https net os path readline util zlib") && len(want.Members) > 0 && len(supplies) == 0 && !isBorrowable(f, want.Name) {
		supplies = append(supplies, lang.Supply{Module: "node:" + want.Name, Member: defaultExport, Name: want.Name})
	}
	for _, module := range lang.Listing(standardExports, want.Name) {
		if !isBorrowable(f, want.Name) {
			supplies = append(supplies, lang.Supply{Module: module, Member: want.Name, Name: want.Name})
		}
	}
	return supplies
}

// isBorrowable reports whether another file shows how the project imports a name.
func isBorrowable(f lang.ParsedFile, name string) bool {
	return slices.ContainsFunc(f.Resolver.Mentioning(name), func(u *lang.Unit) bool {
		return slices.ContainsFunc(u.Imports, func(site facts.ImportSite) bool { return u.Decls[site.Decl].Name == name })
	})
}

func importItem(s lang.Supply, renames string) string {
	if s.Member == s.Name {
		return s.Name
	}
	return s.Member + renames + s.Name
}

func importStatement(f lang.ParsedFile, s lang.Supply) string {
	quote, end := "'", ";"
	u, source := f.Unit, f.Source
	if other := modelFor(f); len(u.Imports) == 0 && other != u {
		u, source = other, f.Resolver.Text(other.Path)
	}
	if len(u.Imports) > 0 && int(u.Imports[0].Statement.End) <= len(source) {
		model := string(source[u.Imports[0].Statement.Start:u.Imports[0].Statement.End])
		if strings.Contains(model, `"`) {
			quote = `"`
		}
		if !strings.HasSuffix(model, ";") || strings.HasSuffix(model, "\n;") { // the latter guards the next line
			end = ""
		}
	}
	module, isNamed := quote+s.Module+quote, s.Member != "" && s.Member != defaultExport
	switch {
	case usesRequire(f) && isNamed:
		return "const { " + importItem(s, ": ") + " } = require(" + module + ")" + end
	case usesRequire(f):
		return "const " + s.Name + " = require(" + module + ")" + end
	case isNamed:
		return "import " + s.Modifier + "{ " + importItem(s, " as ") + " } from " + module + end
	case s.Member == "":
		return "import " + s.Modifier + "* as " + s.Name + " from " + module + end
	}
	return "import " + s.Modifier + s.Name + " from " + module + end
}

// joinImports gives each module one list of names.
func joinImports(f lang.ParsedFile, kept []facts.ImportSite, supplies []lang.Supply) (splices []text.Splice, statements []string) {
	lists := map[[2]string]int{}
	for _, s := range supplies {
		existing := slices.IndexFunc(kept, func(site facts.ImportSite) bool {
			isList := f.Node(site.Item).Kind() == "import_specifier" || f.Node(site.Item).Parent().Kind() == "import_specifier"
			return site.Specifier == s.Module && isList && strings.HasPrefix(f.Text(site.Statement), "import type") == (s.Modifier != "")
		})
		key := [2]string{s.Module, s.Modifier}
		switch fresh, isFresh := lists[key]; {
		case s.Member == "" || s.Member == defaultExport || usesRequire(f):
			statements = append(statements, importStatement(f, s))
		case existing >= 0:
			splices = append(splices, f.BesideItem(kept[existing], importItem(s, " as ")))
		case isFresh:
			statements[fresh] = strings.Replace(statements[fresh], " }", ", "+importItem(s, " as ")+" }", 1)
		default:
			lists[key], statements = len(statements), append(statements, importStatement(f, s))
		}
	}
	return splices, statements
}

func reexport(f lang.ParsedFile, site facts.ImportSite, file string) (string, bool) {
	statement := f.Text(site.Statement)
	keywords, _, isList := strings.Cut(statement, "{")
	if is := strings.HasPrefix(statement, "export"); !is || !isList {
		return "", is
	}
	from := strings.Replace(statement[strings.IndexByte(statement, '}'):], site.Specifier, specifierFor(f, file), 1)
	return keywords + "{ " + f.Text(site.Item) + " " + from, true
}
