package csharp

import (
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

var editing = lang.Editing{
	Naming: lang.Naming{
		Reserved: `abstract as base bool break byte case catch char checked class const continue decimal default delegate do double else
			enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock long namespace
			new null object operator out override params private protected public readonly ref return sbyte sealed short sizeof stackalloc
			static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while`,
		Destructor: "~",
		Guests:     []string{".cshtml", ".razor", ".xaml", ".axaml", ".aspx", ".ascx", ".tt", ".vb", ".fs"},
		Spellings:  spellings, Fixed: fixedName, Companions: sharedTypeParameters, Clash: clashingName, Paths: fileOfType,
	},
	Patterns: lang.Patterns{
		Contexts: []string{
			"class C { object o = %; }", "class C { void M() {\n%\n} }", "class C { void M() {\n%;\n} }", "class C { void M() { try {} % } }",
			"class C {\n%\n}", "%\n", "%;\n", "class C { % f; }", "%\nclass C {}",
		},
		Alike:       [][]string{{"member_access_expression", "qualified_name"}, {"method_declaration", "local_function_statement"}},
		Parentheses: true,
	},
}

func spellings(s lang.Symbol) []string {
	if s.Kind() == facts.Constructor {
		return append(spellings(s.Parent()), "new", "this", "base")
	}
	if short, ok := strings.CutSuffix(s.Name(), "Attribute"); ok && short != "" && s.Kind() == facts.Class {
		return []string{short}
	}
	return nil
}

// calledByPattern are the members that foreach, await, using, deconstruction and
// collection initialisers find by their names.
const calledByPattern = "GetEnumerator GetAsyncEnumerator MoveNext MoveNextAsync Current GetAwaiter GetResult Deconstruct Dispose DisposeAsync GetPinnableReference"

// implicitCaller names the syntax, if the workspace has any, that finds a member by its name.
func implicitCaller(r lang.Resolver, s lang.Symbol) string {
	const ofQueries = "Select SelectMany Where Join GroupJoin OrderBy OrderByDescending ThenBy ThenByDescending GroupBy Cast"
	isIndexed := len(s.Parent().Members("this", unnamed))+len(s.Parent().Members("Slice", facts.Values)) > 0
	switch {
	case lang.Among(s.Name(), ofQueries) && len(r.Mentioning(queryMark)) > 0:
		return "a query"
	case lang.Among(s.Name(), "Slice Length Count") && isIndexed && len(r.Mentioning(rangeMark)) > 0:
		return "a range, an index from the end or a list pattern"
	}
	return ""
}

func fixedName(r lang.Resolver, s lang.Symbol, _ []byte) (string, bool) {
	switch {
	case s.Kind() == facts.Namespace:
		return "namespaces are not renamed", true
	case isPolyfill(s):
		return "may stand in for what other versions of .NET declare", false
	case !s.IsMember() || s.Listed() == nil || s.Kind().IsType() || s.Kind() == facts.Constructor:
		return "", false
	case s.Name() == "Main" && s.Has(facts.Static):
		return "the runtime calls it by that name", true
	case slices.Contains(strings.Fields(s.Listed().Signature), "extern"):
		return "it is linked by name to native code", true
	case s.Has(nominal.Overrides) && len(r.Namesakes(s)) == 0, s.Has(explicit) && len(r.Namesakes(s)) == 0 && !s.Has(facts.Static):
		return "it overrides or implements a member from outside the workspace", true
	case s.Has(partial) && len(r.Same(s)) == 1:
		return "may have a part that a generator writes", false
	case s.Has(facts.Private | protected):
		return "", false
	case lang.Among(s.Name(), calledByPattern), s.Name() == "Add" && isCollection(r, s):
		return "may be called without its name, as foreach, await, using and initialisers do", false
	}
	if caller := implicitCaller(r, s); caller != "" {
		return "may be called without its name by " + caller, false
	}
	if base := outsideInterface(r, s); base != "" && s.Has(facts.Exported) && !s.Has(facts.Static|nominal.Overrides) {
		return "may implement a member of " + base, false
	}
	return "", false
}

// isPolyfill reports whether other files can see s in one of .NET's own namespaces.
func isPolyfill(s lang.Symbol) bool {
	if s.Listed() == nil || s.Has(facts.Private) {
		return false
	}
	root, _, _ := strings.Cut(namespaceOf(s), ".")
	return root == "System" || root == "Microsoft" && s.Has(conditional)
}

func isCollection(r lang.Resolver, member lang.Symbol) bool {
	return member.Has(facts.Static) || slices.ContainsFunc(r.Ancestors(r.OwnerOf(member)), func(t *lang.Type) bool {
		return t.Is(lang.Outside) || t.IsStandard("IEnumerable")
	})
}

// outsideInterface names an interface of the member's class whose members are not known.
func outsideInterface(r lang.Resolver, member lang.Symbol) string {
	if member.Parent().Kind() == facts.Interface || member.Kind() == facts.Field && !member.Has(positional) && !strings.Contains(member.Listed().Signature, "event ") {
		return ""
	}
	for _, ancestor := range r.Ancestors(r.OwnerOf(member)) {
		if ancestor.Is(lang.Outside) && isInterface(ancestor) {
			return nominal.Unqualified(ancestor.Name)
		}
	}
	return ""
}

// sharedTypeParameters returns the type parameters that the parts of a declaration must name alike.
func sharedTypeParameters(r lang.Resolver, s lang.Symbol) (shared []lang.Symbol) {
	if s.Kind() == facts.TypeParameter {
		for _, part := range r.Same(s.Parent()) {
			shared = append(shared, part.Children(facts.TypeParameter)...)
		}
	}
	return shared
}

// clashingName finds what C# forbids a name to hide or repeat: a local around or
// inside it, the type of a member or a member of a type, or a type of the same namespace.
func clashingName(r lang.Resolver, s lang.Symbol, name string) lang.Symbol {
	var rivals []lang.Symbol
	switch {
	case s.Kind() == facts.Variable || s.Kind() == facts.Parameter:
		return nominal.LocalAround(s, name)
	case s.IsMember() && s.Kind() != facts.Constructor && s.Parent().Name() == name:
		return s.Parent()
	case s.Kind().IsType() && s.Kind() != facts.Enum:
		rivals = s.Members(name, facts.Values|facts.Types)
	}
	if s.Kind().IsType() && !s.IsMember() && s.Kind() != facts.TypeParameter {
		rivals = append(rivals, nominal.Keep(r.Declaring(name), func(other lang.Symbol) bool {
			return other.Kind().IsType() && !other.IsMember() && namespaceOf(other) == namespaceOf(s) && arity(other) == arity(s)
		})...)
	}
	return append(rivals, lang.Symbol{})[0]
}

// fileOfType moves a file that is named after its only type. One with a part in
// markup or a generated part is tied to other files by its name, so it stays.
func fileOfType(_ lang.Resolver, s lang.Symbol, name string) []lang.PathChange {
	file, types := s.Unit.Path, nominal.Keep(s.Unit.Listed(s.Name()), func(other lang.Symbol) bool { return other.Kind().IsType() })
	if len(types) != 1 || types[0] != s || s.IsMember() || s.Has(partial) || path.Base(file) != s.Name()+".cs" {
		return nil
	}
	return []lang.PathChange{{From: file, To: path.Join(path.Dir(file), name+".cs")}}
}
