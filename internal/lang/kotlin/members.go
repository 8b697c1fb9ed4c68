package kotlin

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

func (k *rules) supertypes(t *lang.Type) []*lang.Type {
	switch {
	case t.IsBuiltin(nominal.Intersection):
		return append(slices.Clip(t.Args), k.standard("Any"))
	case t.IsStandard("Any"):
		return nil
	}
	return append(k.Bases(t), k.standard("Any"))
}

// isStatic reports whether a member is reached through its class rather than through a value.
func isStatic(s lang.Symbol) bool { return s.Kind() == facts.Variant || s.Kind().IsType() }

// isInSpace reports whether a name in a space could stand for s. A class can be called,
// an object is a value, and a value can be called.
func isInSpace(s lang.Symbol, space facts.Space) bool {
	switch kind := s.Kind(); {
	case kind == facts.Constructor:
		return false
	case kind.IsType():
		return true
	case kind.IsCallable():
		return space.Meets(facts.Functions)
	}
	return space.Meets(facts.Values | facts.Functions)
}

func (k *rules) isAccessible(site lang.Site, s lang.Symbol) bool {
	switch {
	case site.ID == 0 || !s.Has(facts.Private|protected):
		return true
	case !s.IsMember():
		return s.Unit == site.Unit
	}
	owner := s.Parent()
	if owner.Has(companion) {
		owner = owner.Parent()
	}
	for class := nominal.EnclosingType(site.Enclosing()); class.Exists(); class = nominal.EnclosingType(class.Parent()) {
		if class == owner || s.Has(protected) && (k.Derives(class, owner) || k.Derives(class, s.Parent())) {
			return true
		}
	}
	return false
}

// offer adds a level of declarations that need no further receiver. Functions come before
// values that can be called, and values before classes.
func (k *rules) offer(q *nominal.Search, site lang.Site, level []lang.Meaning) {
	functions := nominal.Keep(level, nominal.IsFunction)
	classes := nominal.Keep(level, func(m lang.Meaning) bool { return m.Symbols[0].Kind().IsType() })
	values := nominal.Keep(level, func(m lang.Meaning) bool { return !nominal.IsFunction(m) && !m.Symbols[0].Kind().IsType() })
	call := site.Call()
	for i, m := range functions {
		if expected := k.expected(m.Symbols[0]); expected.Exists() {
			fn := *m.Type
			fn.Symbol, functions[i].Type = expected, &fn
		}
	}
	if len(functions) > 0 && len(values) > 0 && call.ID == 0 {
		q.Add(values[0], lang.Maybe) // after "::" either may be meant
	}
	if len(functions) > 0 && len(classes) > 0 {
		q.Add(classes[0], min(lang.Maybe, k.canConstruct(call, classes[0].Type)))
		classes = nil
	}
	q.Offer(functions...)
	if len(values) > 0 {
		q.Add(values[0], k.canCall(call, values[0].Type))
	}
	if len(classes) > 0 {
		applies := lang.Yes
		if call.Op() == facts.OpCall && k.canConstruct(call, classes[0].Type) == lang.No {
			applies = lang.Maybe // a function of its name may be meant, or its companion's invoke
		}
		q.Add(classes[0], applies)
	}
}

// canCall says whether a value of type t will do for a name that call, if there is one, calls.
func (k *rules) canCall(call lang.Site, t *lang.Type) lang.Verdict {
	switch {
	case call.ID == 0:
		return lang.Yes
	case t.Is(lang.Func):
		return k.canInvoke(call, t)
	case t == nil || t.Is(lang.Outside) || t.Is(lang.Union) || k.callable(t) != nil || len(k.Declaring("invoke")) > 0 && !t.IsForeign():
		return lang.Maybe
	}
	return lang.No
}

// canInvoke is canCall for a function type. Its receiver, if it has one, may be the first argument.
func (k *rules) canInvoke(call lang.Site, fn *lang.Type) lang.Verdict {
	marks := fn.Symbol.Unit.Sites(fn.Symbol.Decl().Marks)
	if len(marks) == 0 {
		return k.Applies(call, fn)
	}
	isNamed := func(arg lang.Site) bool { return arg.Op() == facts.OpKeyword && arg.Name() != "" }
	if first := call.Arg(0); len(call.Args()) == len(k.Parameters(fn))+1 && !slices.ContainsFunc(call.Args(), isNamed) && first.Op() != facts.OpKeyword && first.Op() != facts.OpDecl {
		return min(lang.Maybe, k.Converts(k.Eval(first).Type, k.Substitute(k.Denoted(marks[0]), fn.Env)))
	}
	return min(lang.Maybe, k.Applies(call, fn))
}

func (k *rules) canConstruct(call lang.Site, class *lang.Type) lang.Verdict {
	t := k.Instance(class)
	switch {
	case call.ID == 0 || !t.Is(lang.Named) || t.Symbol.Has(functional):
		return lang.Maybe
	case t.Symbol.Kind() == facts.Interface || t.Symbol.Has(object|facts.Abstract):
		return lang.No
	}
	q := k.Search(call)
	q.Offer(k.Meanings(k.constructorsOf(call, t.Symbol))...)
	return min(lang.VerdictOf(q.HasCandidates()), max(lang.Maybe, lang.VerdictOf(q.Settled())))
}

// constructorsOf leaves out the primary one of a class that declares only others.
func (k *rules) constructorsOf(call lang.Site, class lang.Symbol) []lang.Symbol {
	all := class.Children(facts.Constructor)
	return nominal.Keep(all, func(s lang.Symbol) bool {
		return (len(all) == 1 || s.Name() != "" || s.Has(positional)) && k.isAccessible(call, s)
	})
}

func (k *rules) constructors(call lang.Site, t *lang.Type) lang.Meaning {
	if t.Symbol.Has(functional) { // it takes the function that it stands for
		maker := k.standard("Implicit", k.callable(t), t)
		return lang.Typed(k.Access(maker, maker, maker.Symbol.Members("make", 0)...).Type)
	}
	if own := objectOf(t); own != nil && call.Op() == facts.OpCall && k.canConstruct(call, lang.StaticType(t)) == lang.No {
		q := k.Search(call)
		if q.Offer(k.walk(call, own, "invoke", facts.Functions, false).Found...); q.HasCandidates() {
			return q.Meaning()
		}
	}
	return k.Construct(call, t, k.constructorsOf(call, t.Symbol))
}

func (k *rules) member(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	if receiver.Is(lang.Static) {
		receiver = k.Instance(receiver)
	}
	q := k.Search(site.Call())
	k.offerMembers(q, site, receiver, name, space)
	return q.Meaning()
}

// walk finds the members of a value that are extensions, or those that are not.
func (k *rules) walk(site lang.Site, receiver *lang.Type, name string, space facts.Space, extensions bool) nominal.Members {
	return k.Walk(receiver, nominal.Lineage(k, receiver), name, 0, func(s lang.Symbol) bool {
		isOfValue := !isStatic(s) || s.Has(inner) && space.Meets(facts.Functions)
		return isOfValue && isInSpace(s, space) && isNoExtension(s) != extensions && k.isAccessible(site, s)
	})
}

func (k *rules) offerMembers(q *nominal.Search, site lang.Site, receiver *lang.Type, name string, space facts.Space) {
	all := k.walk(site, receiver, name, space, false)
	for i, m := range all.Found {
		all.Found[i] = k.withDefaults(site.Call(), receiver, m)
	}
	k.offer(q, site, all.Found)
	ancestors := nominal.Lineage(k, receiver)
	if i := slices.IndexFunc(ancestors, func(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol.Has(data) }); i >= 0 && name == "copy" && site.Call().ID != 0 {
		q.Add(lang.Typed(k.Access(receiver, ancestors[i], ancestors[i].Symbol.Children(facts.Constructor)[0]).Type), lang.Yes)
	}
	q.Beside(all.Missing())
}

// withDefaults gives an override, which cannot state default values, the signature that does.
func (k *rules) withDefaults(call lang.Site, receiver *lang.Type, m lang.Meaning) lang.Meaning {
	if call.ID == 0 || !nominal.IsFunction(m) || !m.Symbols[0].Has(nominal.Overrides) {
		return m
	}
	if _, fits := k.Match(call, m.Type); fits {
		return m
	}
	ancestors := nominal.Lineage(k, receiver)
	for _, base := range k.overridden(m.Symbols[0]) {
		at := slices.IndexFunc(ancestors, func(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol == base.Parent() })
		if at >= 0 && !base.Has(nominal.Overrides) {
			m.Type = k.Access(receiver, ancestors[at], base).Type
		}
	}
	return m
}

// undecided keeps the resolver from choosing again among overloads of which one has a borrowed signature: it would drop that one.
func undecided(m lang.Meaning) lang.Meaning {
	if m.Type.Is(lang.Overloads) && slices.ContainsFunc(m.Type.Args, func(fn *lang.Type) bool { return !slices.Contains(m.Symbols, fn.Symbol) }) {
		m.Type = lang.UnionType(append(slices.Clip(m.Type.Args), nil)...)
	}
	return m
}

// resultOfOverride gives a call the class that an override returns, where [rules.withDefaults] has lent it another signature.
func (k *rules) resultOfOverride(call lang.Site) (lang.Meaning, bool) {
	callee := k.Eval(call.X())
	if !nominal.IsFunction(callee) || !callee.Symbols[0].Has(nominal.Overrides) || callee.Type.Symbol == callee.Symbols[0] {
		return lang.Meaning{}, false
	}
	result := k.Result(k.Mean(callee.Symbols[0]).Type)
	return lang.Typed(result), result.Is(lang.Named) && !result.IsParameter() && len(result.Args) == 0
}

// selected resolves "receiver.name": a member, or else an extension.
func (k *rules) selected(site lang.Site, receiver *lang.Type) lang.Meaning {
	name, space := site.Name(), site.Expr().Space
	switch {
	case receiver == nil || receiver.Is(lang.Nothing) || receiver.Is(lang.Overloads) || k.IsUninferred(receiver, site):
		return lang.Meaning{}
	case receiver.Is(lang.Union):
		var arms []lang.Meaning
		for _, arm := range receiver.Args {
			arms = append(arms, k.selected(site, arm))
		}
		return lang.Join(arms...)
	case receiver.Is(lang.Module):
		return k.export(site, receiver, name, space)
	case receiver.Is(lang.Outside) && (space == 0 || !space.Meets(referable)):
		return lang.OutsideMember(receiver, name)
	case receiver.Is(lang.Static):
		return k.ofClass(site, k.Instance(receiver))
	}
	q := k.Search(site.Call())
	k.offerMembers(q, site, receiver, name, space)
	k.offerExtensions(q, site, receiver, name, space)
	return k.concluded(q, site, receiver)
}

// concluded completes a search for a member. One that was not found may be that of a
// subtype, by a smart cast that is not followed.
func (k *rules) concluded(q *nominal.Search, site lang.Site, receivers ...*lang.Type) lang.Meaning {
	m := q.Meaning()
	if len(m.Symbols) > 0 || m.IsUnknown() || m.Type.Is(lang.Func) {
		return m
	}
	for _, receiver := range receivers {
		if members := k.ofOtherPlatforms(site, receiver); len(members) > 0 {
			return k.Mean(members...).Doubted()
		}
	}
	ofSubtypes := nominal.Keep(k.Declaring(site.Name()), func(s lang.Symbol) bool {
		owner := k.OwnerOf(s)
		if receiver := nominal.ReceiverOf(s); receiver.Exists() {
			owner = k.Mean(receiver).Type
		}
		return owner != nil && k.plausible(site, s) && slices.ContainsFunc(receivers, func(t *lang.Type) bool {
			return t.Is(lang.Named) && owner.Is(lang.Named) && k.Derives(owner.Symbol, t.Symbol)
		})
	})
	switch {
	case len(ofSubtypes) > 0 && site.X().Op() != facts.OpCall:
		return lang.Meaning{Symbols: ofSubtypes}
	case m.IsAbsent():
		return lang.Typed(nil) // a library's extension, or what a plug-in adds
	}
	return m
}

// ofClass resolves "Class.name": a nested class, an entry, or a member of its object.
func (k *rules) ofClass(site lang.Site, class *lang.Type) lang.Meaning {
	name, space := site.Name(), site.Expr().Space
	if !class.Is(lang.Named) {
		return k.selected(site, class)
	}
	own := nominal.Keep(class.Symbol.Members(name, 0), func(s lang.Symbol) bool { return isInSpace(s, space) })
	if space == 0 { // an import takes all that has the name
		if own = append(own, k.walk(site, class, name, 0, false).Symbols()...); len(own) > 0 {
			return lang.Join(k.Meanings(lang.AppendNew(nil, own...))...)
		}
		return lang.Typed(nil)
	}
	q := k.Search(site.Call())
	if k.offer(q, site, k.Meanings(nominal.Keep(own, isStatic))); class.Symbol.Unit.Partial() && objectOf(class) == nil {
		q.Beside(lang.Meaning{})
	}
	if !space.Meets(referable) {
		return k.concluded(q, site)
	}
	k.offerImplicit(q, site, class, name)
	receivers := []*lang.Type{objectOf(class)}
	if space == referable && !class.Symbol.Has(object) {
		receivers = []*lang.Type{class, objectOf(class)}
	}
	for _, receiver := range nominal.Keep(receivers, func(t *lang.Type) bool { return t != nil }) {
		k.offerMembers(q, site, receiver, name, space)
		k.offerExtensions(q, site, receiver, name, space)
	}
	return k.concluded(q, site)
}

// offerImplicit offers what the compiler declares for an enum.
func (k *rules) offerImplicit(q *nominal.Search, site lang.Site, class *lang.Type, name string) {
	if class.Symbol.Kind() == facts.Enum && name != "make" {
		maker := k.standard("Implicit", nil, lang.NamedType(class.Symbol))
		if members := maker.Symbol.Members(name, 0); len(members) > 0 {
			k.offer(q, site, []lang.Meaning{k.Access(maker, maker, members...)})
		}
	}
}

// offerExtensions offers those that are local, members of an implicit receiver, and imported.
func (k *rules) offerExtensions(q *nominal.Search, site lang.Site, receiver *lang.Type, name string, space facts.Space) {
	if q.Settled() {
		return
	}
	offer := func(level []lang.Meaning) {
		q.Rival(receiver.Is(lang.Outside) && slices.ContainsFunc(level, func(m lang.Meaning) bool { return !m.Symbols[0].Unit.Prelude && k.TakesAnything(m.Symbols[0]) }))
		k.offerApplying(q, site, receiver, level)
	}
	isExtension := func(s lang.Symbol) bool { return !isNoExtension(s) && isInSpace(s, space) }
	if space.Meets(facts.Functions) {
		offer(k.Meanings(nominal.Keep(k.localsBefore(site, name, facts.Functions), isExtension)))
		k.offerReceivingValue(q, site, k.Lookup(site, name, facts.Values|localOnly))
	}
	if slices.ContainsFunc(k.Declaring(name), func(s lang.Symbol) bool {
		return s.IsMember() && (isExtension(s) || s.Kind().IsData() && site.Call().ID != 0)
	}) {
		k.offerMemberExtensions(q, site, name, space, offer)
	}
	for _, l := range k.levels(site.Unit, name) {
		offer(k.meanings(l, isExtension))
		q.Beside(unknownType(l.outside))
	}
	if k.mayHave(receiver, name) && slices.ContainsFunc(q.Meaning().Symbols, func(s lang.Symbol) bool { return !s.Unit.Prelude && !s.IsMember() }) {
		q.Beside(lang.Typed(nil))
	}
}

// offerApplying offers extensions, of which a property will do for a call only if it can be called.
func (k *rules) offerApplying(q *nominal.Search, site lang.Site, receiver *lang.Type, level []lang.Meaning) {
	q.OfferExtensions(receiver, nominal.Keep(level, func(m lang.Meaning) bool {
		isOtherNumber := receiver.IsStandard("Int") && takesIntLiteral(k.Mean(nominal.ReceiverOf(m.Symbols[0])).Type) // a receiver is never converted
		return !isOtherNumber && (nominal.IsFunction(m) || k.canCall(site.Call(), m.Type) != lang.No)
	})...)
}

func unknownType(m lang.Meaning) lang.Meaning {
	if m.IsAbsent() {
		return m
	}
	return lang.Typed(nil)
}

// offerReceivingValue offers a value whose type is a function with a receiver.
func (k *rules) offerReceivingValue(q *nominal.Search, site lang.Site, m lang.Meaning) {
	if site.Call().ID != 0 && m.Found() && m.Type.Is(lang.Func) && len(m.Type.Symbol.Decl().Marks) > 0 && !nominal.IsFunction(m) {
		q.Add(m, k.canCall(site.Call(), m.Type))
	}
}

func (k *rules) offerMemberExtensions(q *nominal.Search, site lang.Site, name string, space facts.Space, offer func([]lang.Meaning)) {
	for _, around := range k.receivers(site) {
		switch {
		case around.isClass:
		case around.typ == nil && slices.ContainsFunc(k.Declaring(name), func(s lang.Symbol) bool { return s.IsMember() && !isNoExtension(s) }):
			q.Beside(lang.Meaning{})
		case around.typ != nil:
			offer(k.walk(site, around.typ, name, space, true).Found)
			for _, m := range k.walk(site, around.typ, name, facts.Values, false).Found {
				k.offerReceivingValue(q, site, m)
			}
		}
	}
}
