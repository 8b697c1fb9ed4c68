package swift

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

const preludeFile = "Swift.swift"

type rules struct {
	lang.Resolver
	targets  map[string][]module // by the folder of their manifest
	modules  map[string]module   // by folder
	projects map[string]bool
	byModule map[string][]string
	imported map[*lang.Unit]map[string]facts.Flags
}

func newRules(resolver lang.Resolver) lang.Rules {
	r := &rules{Resolver: resolver, targets: map[string][]module{}, modules: map[string]module{}, imported: map[*lang.Unit]map[string]facts.Flags{}}
	return lang.Rules{
		Global: r.global, Module: r.module, Export: r.export, Files: r.files,
		Evaluate: r.evaluate, Operator: r.operator, Declaration: r.declaration, Builtin: r.builtin, Infer: r.infer,
		Member: r.member, Supertypes: r.supertypes, Constructors: r.constructors, Match: r.match,
		Same: r.same, Overridden: r.overridden, Implementers: r.implementers, Plausible: r.plausible,
	}
}

// someLibraryType is what a library hands back if it was given nothing of the workspace's.
var someLibraryType = lang.BuiltinType("")

// library returns a type that neither the workspace nor the prelude declares. If the
// workspace extends it, the first extension stands for its declaration.
func (r *rules) library(name string) *lang.Type {
	if extensions := r.Declaring(extensionOf + name); len(extensions) > 0 {
		return &lang.Type{Form: lang.Named, Symbol: extensions[0], Name: name}
	}
	return lang.BuiltinType(name)
}

// isLibrary reports whether t is declared outside the workspace.
func isLibrary(t *lang.Type) bool {
	return t.Is(lang.Builtin) || t.Is(lang.Named) && !t.IsParameter() && (t.Symbol.Unit.Prelude || t.Symbol.Kind() == facts.Impl)
}

// isForeign reports whether t is known to hold nothing that the workspace declares.
func isForeign(t *lang.Type) bool {
	if t.Is(lang.Static) || t.Is(lang.Union) || isLibrary(t) {
		return !slices.ContainsFunc(t.Args, func(arg *lang.Type) bool {
			return arg == nil || !arg.IsForeign() && (len(arg.Args) > 0 || !isLibrary(arg))
		})
	}
	return t.Is(lang.Nothing)
}

func (r *rules) builtin(name string, args []*lang.Type) *lang.Type {
	switch name {
	case "nil":
		return lang.NothingType
	case lang.Rest:
		name = "Array"
	case composition:
		return nominal.Intersect(args...)
	case lang.Tuple, "":
		return lang.BuiltinType(name, args...)
	}
	if found := r.Prelude(preludeFile).Declared(facts.FileScope, name, facts.Types); len(found) > 0 {
		return lang.NamedType(found[0], args...)
	}
	return lang.BuiltinType(name, args...)
}

func unwrap(t *lang.Type) *lang.Type {
	return t.Map(func(t *lang.Type) *lang.Type {
		if t.IsStandard("Optional") {
			return t.Arg(0)
		}
		return t
	})
}

// infer lets a value be given where an optional one is wanted.
func (r *rules) infer(pattern, actual *lang.Type, bound lang.Bindings) (lang.Bindings, bool) {
	if pattern.IsStandard("Optional") {
		return r.Infer(pattern.Arg(0), unwrap(actual), bound), true
	}
	return bound, false
}

func (r *rules) evaluate(site lang.Site) (lang.Meaning, bool) {
	switch site.Op() {
	case facts.OpName:
		if site.Name() == selfType {
			return lang.Typed(lang.StaticType(r.selfIn(enclosingType(site.Enclosing())))), true
		}
		return r.unlessHidden(site, r.bareName(site)), true
	case facts.OpSelf:
		return lang.Typed(lang.StaticType(r.selfIn(site.Symbol()))), true
	case facts.OpMember:
		if site.X().Op() == facts.OpOperator {
			return r.memberOfOperator(site)
		}
	case facts.OpCall:
		// A library hands back what it was given, or one of its own types.
		if r.Eval(site.X()).Type == someLibraryType {
			return lang.Typed(r.fromLibrary(site.Args())), true
		}
	}
	return lang.Meaning{}, false
}

// bareName also weighs the overloads in other files, which a function in this one does not hide.
func (r *rules) bareName(site lang.Site) lang.Meaning {
	m := r.Default(site)
	if len(m.Symbols) > 0 && m.Symbols[0].Decl().Scope == facts.FileScope && m.Symbols[0].Unit == site.Unit && m.Symbols[0].Kind() == facts.Function {
		return r.global(site, site.Name(), site.Expr().Space)
	}
	return m
}

func (r *rules) fromLibrary(args []lang.Site) *lang.Type {
	if slices.ContainsFunc(args, func(arg lang.Site) bool { return isContextual(arg) || !isForeign(r.Eval(arg).Type) }) {
		return nil
	}
	return someLibraryType
}

func enclosingType(s lang.Symbol) lang.Symbol {
	for s.Exists() && s.Kind() != facts.Impl && (s.Kind() < facts.Class || s.Kind() > facts.Enum) {
		s = s.Parent()
	}
	return s
}

// inProtocol reports whether site may see members that a constraint or a conforming type supplies.
func inProtocol(site lang.Site) bool {
	around := enclosingType(site.Enclosing())
	return around.Kind() == facts.Interface || around.Has(constrained)
}

// selfIn returns the type of "self" within a type or an extension.
func (r *rules) selfIn(s lang.Symbol) *lang.Type {
	if !s.Exists() {
		return nil
	}
	self := lang.NamedType(s)
	if s.Kind() == facts.Impl {
		self = r.Denoted(s.Unit.Site(s.Decl().Owner))
	}
	if !self.Is(lang.Named) {
		return self
	}
	own := *self
	if own.Self = true; len(own.Args) == 0 {
		for _, parameter := range own.Symbol.Children(facts.TypeParameter) {
			own.Args = append(own.Args, lang.NamedType(parameter))
		}
	}
	if bounds := s.Decl().Marks; len(bounds) > 0 && s.Kind() == facts.Impl {
		return nominal.Intersect(&own, r.Denoted(s.Unit.Site(bounds[0])))
	}
	return &own
}

func (r *rules) memberOfOperator(site lang.Site) (lang.Meaning, bool) {
	switch site.X().Name() {
	case implicit:
		return r.implicitMember(site), true
	case keyPath:
		return r.Member(site, r.keyPathRoot(site), site.Name(), facts.Values), true
	case label:
		variant := r.Eval(site.X().X())
		m := lang.Meaning{Sure: variant.Sure}
		for _, s := range variant.Symbols {
			m.Symbols = append(m.Symbols, s.Members(site.Name(), labels)...)
		}
		return m, true
	}
	return lang.Meaning{}, false
}

func (r *rules) keyPathRoot(site lang.Site) *lang.Type {
	return r.wanted(site).Map(func(t *lang.Type) *lang.Type {
		if params := r.Parameters(t); len(params) == 1 {
			return r.ParameterType(t, params[0])
		}
		if t.IsBuiltin("KeyPath") || t.IsBuiltin("WritableKeyPath") {
			return t.Arg(0)
		}
		return nil
	})
}

// wanted returns the type that the place of site wants, looking into collections.
func (r *rules) wanted(site lang.Site) *lang.Type {
	switch user := site.User(); user.Op() {
	case facts.OpEither:
		return r.wanted(user)
	case facts.OpLiteral:
		return unwrap(r.wanted(user)).Map(func(t *lang.Type) *lang.Type {
			if t.IsStandard(user.Name()) || t.IsBuiltin(lang.Tuple) || t.IsStandard("Set") {
				return t.Arg(slices.Index(user.Args(), site))
			}
			if slices.ContainsFunc(r.Ancestors(t), func(base *lang.Type) bool { return nameOf(base) == "OptionSet" }) {
				return t
			}
			return nil
		})
	}
	return r.Expected(site)
}

// implicitMember resolves ".name" in the type that its place wants.
func (r *rules) implicitMember(site lang.Site) lang.Meaning {
	whole := site
	if call := site.Call(); call.ID != 0 {
		whole = call
	}
	var found []lang.Meaning
	for _, t := range r.wanted(whole).Arms() {
		if site.Name() != "some" && site.Name() != "none" {
			t = unwrap(t)
		}
		if t == nil || t.Is(lang.Func) || t.Is(lang.Nothing) {
			return lang.Meaning{}
		}
		m := r.Member(site, lang.StaticType(t), site.Name(), anything)
		if m.IsAbsent() {
			return lang.Meaning{}
		}
		found = append(found, m)
	}
	if m := lang.Join(found...); len(found) == 1 || len(m.Symbols) == 0 || !slices.ContainsFunc(found, func(other lang.Meaning) bool { return !slices.Equal(other.Symbols, m.Symbols) }) {
		return m
	}
	return lang.Join(found...).Doubted()
}

func (r *rules) operator(site lang.Site) *lang.Type {
	t := r.Eval(site.X()).Type
	switch site.Name() {
	case unwrapped:
		return unwrap(t)
	case wrapped:
		return unwrap(t).Map(func(t *lang.Type) *lang.Type { return r.builtin("Optional", []*lang.Type{t}) })
	case "??":
		if other := site.Arg(0); !isContextual(other) && r.Eval(other).Type.IsStandard("Optional") {
			return r.Eval(other).Type
		}
		return t
	case prefixed:
		if isForeign(t) {
			return t
		}
	case "==", "!=", "<", ">", "<=", ">=":
		yieldsOther := func(s lang.Symbol) bool { return !r.declaredType(s).IsStandard("Bool") }
		if !slices.ContainsFunc(r.Declaring(site.Name()), yieldsOther) {
			return r.builtin("Bool", nil)
		}
	case lang.Super:
		return r.superclass(t)
	case element:
		return t.Map(r.element)
	case payload:
		if params := r.Parameters(t); len(site.Args()) < len(params) {
			return r.ParameterType(t, params[len(site.Args())])
		}
	case combined:
		if other := r.Eval(site.Arg(0)).Type; t.IsStandard("Array") || t.IsStandard("String") || isForeign(t) && t.Equal(other) && t.Is(lang.Named) && t.Symbol.Unit.Prelude {
			return t
		}
		return r.fromLibrary([]lang.Site{site.X(), site.Arg(0)})
	}
	return nil
}

func (r *rules) superclass(self *lang.Type) *lang.Type {
	if self.Is(lang.Static) {
		return lang.StaticType(r.superclass(self.Arg(0)))
	}
	if bases := r.Bases(self); len(bases) > 0 && !isLibrary(self) {
		return bases[0]
	}
	return nil
}

func (r *rules) element(t *lang.Type) *lang.Type {
	for _, ancestor := range r.Ancestors(t) {
		if ancestor.IsStandard("Sequence") {
			return ancestor.Arg(0)
		}
	}
	if isForeign(t) {
		return someLibraryType
	}
	return nil
}

func (r *rules) declaration(s lang.Symbol) (*lang.Type, bool) {
	switch function := s.Parent(); {
	case s.Kind() == facts.Variant && len(s.Children(facts.Parameter)) > 0:
		return &lang.Type{Form: lang.Func, Symbol: s}, true
	case s.Kind() == facts.Parameter && s.Decl().Type == 0 && function.Name() == "":
		// A closure may be optional, and may take a tuple apart.
		wanted := unwrap(r.Expected(s.Unit.Site(s.Unit.Referrer(function.ID))))
		own := function.Children(facts.Parameter)
		return wanted.Map(func(fn *lang.Type) *lang.Type { return r.closureParameter(fn, slices.Index(own, s), len(own)) }), true
	}
	return nil, false
}

func (r *rules) closureParameter(fn *lang.Type, position, count int) *lang.Type {
	params := r.Parameters(fn)
	if len(params) == count {
		return r.ParameterType(fn, params[position])
	}
	if len(params) == 1 {
		if t := r.ParameterType(fn, params[0]); t.IsBuiltin(lang.Tuple) {
			return t.Arg(position)
		}
	}
	return nil
}

// plausible also asks that the labels fit, and that the target be within reach.
func (r *rules) plausible(use lang.Site, target lang.Symbol) bool {
	switch {
	case use.Op() == facts.OpKeyword || use.Expr().Space == labels:
		return r.couldLabel(use, target)
	case target.Listed() == nil || !use.Expr().Space.Meets(target.Decl().Space) || r.reach(use.Unit, target) == unreachable:
		return false
	case target.Kind().IsCallable() && !r.fitsLabels(use, target):
		return false
	case use.X().Op() == facts.OpOperator && use.X().Name() == implicit:
		return target.Has(facts.Static) || target.Kind() == facts.Constructor || target.Kind().IsType()
	}
	// A syntax error can throw a member out of its type.
	return lang.CouldMean(use, target) || target.IsMember() || target.Unit.Partial()
}

// couldLabel reports whether the label of a call of something unknown could be target.
func (r *rules) couldLabel(use lang.Site, target lang.Symbol) bool {
	for _, s := range r.Same(target) {
		function := s.Parent()
		if s.Kind() != facts.Parameter || !s.Has(facts.ByName) {
			continue
		}
		if use.Op() != facts.OpKeyword {
			return function.Kind() == facts.Variant && function.Name() == use.X().X().Name()
		}
		callee := use.User().X()
		isCalled := callee.Name() == function.Name() || function.Kind() == facts.Constructor && callee.Name() == function.Parent().Name()
		return isCalled && r.fitsLabels(callee, function)
	}
	return false
}
