package ruby

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
)

// parts reads the children of n, and returns the last one's value.
func (x *extractor) parts(n syntax.Node) (last facts.ExprID) {
	for part := range n.Parts() {
		if part.Kind() != "heredoc_body" {
			last = x.expression(part)
		}
	}
	return last
}

// literalClass returns the class of the value that a kind of node writes out.
func literalClass(kind string) string {
	switch kind {
	case "string", "chained_string":
		return "String"
	case "array", "string_array", "symbol_array":
		return "Array"
	case "hash":
		return "Hash"
	case "integer":
		return "Integer"
	case "regex":
		return "Regexp"
	case "nil", "false":
		return null
	}
	return ""
}

// expression reads any node, and returns what is known of its value.
func (x *extractor) expression(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "identifier":
		return x.identifier(n)
	case "self":
		return x.self
	case "super":
		return x.Call(x.super(n))
	case "constant", "class_variable", "global_variable":
		return x.Name(n, facts.AsValue, constants|x.extraSpace)
	case "scope_resolution":
		return x.scoped(n)
	case "instance_variable":
		return x.memberIn(x.self, facts.Span{Start: n.Start() + 1, End: n.End()}, facts.AsValue, ivars)
	case "call":
		return x.call(n)
	case "assignment", "operator_assignment":
		return x.assignment(n)
	case "body_statement", "parenthesized_statements", "begin", "argument_list":
		return x.parts(n)
	case "binary":
		return x.binary(n)
	case "conditional":
		x.expression(n.Child("condition"))
		return x.Either(x.expression(n.Child("consequence")), x.expression(n.Child("alternative")))
	case "simple_symbol", "bare_symbol":
		x.symbol(n)
	case "pair":
		x.pair(n, 0)
	case "heredoc_beginning":
		x.parts(x.heredocs[n])
	default:
		x.statement(n)
	}
	if class := literalClass(n.Kind()); class != "" {
		return x.Literal(class)
	}
	return 0
}

// statement reads the nodes of whose value nothing is known.
func (x *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "class":
		x.classDeclaration(facts.Class, n)
	case "module":
		x.classDeclaration(facts.Module, n)
	case "singleton_class":
		x.singletonClass(n)
	case "method", "singleton_method":
		x.methodDefinition(n)
	case "alias":
		x.alias(n, n.Child("name"), n.Child("alias"))
	case "undef":
		for part := range n.Parts() {
			name, space := methodName(part)
			x.memberIn(x.definee(), name, facts.AsValue, space)
		}
	case "return":
		x.returned(n.Part(0))
	case "lambda":
		x.block(n.Child("body"), n.Child("parameters"), x.selfInBlock("lambda", 0))
	case "block", "do_block":
		x.block(n, n.Child("parameters"), 0)
	case "string", "delimited_symbol":
		scripting.NoteInterpolated(x.Builder, n, "string_content")
		scripting.NoteFormat(x.Builder, plainText(n))
		x.parts(n)
	case "exception_variable":
		x.assign(n, 0)
	case "for", "in_clause", "match_pattern", "test_pattern":
		x.matching(n)
	default:
		x.parts(n)
	}
}

func (x *extractor) matching(n syntax.Node) {
	for part := range n.Parts() {
		switch {
		case part.Field() != "pattern":
			x.expression(part)
		case n.Kind() == "for":
			x.assign(part, 0)
		default:
			x.pattern(part)
		}
	}
}

func (x *extractor) returned(values syntax.Node) {
	value := x.parts(values)
	switch {
	case !values.Exists():
		value = x.Literal(null)
	case values.Part(1).Exists():
		value = 0
	}
	if x.method != nil {
		x.method.results = append(x.method.results, value)
	}
}

func (x *extractor) identifier(n syntax.Node) facts.ExprID {
	switch {
	case x.locals.find(n.Bytes()) != nil:
		return x.Name(n, facts.AsValue, locals)
	case x.inBody && x.macro(n, n.Text(), nil):
		return 0
	}
	return x.Call(x.Member(x.self, n, facts.AsCall, methods))
}

func (x *extractor) scoped(n syntax.Node) facts.ExprID {
	scope := x.Literal("Object")
	if n.Child("scope").Exists() {
		scope = x.expression(n.Child("scope"))
	}
	return x.Member(scope, n.Child("name"), facts.AsValue, constants)
}

func (x *extractor) binary(n syntax.Node) facts.ExprID {
	left, right := x.expression(n.Child("left")), x.expression(n.Child("right"))
	switch operator := n.Child("operator").Kind(); {
	case operator == "||":
		return x.Either(left, right)
	case operator == "+":
		scripting.NoteFragment(x.Builder, plainText(n.Child("left")), true)
		scripting.NoteFragment(x.Builder, plainText(n.Child("right")), false)
	case operator == "=~" && n.Child("left").Kind() == "regex":
		x.captures(n.Child("left"))
	}
	return 0
}

func isConstant(n syntax.Node) bool { return n.Kind() == "constant" || n.Kind() == "scope_resolution" }

// bound returns a receiver whose methods are taken as they are, not as overridden.
func (x *extractor) bound(receiver facts.ExprID) facts.ExprID {
	return x.Operator(lang.Super, receiver)
}

// receiver reads what stands before a dot, or with nothing there, returns self.
func (x *extractor) receiver(n syntax.Node) facts.ExprID {
	switch {
	case !n.Exists():
		return x.self
	case isConstant(n):
		return x.bound(x.expression(n))
	}
	return x.expression(n)
}

func (x *extractor) call(n syntax.Node) facts.ExprID {
	object, name := n.Child("receiver"), n.Child("method")
	word, args := name.Text(), slices.Collect(n.Child("arguments").Parts())
	if !object.Exists() {
		if x.inBody && x.macro(n, word, args) {
			return 0
		}
		x.require(n, word, args)
	}
	x.noteLookup(object, word, args)
	receiver, callee := x.receiver(object), facts.ExprID(0)
	if name.Kind() == "super" {
		callee = x.super(name)
	} else {
		callee = x.Member(receiver, name, facts.AsCall, methods)
	}
	isNew := word == "new" && isConstant(object)
	if isNew {
		callee = x.Expr(receiver).X
	}
	values := x.arguments(args, receiver, callee)
	if block := n.Child("block"); block.Exists() {
		x.block(block, block.Child("parameters"), x.selfInBlock(word, callee))
	}
	switch {
	case isNew:
		return x.New(callee, values...)
	case word == "class" && object.Exists():
		return x.Operator(classOf, receiver)
	case word == "freeze" || word == "dup" || word == "tap":
		return receiver
	}
	return x.Call(callee, values...)
}

func (x *extractor) arguments(args []syntax.Node, receiver, callee facts.ExprID) (values []facts.ExprID) {
	for i, arg := range args {
		name, space := quotedName(arg)
		switch {
		case arg.Kind() == "pair":
			x.pair(arg, callee)
		case i == 0 && !name.Empty() && namesMethod()[x.NameOf(callee)]:
			x.memberIn(receiver, name, facts.AsValue, space|guessed)
		case arg.Kind() != "heredoc_body":
			values = append(values, x.expression(arg))
		}
	}
	return values
}

var namesMethod = sync.OnceValue(func() map[string]bool {
	return lang.SetOf("send __send__ public_send try try! respond_to? method public_method")
})

func (x *extractor) pair(n syntax.Node, callee facts.ExprID) {
	key, value := n.Child("key"), n.Child("value")
	if key.Kind() != "hash_key_symbol" {
		x.expression(key)
	} else if callee != 0 {
		x.Member(callee, key, facts.AsWrite, keywords)
	}
	switch {
	case value.Exists():
		x.expression(value)
	case x.locals.find(key.Bytes()) != nil:
		x.Name(key, facts.AsValue, locals|guessed) // a rename would change the key too
	default:
		x.Member(x.self, key, facts.AsCall, methods|guessed)
	}
}

// symbol takes a symbol for the name of a method, variable or constant, unless it
// is a key or is compared.
func (x *extractor) symbol(n syntax.Node) {
	name, space := methodName(n)
	parent := n.Parent()
	switch {
	case name.Empty():
		x.parts(n)
		return
	case n.Field() == "key", lang.Among(parent.Kind(), "element_reference binary pattern"):
		return
	case parent.Kind() == "argument_list" && lang.Among(parent.Parent().Child("method").Text(), "fetch key? has_key? dig delete include?"):
		return
	}
	switch text := string(x.Source()[name.Start:name.End]); {
	case strings.HasPrefix(text, "@") && !strings.HasPrefix(text, "@@"):
		name.Start, space = name.Start+1, ivars
	case unicode.IsUpper(rune(text[0])):
		space = constants
	}
	x.memberIn(0, name, facts.AsValue, space|guessed)
}

// keepsSelf holds the methods of Ruby's own that run a block as it is.
var keepsSelf = sync.OnceValue(func() map[string]bool {
	return lang.SetOf(`all? any? assert_raise assert_raises catch chunk_while collect count cycle delete_if detect downto drop_while each
		each_char each_cons each_entry each_index each_key each_line each_pair each_slice each_value each_with_index each_with_object fetch
		filter filter_map find find_all find_index flat_map foreach grep group_by gsub gsub! inject keep_if loop map map! max_by min_by
		mktmpdir none? one? open partition reduce reject reject! reverse_each scan select select! sort sort_by sort_by! step sub sub! sum
		synchronize take_while tap then times to_h transform_keys transform_values uniq upto with_index with_object yield_self zip`)
})

// selfInBlock returns what self is in a block that is given to the method callee.
func (x *extractor) selfInBlock(word string, callee facts.ExprID) facts.ExprID {
	if keepsSelf()[word] || x.method != nil && word == "lambda" {
		return x.self
	}
	return x.Operator(inBlock, x.self, callee)
}

// block reads a block. One that defines methods is the body of a class that is not known.
func (x *extractor) block(n, parameters syntax.Node, self facts.ExprID) {
	outer, body := x.context, n.Child("body")
	isClass := self != x.self && (body.Has("method") || body.Has("singleton_method"))
	if isClass {
		d := x.DeclareAs(facts.Class, "", facts.Span{Start: n.Start()})
		d.Bases = []facts.ExprID{0}
		x.enterClass(d)
	} else {
		x.Push(facts.Block)
		x.inBody, x.locals = x.inBody && self == x.self, &localScope{outer: outer.locals}
	}
	x.self = self
	x.parameters(parameters, facts.Variable)
	x.parts(body)
	if isClass {
		x.leaveClass(outer)
		return
	}
	x.Pop()
	x.context = outer
}
