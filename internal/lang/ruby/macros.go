package ruby

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
)

// macro reads a call in a class's body that declares something, and reports whether n is one.
func (x *extractor) macro(n syntax.Node, name string, args []syntax.Node) bool {
	switch name {
	case "attr", "attr_reader":
		x.attributes(n, args, methods|ivars)
	case "attr_writer":
		x.attributes(n, args, setters|ivars)
	case "attr_accessor":
		x.attributes(n, args, methods|setters|ivars)
	case includes, prepends, extends:
		x.mixins(name, args)
	case "private", "public", "protected", "module_function", "private_class_method", "public_class_method":
		x.visibility(name, args)
	case "private_constant", "deprecate_constant":
		for _, arg := range args {
			span, _ := methodName(arg)
			x.memberIn(x.Refer(x.class.Draft), span, facts.AsValue, constants)
		}
	case "alias_method":
		return len(args) == 2 && x.alias(n, args[0], args[1])
	case "define_method":
		return len(args) == 1 && x.defineMethod(n, args[0])
	case "delegate", "def_delegators", "def_delegator":
		x.delegators(n, name, args)
	default:
		return false
	}
	return true
}

func (x *extractor) memberIn(receiver facts.ExprID, name facts.Span, role facts.Role, space facts.Space) facts.ExprID {
	if name.Empty() {
		return 0
	}
	return x.MemberAt(receiver, string(x.Source()[name.Start:name.End]), name.Start, role, space)
}

// quotedName is methodName for an argument, where an identifier is a value.
func quotedName(n syntax.Node) (facts.Span, facts.Space) {
	if n.Kind() == "identifier" || n.Kind() == "constant" {
		return facts.Span{}, 0
	}
	return methodName(n)
}

// definee returns what has the methods that are defined here.
func (x *extractor) definee() facts.ExprID {
	switch {
	case x.class == nil || x.object != 0:
		return x.object
	case x.flags.Has(facts.Static):
		return x.bound(x.Refer(x.class.Draft))
	}
	return x.bound(x.Instance(x.Refer(x.class.Draft)))
}

func (x *extractor) attributes(n syntax.Node, args []syntax.Node, space facts.Space) {
	for _, arg := range args {
		name, _ := quotedName(arg)
		if name.Empty() {
			x.expression(arg)
			continue
		}
		d := x.declareMember(facts.Property, name, space)
		if x.list(d, n, n.End()); space&setters != 0 {
			x.assigned.Add(d, 0)
		}
		if space&methods == 0 {
			d.Listed.Overload = "="
		}
	}
}

func (x *extractor) mixins(how string, args []syntax.Node) {
	if how == includes && x.flags.Has(facts.Static) {
		how = extends
	}
	x.extraSpace = early
	for _, arg := range slices.Backward(args) {
		x.class.Bases = append(x.class.Bases, x.Operator(how, x.AsBase(x.expression(arg))))
	}
	x.extraSpace = 0
}

func (x *extractor) visibility(word string, args []syntax.Node) {
	flags := x.flags & facts.Static
	switch word {
	case "private":
		flags |= facts.Private
	case "module_function":
		flags |= bothSides
	case "private_class_method":
		flags = facts.Static | facts.Private
	case "public_class_method":
		flags = facts.Static
	}
	outer := x.flags
	if x.flags = flags; len(args) == 0 {
		return
	}
	for _, arg := range args {
		name, space := quotedName(arg)
		if x.memberIn(x.definee(), name, facts.AsValue, space) == 0 {
			x.expression(arg)
		}
		for _, d := range x.class.members {
			if d.Name == string(x.Source()[name.Start:name.End]) && d.Space&space != 0 && d.Flags&facts.Static == flags&facts.Static {
				d.Flags = withVisibility(d.Flags, flags)
			}
		}
	}
	x.flags = outer
}

func withVisibility(flags, visibility facts.Flags) facts.Flags {
	if visibility.Has(facts.Private) {
		return flags&^facts.Exported | facts.Private
	}
	return flags&^facts.Private | facts.Exported | visibility
}

// alias declares a method of its own, which uses the one that it copies.
func (x *extractor) alias(n, fresh, old syntax.Node) bool {
	read := quotedName
	if n.Kind() == "alias" {
		read = methodName
	}
	name, space := read(fresh)
	copied, copiedSpace := read(old)
	if name.Empty() || copied.Empty() {
		return false
	}
	x.memberIn(x.definee(), copied, facts.AsValue, copiedSpace)
	x.list(x.declareMember(facts.Method, name, space), n, n.End())
	return true
}

func (x *extractor) defineMethod(n, arg syntax.Node) bool {
	name, space := quotedName(arg)
	if name.Empty() {
		return false
	}
	outer, block := x.context, n.Child("block")
	d := x.declareMember(facts.Method, name, space)
	x.list(d, n, n.Child("arguments").End())
	x.enterMethod(d)
	x.locals = &localScope{outer: outer.locals}
	x.parameters(block.Child("parameters"), facts.Parameter)
	x.parts(block.Child("body"))
	x.Pop()
	x.context = outer
	return true
}

// delegators declares methods that pass a call on to some object's namesake.
func (x *extractor) delegators(n syntax.Node, word string, args []syntax.Node) {
	isPrefixed := slices.ContainsFunc(args, func(arg syntax.Node) bool { return arg.Child("key").Is("prefix") })
	for i, arg := range args {
		name, space := quotedName(arg)
		isDeclared := !isPrefixed && (word == "delegate" || word == "def_delegators" && i > 0 || i == len(args)-1)
		if isDeclared && !name.Empty() {
			x.list(x.declareMember(facts.Method, name, space), n, n.End())
		}
		if word != "def_delegator" || i < 2 {
			x.expression(arg)
		}
	}
}

// isRecord reports whether n makes a class from the names of its attributes.
func isRecord(n syntax.Node) bool {
	receiver, name := n.Child("receiver"), n.Child("method")
	return receiver.Is("Struct") && name.Is("new") || receiver.Is("Data") && name.Is("define")
}

func (x *extractor) recordMembers(n syntax.Node) {
	if !isRecord(n) {
		return
	}
	for arg := range n.Child("arguments").Parts() {
		if arg.Kind() == "simple_symbol" {
			x.attributes(arg, []syntax.Node{arg}, methods|setters)
		} else {
			x.expression(arg)
		}
	}
}

// constantAssignment declares a constant, or the class that it is given.
func (x *extractor) constantAssignment(n, name, value syntax.Node) {
	isClass := value.Child("receiver").Is("Class") && value.Child("method").Is("new")
	if !isClass && !isRecord(value) {
		d := x.declareConstant(facts.Constant, n, name, n.End())
		if d.Listed.Body = facts.SpanOf(value); name.Kind() == "class_variable" || name.Kind() == "global_variable" {
			d.Kind = facts.Variable
			x.expression(value)
			return
		}
		if d.Listed.Range.End > n.End() {
			d.Listed.Body = facts.Span{} // a here-document, whose text lies apart
		}
		d.Value = x.expression(value)
		return
	}
	block := value.Child("block")
	d := x.declareConstant(facts.Class, n, name, max(value.Child("method").End(), value.Child("arguments").End()))
	d.Listed.Body = scripting.Between(x.Builder, max(block.FirstChild().End(), block.Child("parameters").End()), block)
	if base := value.Child("arguments").Part(0); !isClass {
		d.Bases = append(d.Bases, x.superclass(value))
	} else if base.Exists() {
		d.Bases = append(d.Bases, x.superclass(base))
	}
	outer := x.enterClass(d)
	x.recordMembers(value)
	x.parameters(block.Child("parameters"), facts.Variable)
	x.parts(block.Child("body"))
	x.leaveClass(outer)
}

// require reads a call that loads a file by a path that is written out.
func (x *extractor) require(n syntax.Node, word string, args []syntax.Node) {
	if len(args) == 0 || word != "require" && word != "require_relative" && word != "autoload" && word != "load" {
		return
	}
	last := args[len(args)-1]
	if last.Kind() != "string" || last.Part(0).Kind() != "string_content" || last.Part(1).Exists() {
		return
	}
	specifier, prefix := last.Part(0).Text(), ""
	if word == "require_relative" {
		prefix = "./"
	}
	d := x.DeclareAs(facts.Import, "", facts.Span{})
	d.Value = x.Module(prefix+specifier, last.Start())
	x.Imported(d, specifier, n, last)
}
