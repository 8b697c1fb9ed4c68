package csharp

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

type rules struct {
	*nominal.System
	namespaces map[string][]string // see [nominal.PackageFiles]
	projects   map[string]*project // by any folder in them
	types      map[[2]string][]lang.Symbol
	// libraryNames holds the words of [standardNames].
	libraryNames map[string]bool
}

func newRules(r lang.Resolver) lang.Rules {
	c := &rules{projects: map[string]*project{}, types: map[[2]string][]lang.Symbol{}, libraryNames: lang.SetOf(standardNames)}
	c.System = &nominal.System{
		Resolver: r, Root: "Object", InfersFirst: true, IsAbridged: isAbridged, IsUnbindable: isSpan,
		IsInvariant: func(t *lang.Type) bool { return isValueType(t) || t.IsStandard("Nullable") },
		Convert:     c.convert, Pass: pass, Callable: c.callable, Outranks: c.outranks,
		Whole: func(item *lang.Type) *lang.Type { return lang.BuiltinType(array, item) },
	}
	return lang.Rules{
		Global: c.global, Module: c.module, Export: c.export, Files: c.files,
		Evaluate: c.evaluate, Operator: c.operator, Builtin: c.builtin, Declaration: c.declaration,
		Member: c.member, Supertypes: c.supertypes, Callable: c.callable, Constructors: c.constructors,
		Same: c.same, Overridden: c.overridden, Plausible: c.plausible,
	}
}

func isAbridged(s lang.Symbol) bool { return s.Kind() != facts.Interface && s.Name() != "Object" }

func (c *rules) evaluate(site lang.Site) (lang.Meaning, bool) {
	switch x := site.Expr(); {
	case x.Op == facts.OpEither:
		return lang.Typed(c.Common(site.Args(), isTargeted)), true
	case x.Op == facts.OpMember && x.Space == unnamed: // "this(…)", "base(…)" or "new(…)"
		return lang.Typed(c.Eval(site.X()).Type.Map(func(t *lang.Type) *lang.Type { return lang.StaticType(unwrapped(c.Instance(t))) })), true
	case x.Op == facts.OpMember:
		return c.selected(site, c.Eval(site.X()).Type), true
	case x.Op == facts.OpName && x.Space == ambiguous:
		return c.valueOrType(site), true
	}
	return lang.Meaning{}, false
}

// valueOrType settles a qualifier, such as Color in "Color.Red", that is the name of
// a value and of that value's type: the member after it decides.
func (c *rules) valueOrType(site lang.Site) lang.Meaning {
	m := c.Default(site)
	if int(site.ID)+1 == len(site.Unit.Exprs) || len(m.Symbols) != 1 || m.Symbols[0].Kind().IsType() {
		return m
	}
	t, next := m.Type, site.Unit.Site(site.ID+1)
	switch {
	case next.Op() != facts.OpMember || next.X() != site:
	case t.Is(lang.Outside) && nominal.Unqualified(t.Name) == site.Name():
		m.Sure = false
	case t.Is(lang.Named) && t.Symbol.Name() == site.Name():
		found := c.member(next, t, next.Name(), next.Expr().Space)
		if !found.Found() || found.Type.Is(lang.Func) && !found.Sure {
			found = lang.Join(found, c.member(next, lang.StaticType(t), next.Name(), next.Expr().Space))
		}
		isStatic := func(s lang.Symbol) bool {
			return s.Has(facts.Static) && !nominal.ReceiverOf(s).Exists() || s.Kind().IsType()
		}
		if static := nominal.Keep(found.Symbols, isStatic); len(static) == len(found.Symbols) && len(static) > 0 {
			return c.Lookup(site, site.Name(), facts.Types)
		} else if len(static) > 0 || !found.Found() && c.IsOpaque(t) {
			m.Sure = false
		}
	}
	return m
}

// keywordType returns the name in the prelude of a built-in type.
func keywordType(name string) string {
	for pair := range strings.FieldsSeq(`bool:Boolean byte:Byte sbyte:SByte char:Char decimal:Decimal double:Double float:Single int:Int32
		uint:UInt32 long:Int64 ulong:UInt64 short:Int16 ushort:UInt16 nint:IntPtr nuint:UIntPtr object:Object string:String`) {
		if keyword, standard, _ := strings.Cut(pair, ":"); keyword == name {
			return standard
		}
	}
	return name
}

func (c *rules) builtin(name string, args []*lang.Type) *lang.Type {
	switch {
	case name == null:
		return lang.NothingType
	case name == "dynamic":
		return nil
	case name == nullable && isValueType(args[0]):
		return c.standard("Nullable", args...)
	case name == nullable:
		return args[0]
	case name == array || name == matrix || name == nominal.Void || name == nominal.Intersection || strings.HasPrefix(name, tuple):
		return lang.BuiltinType(name, args...)
	}
	return c.standard(keywordType(name), args...)
}

func (c *rules) declaration(s lang.Symbol) (*lang.Type, bool) {
	if s.Has(facts.Variadic) {
		return c.Eval(s.Unit.Site(s.Decl().Value)).Type, true
	}
	return nil, false
}

// plausible also asks that the number of arguments fit.
func (c *rules) plausible(use lang.Site, target lang.Symbol) bool {
	if call := use.Call(); call.ID != 0 && target.Kind() == facts.Method {
		m := c.Mean(target)
		_, fitsAlone := c.Match(call, m.Type)
		if _, fits := c.Match(call, nominal.Extending(m, nil).Type); !fits && !fitsAlone {
			return false
		}
	}
	if target.Has(explicit) || !c.isAccessible(use, target) {
		return false
	}
	if use.Op() == facts.OpMember && isTuple(c.Eval(use.X()).Type) {
		return target.Kind().IsData() || target.Kind() == facts.Parameter && use.Unit == target.Unit
	}
	isExtension := nominal.ReceiverOf(target).Exists()
	isOfValue := use.Op() == facts.OpMember && target.Has(facts.Static) && !isExtension && use.X().Op() != facts.OpName && use.X().Op() != facts.OpMember
	return !isOfValue && (lang.CouldMean(use, target) || target.IsMember() && use.Op() == facts.OpName && use.Expr().Space.Meets(target.Decl().Space))
}

// same joins the parts of a partial type or member, alternatives under #if, and a
// record's parameter with its property.
func (c *rules) same(s lang.Symbol) []lang.Symbol {
	switch parent := s.Parent(); {
	case s.Has(positional) && s.Kind() != facts.Constructor:
		return nominal.Twins(s)
	case s.Kind() == facts.Parameter && parent.Listed() != nil:
		return c.sameParameters(s)
	case s.Name() == "" || s.Kind() == facts.Parameter || s.Kind() == facts.TypeParameter:
		return []lang.Symbol{s}
	case !s.IsMember() && s.Kind().IsType():
		return nominal.Keep(c.declaredIn(namespaceOf(s), s.Name()), func(other lang.Symbol) bool { return c.isSameType(s, other) })
	case !s.IsMember() || parent.Kind() == facts.Impl:
		return s.Redeclarations()
	}
	var same []lang.Symbol
	for _, part := range c.Same(s.Parent()) {
		same = append(same, nominal.Keep(part.Members(s.Name(), s.Decl().Space), func(other lang.Symbol) bool { return isSameMember(s, other) })...)
	}
	return same
}

func (c *rules) sameParameters(s lang.Symbol) (same []lang.Symbol) {
	for _, function := range c.Same(s.Parent()) {
		same = append(same, nominal.Keep(function.Children(facts.Parameter), func(p lang.Symbol) bool { return p.Name() == s.Name() })...)
	}
	return same
}

func (c *rules) isSameType(s, other lang.Symbol) bool {
	switch {
	case arity(s) != arity(other):
		return false
	case s.Unit == other.Unit:
		return true
	}
	isShared := s.Has(partial|conditional) && other.Has(partial|conditional) && !s.Has(facts.Private) && !other.Has(facts.Private)
	return isShared && c.projectOf(s.Unit) == c.projectOf(other.Unit)
}

func isSameMember(s, other lang.Symbol) bool {
	if s == other {
		return true
	}
	if arity(s) != arity(other) || s.Has(explicit) != other.Has(explicit) || !s.Has(partial|conditional) || !other.Has(partial|conditional) {
		return false
	}
	isEither := s.Has(conditional) && s.Has(alternative) != other.Has(alternative) && len(s.Children(facts.Parameter)) == len(other.Children(facts.Parameter))
	return s.Listed() != nil && other.Listed() != nil && s.Listed().Overload == other.Listed().Overload || isEither && !slices.ContainsFunc(s.Parent().Members(s.Name(), s.Decl().Space), func(third lang.Symbol) bool {
		return third != s && third != other && third.Has(conditional)
	})
}

func arity(s lang.Symbol) int { return len(s.Children(facts.TypeParameter)) }
