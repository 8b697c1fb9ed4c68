package main

import (
	"regexp"
	"slices"
	"strings"

	"tenon/internal/dev/accuracy/truth"
	"tenon/internal/syntax"
)

// configuration holds the settings of one compilation, as rustc prints them.
type configuration []string

// holds evaluates the predicates in the brackets of a cfg, and returns each result.
func (c configuration) holds(list syntax.Node) (results []bool) {
	for n := range list.Parts() {
		if n.Kind() != "identifier" {
			continue
		}
		switch next := n.Next(); {
		case n.Is("all"):
			results = append(results, !slices.Contains(c.holds(next), false))
		case n.Is("any"):
			results = append(results, slices.Contains(c.holds(next), true))
		case n.Is("not"):
			results = append(results, !slices.Contains(c.holds(next), true))
		case next.Is("="):
			results = append(results, slices.Contains(c, n.Text()+"="+next.Next().Text()))
		default:
			results = append(results, slices.Contains(c, n.Text()))
		}
	}
	return results
}

func (f *file) isSwitchedOff(attribute syntax.Node) bool {
	name := attribute.Part(0)
	return !slices.ContainsFunc(f.configurations, func(c configuration) bool {
		if name.Is("test") || name.Is("bench") {
			return slices.Contains(c, "test")
		}
		return !name.Is("cfg") || !slices.Contains(c.holds(attribute.Child("arguments")), false)
	})
}

type span struct{ start, end uint32 }

func (s span) holds(offset uint32) bool { return s.start <= offset && offset < s.end }

// alwaysExpanded matches the standard macros that never drop their arguments.
var alwaysExpanded = regexp.MustCompile(`^((debug_)?assert(_eq|_ne)?|e?print(ln)?|write(ln)?|format|matches|panic|unreachable|vec)$`)

// qualifying matches what follows the name of an enum or trait that qualifies another.
var qualifying = regexp.MustCompile(`^(::|(<[^;{}()]*>)?>::)`)

// silences returns the records for what rustc says nothing about, and the code
// that it did not compile.
func (p *project) silences(f *file) (records []truth.Record, silent []span) {
	qualifiers := map[string]bool{}
	for _, it := range p.items {
		qualifiers[it.name.Text()] = qualifiers[it.name.Text()] || it.node.Kind() == "enum_item" || it.node.Kind() == "trait_item"
	}
	unknown := func(n syntax.Node) bool {
		if isName(n) && f.uses[n.Start()] == nil {
			records = append(records, truth.Record{Unknown: f.place(n.Start())})
		}
		return true
	}
	f.tree.Root().Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "attribute_item", "inner_attribute_item":
			if f.isSwitchedOff(n.Part(0)) {
				s := span{n.Start(), governed(n).End()}
				silent, records = append(silent, s), append(records, truth.Record{Skip: f.path, From: f.line(s.start), To: f.line(s.end - 1)})
			}
			return false
		case "macro_rule", "macro_invocation":
			if !alwaysExpanded.MatchString(n.Child("macro").Text()) && !f.reportsOn(n) {
				n.Walk(unknown)
				return false
			}
		case "identifier", "type_identifier", "field_identifier":
			isOwn := slices.ContainsFunc(f.items, func(it *item) bool {
				return span{it.node.Start(), it.node.End()}.holds(n.Start()) && n.Is(it.name.Text())
			})
			if isOwn || qualifiers[n.Text()] && qualifying.Match(f.tree.Source[n.End():]) {
				unknown(n)
			}
		}
		return true
	})
	return records, silent
}

// governed returns the node that an attribute applies to.
func governed(attribute syntax.Node) syntax.Node {
	if parent := attribute.Parent(); attribute.Kind() == "inner_attribute_item" || parent.Kind() == "match_arm" || strings.HasSuffix(parent.Kind(), "field_initializer") {
		return parent
	}
	n := attribute
	for (n.Kind() == "attribute_item" || n.IsExtra()) && n.Next().Exists() {
		n = n.Next()
	}
	return n
}

func (f *file) reportsOn(n syntax.Node) (found bool) {
	n.Walk(func(part syntax.Node) bool {
		found = found || f.uses[part.Start()] != nil
		return !found
	})
	return found
}
