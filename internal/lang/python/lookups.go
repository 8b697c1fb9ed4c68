package python

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// This file finds where a name is looked up or kept as data, so that a rename can say so.

// ownGlobals is the note of a file that takes its own names from globals().
const ownGlobals = "globals()"

// noteLookup records getattr(object, name), or a subscript of globals(), if the name is computed.
func (x *extractor) noteLookup(object facts.ExprID, name syntax.Node) {
	if !name.Exists() || plainContent(name).Exists() {
		return
	}
	start, end := endsOf(lastAssigned(name))
	scripting.NoteLookup(x.Builder, object, start, end)
}

func (x *extractor) noteGlobal(table, name syntax.Node) {
	if table.Is(ownGlobals) {
		x.Mention(ownGlobals)
		x.noteLookup(0, name)
	}
}

// maxLookBack is how many statements above a lookup may have put its name together.
const maxLookBack = 8

// lastAssigned returns what the statements just above gave the variable n, or else n.
func lastAssigned(n syntax.Node) syntax.Node {
	left := maxLookBack
	for around := n; n.Kind() == "identifier" && around.Exists() && around.Kind() != "function_definition"; around = around.Parent() {
		for above := around.Previous(); above.Exists() && left > 0 && around.Parent().Kind() == "block"; above, left = above.Previous(), left-1 {
			if assignment := above.Part(0); assignment.Kind() == "assignment" && assignment.Child("left").Is(n.Text()) {
				return assignment.Child("right")
			}
		}
	}
	return n
}

var placeholder = lazy.Regexp(`%s|\{[^{}]*\}`)

// endsOf returns the text that a computed string is known to start and end with.
func endsOf(n syntax.Node) (start, end string) {
	pattern := n
	switch {
	case n.Child("operator").Is("+"):
		first := n
		for first.Child("operator").Is("+") {
			first = first.Child("left")
		}
		return plainContent(first).Text(), plainContent(n.Child("right")).Text()
	case n.Child("operator").Is("%"):
		pattern = n.Child("left")
	case n.Kind() == "call" && lastName(n.Child("function")).Is("format"):
		pattern = n.Child("function").FirstChild()
	}
	if pattern.Kind() != "string" {
		return "", ""
	}
	parts := placeholder().Split(strings.TrimSuffix(strings.TrimPrefix(pattern.Text(), pattern.FirstChild().Text()), pattern.LastChild().Text()), -1)
	return parts[0], parts[len(parts)-1]
}

// lookedUp says, as [lang.Naming.Fixed] does, where code may reach s without spelling its name.
func lookedUp(r lang.Resolver, s lang.Symbol) string {
	private := []lang.Symbol{s}
	if s.Kind() == facts.Class {
		private = slices.Concat(s.Children(facts.Field), s.Children(facts.Method))
	}
	for _, member := range private {
		if mangled := "_" + strings.TrimLeft(member.Parent().Name(), "_") + member.Name(); member.IsMember() && strings.HasPrefix(member.Name(), "__") {
			if units := scripting.Noting(r, mangled); len(units) > 0 {
				return "is part of " + mangled + " in " + units[0].Path
			}
		}
	}
	if !s.IsMember() && s.Decl().Scope != facts.FileScope {
		return ""
	}
	if why := scripting.ComposedOn(r, s); why != "" || s.IsMember() || !slices.Contains(s.Unit.Names, ownGlobals) {
		return why
	}
	return scripting.ComposedIn(s.Unit, s.Name())
}

// plainDecorators make nothing of the name of what they decorate.
const plainDecorators = `abstractmethod asynccontextmanager attrs cache cached_property classmethod contextmanager dataclass define deleter
	final fixture frozen getter lru_cache overload override property runtime_checkable s setter singledispatch staticmethod total_ordering unique wraps`

// registrar returns a decorator of s that may enter it somewhere, or "".
func registrar(s lang.Symbol) string {
	if !s.Exists() || s.Has(facts.Test) || s.Kind().IsData() {
		return ""
	}
	for _, mark := range s.Unit.Sites(s.Decl().Marks) {
		for mark.Op() == facts.OpCall {
			mark = mark.X()
		}
		if name := mark.Name(); name != "" && !lang.Among(name, plainDecorators) {
			return name
		}
	}
	return ""
}

func isRecordField(s lang.Symbol) bool { return s.Kind() == facts.Field && s.Parent().Has(record) }

func isEnumMember(s lang.Symbol) bool {
	return s.Parent().Kind() == facts.Enum && !s.Kind().IsCallable()
}

func exposure(r lang.Resolver, s lang.Symbol) string {
	switch {
	case isRecordField(s):
		return "is also a key where its object is made from a dict, turned into one or printed"
	case isEnumMember(s):
		return "is also the member's name, and may be its value"
	case s.Kind() == facts.Parameter && registrar(s.Parent()) != "" && !s.Has(facts.Receiver):
		return "may be one that @" + registrar(s.Parent()) + " fills by name"
	case registrar(s) != "":
		return "may be one that @" + registrar(s) + " registers"
	case s.IsMember():
		if file := scripting.Indexing(r, s, scripting.Near(r, s)); file != "" {
			return "may be one of those that " + file + " looks up at run time"
		}
	}
	return ""
}

var (
	inFormatField  = lazy.Regexp(`\{[\w.\[\]]*\.$`)
	computedLookup = lazy.Regexp(`\b(?:get|set|has)attr\([^,\n]+,\s*\w+\s*[,)]`)
	ownNames       = lazy.Regexp(`\b(?:locals|vars|globals)\(\)|\b(?:eval|exec)\(`)
	// attributeTable matches what gives the attributes of an object, or the names of a module, as a dict.
	attributeTable = lazy.Regexp(`^(?:[\w.]*\b(?:vars|globals|asdict|_asdict)\(.*\)|.*\.(?:__dict__|__members__))$`)
)

// namedInText reports whether a string may be the name of s to code that looks it up.
func namedInText(s lang.Symbol, p lang.Passage) bool {
	if p.Node.Kind() == "identifier" { // a keyword among the bases of a class
		return s.Kind() == facts.Parameter && p.Node.Parent().Kind() == "keyword_argument"
	}
	literal := p.Node.Parent()
	if p.Node.Kind() != "string_content" || literal.Parent().Kind() == "expression_statement" {
		return false
	}
	isWhole := p.Node.Is(s.Name())
	switch {
	case s.IsMember():
		return inFormatField().Match(p.Before[p.Node.Start():]) || (isWhole || lastName(literal.Parent()).Is("split")) && namesMember(s, literal, p)
	case p.Path == s.Unit.Path && feedsOnNames(s, literal), p.Path == s.Unit.Path && s.Kind() == facts.Parameter && decorates(literal, s.Parent()):
		return true
	case s.Kind() == facts.Parameter:
		return isWhole && literal.Field() == "key" && takesDict(s.Parent(), p)
	}
	return registrar(s) != "" && (isWhole || bytes.HasSuffix(p.Node.Bytes(), []byte("."+s.Name())))
}

// namesMember reports whether a string stands where the names of attributes do.
func namesMember(s lang.Symbol, literal syntax.Node, p lang.Passage) bool {
	switch parent := literal.Parent(); {
	case parent.Kind() == "subscript":
		table := parent.FirstChild()
		return attributeTable().Match(table.Bytes()) || isRecordField(s) && isTypedDict(s.Parent()) || isEnumMember(s) && lastName(table).Is(s.Parent().Name())
	case parent.Kind() == "comparison_operator":
		return attributeTable().Match(parent.LastChild().Bytes())
	case literal.Field() == "key":
		return isRecordField(s) && takesDict(s.Parent(), p)
	case lang.Among(lastName(parent.Parent().Child("function")).Text(), "attrgetter methodcaller"):
		return true
	case p.Path == s.Unit.Path && parent.Parent().Child("left").Is("__match_args__"):
		return true
	}
	source := p.Root().Bytes()
	return bytes.Contains(source, []byte(s.Parent().Name())) && computedLookup().Match(source)
}

func isTypedDict(class lang.Symbol) bool {
	return slices.ContainsFunc(class.Unit.Sites(class.Decl().Bases), func(base lang.Site) bool { return base.Name() == "TypedDict" })
}

// takesDict reports whether the file of a passage may give a function or class the items of a dict as keywords.
func takesDict(callee lang.Symbol, p lang.Passage) (takes bool) {
	name := callee.Name()
	if callee.Kind() == facts.Constructor {
		name = callee.Parent().Name()
	}
	p.Root().Walk(func(n syntax.Node) bool {
		if list := n.Child("arguments"); n.Kind() == "call" {
			takes = takes || lastName(n.Child("function")).Is(name) && list.Has("dictionary_splat") || handsOver(list, name)
		}
		return !takes
	})
	return takes
}

// handsOver reports whether arguments hold a function and its keywords, as those of Thread(target=f, kwargs=…) do.
func handsOver(list syntax.Node, function string) bool {
	var hasFunction, hasKeywords bool
	for argument := range list.Parts() {
		hasFunction = hasFunction || lastName(argument).Is(function) || lastName(argument.Child("value")).Is(function)
		hasKeywords = hasKeywords || argument.Kind() == "dictionary_splat" || argument.Child("name").Is("kwargs")
	}
	return hasFunction && hasKeywords
}

// feedsOnNames reports whether a string is in reach of s, in a statement that evaluates text or takes variables by name.
func feedsOnNames(s lang.Symbol, literal syntax.Node) bool {
	statement := literal
	for statement.Parent().Exists() && !lang.Among(statement.Parent().Kind(), "block module") {
		statement = statement.Parent()
	}
	owner := s.Parent().Listed()
	return (owner == nil || owner.Range.Holds(literal.Start())) && ownNames().Match(statement.Bytes())
}

// decorates reports whether a string stands in a decorator of function, as a route or an option does.
func decorates(literal syntax.Node, function lang.Symbol) bool {
	for n := literal; n.Exists(); n = n.Parent() {
		if n.Kind() == "decorator" {
			return n.Parent().Child("definition").Child("name").Start() == function.Decl().At
		}
	}
	return false
}

// maySetByKeyword reports whether a call makes an object with field, by a constructor that turns any keyword into an attribute.
func (p *rules) maySetByKeyword(call lang.Site, field lang.Symbol) bool {
	class := p.value(call.X())
	if !class.Is(lang.Static) || !scripting.Has(p, p.Instance(class), field) {
		return false
	}
	return slices.ContainsFunc(p.Ancestors(p.Instance(class)), func(base *lang.Type) bool {
		return base.Is(lang.Named) && slices.ContainsFunc(base.Symbol.Members("__init__", 0), func(constructor lang.Symbol) bool {
			inside := func(id facts.ExprID) bool { return constructor.Listed().Range.Holds(constructor.Unit.Exprs[id].At) }
			return constructor.Listed() != nil && slices.ContainsFunc(slices.Concat(constructor.Unit.UsesOf("__dict__"), constructor.Unit.UsesOf("setattr")), inside)
		})
	})
}
