package python

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

func (x *extractor) imports(statement syntax.Node) {
	x.skipped(statement)
	from := statement.Child("module_name")
	specifier := modulePath(from)
	if statement.Kind() == "future_import_statement" {
		specifier = "__future__"
	}
	if star := statement.ChildOfKind("wildcard_import"); star.Exists() {
		d := x.DeclareAs(facts.Import, facts.Wildcard, facts.Span{})
		d.Value = x.Module(specifier, from.Start())
		x.Imported(d, specifier, statement, star)
	}
	for item := range statement.ChildrenIn("name") {
		name, alias := item, item.Child("alias")
		if item.Kind() == "aliased_import" {
			name = item.Child("name")
		}
		var d *facts.Draft
		switch {
		case statement.Kind() == "future_import_statement":
			d = x.DeclareAs(facts.Import, "", facts.Span{}) // a directive, which nothing need use
		case alias.Exists():
			d = x.define(facts.Import, alias)
		default:
			d = x.define(facts.Import, name.Part(0))
		}
		if statement.Kind() == "import_statement" {
			x.importModule(d, name, alias.Exists())
			x.Imported(d, modulePath(name), statement, item)
			continue
		}
		d.Value = x.Member(x.Module(specifier, from.Start()), name.Part(0), facts.AsImport, 0)
		if alias.Exists() && x.in.kind == moduleScope {
			d.Flags |= facts.Exported // other modules can import it under its new name
		}
		x.Imported(d, specifier, statement, item)
	}
}

func (x *extractor) importModule(d *facts.Draft, name syntax.Node, isAliased bool) {
	d.Value = x.Module(modulePath(name), name.Start())
	if !isAliased && name.Part(1).Exists() {
		d.Value = x.Operator(topLevel, d.Value, x.Module(d.Name, name.Start()))
	}
}

// modulePath returns a dotted or relative name without the space that it may hold.
func modulePath(n syntax.Node) string {
	return strings.Join(strings.FieldsFunc(n.Text(), func(r rune) bool { return r <= ' ' || r == '\\' }), "")
}
