package rust

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

var importing = &lang.Importing{
	PassesOn: true, Keeps: keepsImport, Mentions: mentionsImport, Lacks: lacksImport, Borrowed: borrowedImport, Offers: offeredImports,
	Spell: importStatement, Home: enclosingModule,
	Header: isInner,
}

// standardItems are modules and types of the standard library, none of them a trait.
var standardItems = map[string]string{
	"std":               "cmp env fmt fs io iter mem process ptr thread",
	"std::borrow":       "Cow",
	"std::cell":         "Cell OnceCell RefCell UnsafeCell",
	"std::cmp":          "Ordering Reverse",
	"std::collections":  "BTreeMap BTreeSet BinaryHeap HashMap HashSet LinkedList VecDeque",
	"std::ffi":          "CStr CString OsStr OsString",
	"std::fmt":          "Formatter",
	"std::fs":           "File OpenOptions",
	"std::io":           "BufReader BufWriter Cursor ErrorKind",
	"std::marker":       "PhantomData",
	"std::net":          "IpAddr SocketAddr TcpListener TcpStream",
	"std::ops":          "Range RangeInclusive",
	"std::path":         "Path PathBuf",
	"std::pin":          "Pin",
	"std::process":      "Command ExitCode Stdio",
	"std::rc":           "Rc",
	"std::sync":         "Arc Condvar LazyLock Mutex OnceLock RwLock",
	"std::sync::atomic": "AtomicBool AtomicU32 AtomicU64 AtomicUsize Ordering",
	"std::time":         "Duration Instant SystemTime",
}

var standardTraits = map[string]string{
	"std::fmt":  "Debug Display",
	"std::hash": "Hash Hasher",
	"std::ops":  "Deref DerefMut Index IndexMut",
	"std::str":  "FromStr",
}

func keepsImport(f lang.ParsedFile, site facts.ImportSite) bool {
	d, statement := lang.Symbol{Unit: f.Unit, ID: site.Decl}, f.Node(site.Statement)
	above := statement.Previous()
	for above.IsExtra() && !isDoc(above.Bytes()) {
		above = above.Previous()
	}
	if statement.Kind() != "use_declaration" || statement.Has("visibility_modifier") || above.Kind() == "attribute_item" || above.IsExtra() && !isInner(above) {
		return true
	}
	for _, other := range f.Resolver.Mentioning(d.Name()) { // a macro's body is resolved where it is called
		for id := range other.Exprs {
			if use := other.Site(facts.ExprID(id)); use.Op() == facts.OpName && use.Name() == d.Name() && slices.Contains(f.Unit.Names[1:], templateAround(use).Name()) {
				return true
			}
		}
	}
	if namesFixture(f, d.Name()) {
		return true
	}
	m := f.Resolver.Mean(d)
	if len(m.Symbols) > 0 {
		return slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return s.Kind() == facts.Trait })
	}
	cut := strings.LastIndex(site.Specifier, "::")
	module, item := site.Specifier[:max(cut, 0)], site.Specifier[cut+1:]
	item = strings.TrimPrefix(item, ":")
	return isCapitalized([]byte(item)) && !lang.Among(item, standardItems[module])
}

// namesFixture reports whether a function with an attribute has a parameter of that name.
// The attribute may be a macro that calls the import to fill it, as rstest does.
func namesFixture(f lang.ParsedFile, name string) (found bool) {
	f.Root.Walk(func(n syntax.Node) bool {
		if n.Kind() == "parameter" && strings.TrimPrefix(n.Child("pattern").Text(), "_") == name {
			found = found || n.Parent().Parent().PreviousCode().Kind() == "attribute_item"
		}
		return !found
	})
	return found
}

// isInner reports whether n is an attribute or doc comment of the module around it.
func isInner(n syntax.Node) bool {
	return n.Kind() == "inner_attribute_item" || bytes.HasPrefix(n.Bytes(), []byte("//!")) || bytes.HasPrefix(n.Bytes(), []byte("/*!"))
}

// mentionsImport counts links in doc comments, attributes, and tokens of macros.
func mentionsImport(n syntax.Node) bool {
	for ; n.Exists(); n = n.Parent() {
		switch n.Kind() {
		case "line_comment", "block_comment":
			return bytes.Contains(n.Bytes(), []byte("["))
		case "attribute", "token_tree":
			return true
		case "string_literal", "raw_string_literal":
			return n.Parent().Parent().Kind() == "attribute"
		}
	}
	return true
}

func lacksImport(_ lang.ParsedFile, use lang.Site, m lang.Meaning) bool {
	space := use.Expr().Space
	return m.IsUnknown() && space != anywhere && space != mayCapture && space != facts.Macros && !templateAround(use).Exists()
}

func enclosingModule(n syntax.Node) syntax.Node {
	for n.Parent().Exists() && (n.Kind() != "declaration_list" || n.Parent().Kind() != "mod_item") {
		n = n.Parent()
	}
	return n
}

// borrowedImport repeats the paths that mean the same in both files.
func borrowedImport(f lang.ParsedFile, other *lang.Unit, site facts.ImportSite, want lang.Want) (lang.Supply, bool) {
	r := rulesOver(f.Resolver)
	cut := strings.LastIndex(site.Specifier, "::")
	if cut < 0 || r.packageOf(other.Path) != r.packageOf(f.Unit.Path) {
		return lang.Supply{}, false
	}
	top, _, _ := strings.Cut(site.Specifier, "::")
	inSameCrate := r.crateOf(module{other, facts.FileScope}) == r.crateOf(module{f.Unit, facts.FileScope})
	isAbsolute := top == "crate" && inSameCrate || !r.externalCrate(f.Unit, top).IsAbsent()
	return lang.Supply{Module: site.Specifier[:cut], Member: site.Specifier[cut+2:], Name: want.Name}, isAbsolute
}

func offeredImports(f lang.ParsedFile, want lang.Want) (supplies []lang.Supply) {
	r, here := rulesOver(f.Resolver), moduleAt(want.Uses[0])
	for _, s := range r.Declaring(want.Name) {
		isItem := !s.IsMember() && !s.Has(facts.Local|templated) && s.Kind() != facts.Macro && s.Decl().Space.Meets(want.Uses[0].Expr().Space)
		if !isItem || !r.sees(here, s) || r.crateOf(moduleOf(s)) != r.crateOf(here) {
			continue
		}
		var names []string
		isReachable := true
		for outer := r.declarationOf(moduleOf(s)); outer.Exists() && len(names) < maxModuleDepth; outer = r.declarationOf(moduleOf(outer)) {
			names, isReachable = append(names, outer.Name()), isReachable && r.sees(here, outer)
		}
		names = append(names, "crate")
		if slices.Reverse(names); isReachable {
			supplies = append(supplies, lang.Supply{Module: strings.Join(names, "::"), Member: want.Name, Name: want.Name, Symbol: s})
		}
	}
	for _, module := range append(lang.Listing(standardItems, want.Name), lang.Listing(standardTraits, want.Name)...) {
		supplies = append(supplies, lang.Supply{Module: module, Member: want.Name, Name: want.Name})
	}
	return supplies
}

func importStatement(_ lang.ParsedFile, s lang.Supply) string {
	if s.Member != s.Name {
		return "use " + s.Module + "::" + s.Member + " as " + s.Name + ";"
	}
	return "use " + s.Module + "::" + s.Member + ";"
}
