package routes

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// binding gives a name a value: an assignment, a declaration, or a field of a literal.
type binding struct{ target, value syntax.Node }

func bindingsIn(n syntax.Node) (all []binding) {
	var targets []syntax.Node
	values := n.Child("value")
	switch n.Kind() {
	case "assignment", "assignment_expression", "augmented_assignment", "assignment_statement", "short_var_declaration":
		targets, values = listed(n.Child("left")), n.Child("right")
	case "var_spec", "const_spec":
		targets = slices.Collect(n.ChildrenIn("name"))
	case "variable_declarator", "const_item", "static_item", "public_field_definition", "field_definition", "let_declaration", "pair", "field_initializer":
		targets = []syntax.Node{cmp.Or(n.Child("name"), n.Child("property"), n.Child("pattern"), n.Child("key"), n.Child("field"))}
	case "keyed_element":
		targets, values = []syntax.Node{n.Part(0).Part(0)}, n.Part(1).Part(0)
	}
	// The rows of a table share their fields' declarations, but not their values.
	if !values.Exists() || len(targets) == 0 || n.Kind() == "pair" && n.Parent().Parent().Kind() == "array" {
		return nil
	}
	for i, value := range firstOf(listed(values), len(targets)) {
		all = append(all, binding{targets[i], value})
	}
	return all
}

func firstOf(nodes []syntax.Node, most int) []syntax.Node { return nodes[:min(len(nodes), most)] }

func listed(n syntax.Node) []syntax.Node {
	if n.Kind() == "expression_list" || n.Kind() == "pattern_list" {
		return slices.Collect(n.Parts())
	}
	return []syntax.Node{n}
}

// assigned is one assignment to a variable.
type assigned struct {
	// block is the code that runs after it without fail.
	block syntax.Node
	end   uint32
	value value
}

func (r *reader) spotOf(n syntax.Node) spot { return spot{r.unit.Path, n.Start(), n.End()} }

func (r *reader) nameSpot(name syntax.Node) spot {
	return spot{r.unit.Path, name.Start(), name.Start()}
}

func declaredSpot(s lang.Symbol) spot { return spot{s.Unit.Path, s.Decl().At, s.Decl().At} }

// noteFlow records how a node moves values.
func (r *reader) noteFlow(n syntax.Node) {
	for _, b := range bindingsIn(n) {
		r.bind(n, b)
	}
	switch kind := n.Kind(); {
	case isFunction(n):
		r.noteFunction(n)
	case kind == "return_statement" || kind == "return_expression":
		r.noteResult(functionAround(n), listed(n.Part(0))[0])
	case kind == "export_statement" && n.Has("default"):
		exported := r.valueOf(n.Child("value"))
		if declared := n.Child("declaration"); isFunction(declared) {
			exported = value{r.functionSpot(declared)}
		}
		r.give(exportOf(r.unit.Path), exported)
	}
}

func (r *reader) give(holder spot, v value) {
	if v != nil {
		r.flow.at(holder).from = append(r.flow.at(holder).from, v...)
	}
}

func (r *reader) bind(statement syntax.Node, b binding) {
	name, v := lastName(b.target), r.valueOf(b.value)
	if !name.Exists() || v == nil {
		return
	}
	holder, s := r.holderOf(name)
	if b.target.Is("module.exports") {
		r.give(exportOf(r.unit.Path), v)
	} else if b.target.Is("urlpatterns") {
		r.flow.at(exportOf(r.unit.Path)).from = value{holder}
	}
	if s.Kind() != facts.Parameter {
		r.give(holder, v)
	}
	if name == b.target && s.Kind() != facts.Field {
		if statement.Kind() == "augmented_assignment" {
			v = slices.Concat(r.valueOf(name), v)
		}
		r.assign(holder, statement, v)
	}
}

func (r *reader) assign(holder spot, statement syntax.Node, v value) {
	block := blockAround(statement)
	r.assigned[holder] = append(r.assigned[holder], assigned{block, statement.End(), v})
	if !block.Parent().Exists() && holder.file == r.unit.Path && !slices.Contains(v, holder) {
		r.flow.at(holder).from = slices.Clone(v) // others see only what the file leaves there
	}
}

func blockAround(n syntax.Node) syntax.Node {
	for n.Parent().Exists() && !strings.HasSuffix(n.Kind(), "block") && !strings.HasSuffix(n.Kind(), "_case") && n.Kind() != "if_statement" {
		n = n.Parent()
	}
	return n
}

// holderOf returns the declaration of a name, or else the name itself.
func (r *reader) holderOf(name syntax.Node) (spot, lang.Symbol) {
	s := r.declaration(name)
	if site, isUse := r.uses[name.Start()]; !s.Exists() && isUse {
		s = r.resolver.Eval(site).Via
	}
	switch {
	case !s.Exists():
		return r.nameSpot(name), s
	case s.Has(facts.Implied) && s.Name() == "default":
		return exportOf(s.Unit.Path), s
	}
	return declaredSpot(s), s
}

// valueOf returns the value of an expression, or nil for one that cannot hold a router or a function.
func (r *reader) valueOf(n syntax.Node) (v value) {
	if _, isCall := asCall(n); isCall || isFunction(n) {
		return value{r.spotOf(n)}
	}
	switch n.Kind() {
	case "parenthesized_expression", "await", "await_expression", "try_expression", "non_null_expression", "as_expression", "unary_expression", "list_splat", "spread_element":
		return r.valueOf(n.Part(0))
	case "reference_expression":
		return r.valueOf(n.Child("value"))
	case "list", "tuple", "array", "binary_operator":
		for part := range n.Parts() {
			v = append(v, r.valueOf(part)...)
		}
		return v
	case "ternary_expression":
		return slices.Concat(r.valueOf(n.Child("consequence")), r.valueOf(n.Child("alternative")))
	case "identifier", "shorthand_property_identifier", "attribute", "member_expression", "selector_expression", "field_expression", "scoped_identifier":
		return r.valueOfName(n)
	}
	return nil
}

func (r *reader) valueOfName(n syntax.Node) (v value) {
	name := lastName(n)
	holder, s := r.holderOf(name)
	if name == n {
		for _, a := range slices.Backward(r.assigned[holder]) {
			if a.end > n.Start() || functionAround(a.block) != functionAround(n) {
				continue
			}
			if v = append(v, a.value...); n.Start() < a.block.End() {
				return v
			}
		}
	}
	origin := r.originOf(name)
	if f := r.owner(origin); f != nil && f.isApplication(origin) {
		r.flow.at(holder).application = true
	} else if origin != "" && (!s.Exists() || s.Kind() == facts.Import) {
		r.flow.at(holder).foreign = true
	}
	return append(v, holder)
}

// noteCall records the value of a call that no framework explains.
func (r *reader) noteCall(c call) {
	known := r.flow.at(r.spotOf(c.Node))
	if specifier, ok := literal(c.arg(0)); ok && c.name.Is("require") && len(r.imported[specifier]) > 0 {
		known.from = value{exportOf(r.imported[specifier][0])}
		return
	}
	if f, shape := r.makerBehind(c.name); f != nil {
		r.make(f, c, shape.standing, r.pathOf(c.arg(-1, f.prefixKey)))
		return
	}
	in := &invocation{}
	for _, arg := range c.args {
		in.args = append(in.args, r.valueOf(arg))
	}
	for keyword, arg := range c.keywords {
		if in.keywords == nil {
			in.keywords = map[string]value{}
		}
		in.keywords[keyword] = r.valueOf(arg)
	}
	known.call = in
	_, chained := asCall(c.receiver)
	switch {
	case r.declaration(c.name).Exists() || !c.receiver.Exists() && r.originOf(c.name) == "":
		in.callee = r.valueOf(c.callee)
		r.calls = append(r.calls, in)
	case c.name.Is("append") || c.name.Is("extend"):
		if name := lastName(c.receiver); name.Exists() {
			holder, _ := r.holderOf(name)
			r.give(holder, r.valueOf(c.arg(0)))
			r.assign(holder, c.Node, slices.Concat(r.valueOf(c.receiver), r.valueOf(c.arg(0))))
		}
	case chained || holdsValue(r.declaration(lastName(c.receiver))):
		known.from = r.valueOf(c.receiver) // as r.Use(middleware) and r.clone() do
	default:
		known.foreign = true
	}
}

// makerBehind returns the maker of routers that a name is an alias or a subclass of, if any.
func (r *reader) makerBehind(name syntax.Node) (*framework, shape) {
	var origins []string
	if s := r.declaration(name); s.Kind() == facts.Class {
		for _, ancestor := range r.resolver.Ancestors(lang.NamedType(s)) {
			if ancestor.Is(lang.Outside) {
				origins = append(origins, ancestor.Name)
			}
		}
	} else if site, ok := r.use(name); ok && !s.Exists() && r.resolver.Eval(site).Via.Exists() {
		via := r.resolver.Eval(site).Via
		origins = []string{strings.TrimSuffix(r.originOf(name), ".default")}
		if taken := via.Unit.Site(via.Decl().Value); taken.Op() == facts.OpMember && taken.Name() != "default" {
			origins[0] += "." + taken.Name() // a library that no manifest declares has no paths
		}
	}
	for _, origin := range origins {
		if f := r.owner(origin); f != nil && f.shapes[lastPart(origin)].form == makes {
			return f, f.shapes[lastPart(origin)]
		}
	}
	return nil, shape{}
}

func holdsValue(s lang.Symbol) bool { return s.Kind().IsData() || s.Kind() == facts.Parameter }

func functionAround(n syntax.Node) syntax.Node {
	for n = n.Parent(); n.Exists() && !isFunction(n); {
		n = n.Parent()
	}
	return n
}

func (r *reader) functionSpot(n syntax.Node) spot {
	name := n.Child("name")
	if isFunctionLiteral(n) || !name.Exists() {
		return r.spotOf(n)
	}
	if name.Is("__init__") || name.Is("constructor") {
		name = cmp.Or(n.Parent().Parent().Child("name"), name)
	}
	return r.nameSpot(name)
}

func (r *reader) noteFunction(n syntax.Node) {
	fn := &function{}
	declared := slices.Collect(n.Child("parameters").Parts())
	if only := n.Child("parameter"); only.Exists() {
		declared = []syntax.Node{only}
	}
	for i, p := range declared {
		if i == 0 && (p.Is("self") || p.Is("cls") || p.Kind() == "self_parameter") {
			continue
		}
		names := slices.Collect(p.ChildrenIn("name"))
		if names == nil {
			names = []syntax.Node{cmp.Or(p.Child("pattern"), p.Part(0), p)}
		}
		for _, name := range names {
			fn.parameters = append(fn.parameters, parameter{r.nameSpot(name), name.Text()})
		}
	}
	r.flow.at(r.functionSpot(n)).function = fn
	if name := n.Child("name"); name.Exists() && isFunctionLiteral(n) {
		r.give(r.nameSpot(name), value{r.spotOf(n)})
	}
}

// noteEnd records the result of a function that ends in an expression. Its assignments must be known by then.
func (r *reader) noteEnd(n syntax.Node) {
	end := n.Child("body")
	if end.Kind() == "block" && (n.Kind() == "function_item" || n.Kind() == "closure_expression") {
		for end = range end.Parts() {
		}
	}
	r.noteResult(n, end)
}

func (r *reader) noteResult(fn, result syntax.Node) {
	if c, ok := asCall(result); ok && c.name.Is("Ok") {
		result = c.arg(0)
	}
	if fn.Exists() {
		known := r.flow.at(r.functionSpot(fn)).function
		known.results = append(known.results, r.valueOf(result)...)
	}
}
