package kotlin

import (
	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// label reads the name after "this@", "super@" or "return@", unless the code gives a lambda that label.
func (x *extractor) label(name syntax.Node) {
	if !name.Exists() {
		return
	}
	for around := name.Parent(); around.Exists(); around = around.Parent() {
		if around.ChildOfKind("label").Is(name.Text() + "@") {
			return
		}
	}
	x.name(name, facts.AsValue, labels)
}

// labelled returns what a label is named after: the declaration around it, or else
// the callee that the lambda around it is passed to.
func labelled(label lang.Site) (declaration lang.Symbol, callee lang.Site) {
	for around := label.Enclosing(); around.Exists(); around = around.Parent() {
		if around.Name() == label.Name() {
			return around, lang.Site{}
		}
		if around.Has(literal) && calleeOf(around).Name() == label.Name() {
			return lang.Symbol{}, calleeOf(around)
		}
	}
	return lang.Symbol{}, lang.Site{}
}

func (k *rules) label(site lang.Site) lang.Meaning {
	declaration, callee := labelled(site)
	if declaration.Exists() {
		return k.Mean(declaration)
	}
	return k.Eval(callee)
}
