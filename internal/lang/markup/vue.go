package markup

import (
	"bytes"
	"strings"

	"tenon/internal/facts"
)

func (s *scanner) interpolation() {
	s.at += len("{{")
	start := s.at
	if end := s.skipPast("}}", "an interpolation that never ends"); end >= 0 {
		s.add(Expression, span(start, end))
	}
}

func (s *scanner) vueAttributes(t tag) {
	// A condition is tested outside the loop on its own element.
	for _, name := range []string{"v-if", "v-else-if"} {
		s.add(Expression, t.valueOf(s, name))
	}
	if pattern, list, word := s.cut(t.valueOf(s, "v-for"), "in", "of"); word != "" {
		s.add(Expression, list)
		s.scope()
		s.add(Items, pattern)
	}
	isComponent := s.isComponent(t.name) || strings.Contains(s.text(t.name), "-")
	if s.isComponent(t.name) {
		s.add(Component, t.name)
	}
	var slots []facts.Span
	for _, a := range t.attributes {
		switch directive, argument := s.directive(a.name); directive {
		case "v-if", "v-else-if", "v-for":
		case "v-slot", "slot-scope":
			s.vueArgument(argument, false)
			slots = append(slots, a.value)
		case "ref":
			s.add(Name, a.value)
		default:
			s.vueAttribute(a, directive, argument, isComponent)
		}
	}
	for _, pattern := range slots {
		s.scope()
		s.add(Pattern, pattern)
	}
}

func (s *scanner) vueAttribute(a attribute, directive string, argument facts.Span, onComponent bool) {
	if !strings.HasPrefix(directive, "v-") {
		s.vueArgument(a.name, onComponent)
		return
	}
	s.vueArgument(argument, onComponent && (directive == "v-bind" || directive == "v-model"))
	if a.hasValue {
		s.add(Expression, a.value)
	} else if directive == "v-bind" {
		s.add(Directive, argument)
	}
}

func (s *scanner) vueArgument(argument facts.Span, isProp bool) {
	if text := s.text(argument); strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		s.add(Expression, facts.Span{Start: argument.Start + 1, End: argument.End - 1})
	} else if isProp {
		s.add(Prop, argument)
	}
}

var vueShorthands = map[byte]string{':': "v-bind", '.': "v-bind", '@': "v-on", '#': "v-slot"}

// directive returns an attribute's name in full, and its argument without the modifiers.
func (s *scanner) directive(name facts.Span) (directive string, argument facts.Span) {
	text, start := s.text(name), int(name.Start)+1
	if directive = vueShorthands[text[0]]; directive == "" {
		directive, _, _ = strings.Cut(text, ":")
		start = min(int(name.End), start+len(directive))
		directive, _, _ = strings.Cut(directive, ".")
	}
	return directive, span(start, Skip(s.source[:name.End], start, "."))
}

// style finds the expressions that Vue binds into a style sheet.
func (s *scanner) style(content facts.Span) {
	const call = "v-bind("
	code := s.source[:content.End]
	for at := int(content.Start); s.dialect == Vue && at < len(code); {
		skipped := bytes.Index(code[at:], []byte(call))
		if skipped < 0 {
			return
		}
		start := at + skipped + len(call)
		at = Skip(code, start, ")")
		inside := s.trimmed(span(start, at))
		if text := s.text(inside); len(text) > 1 && (text[0] == '"' || text[0] == '\'') {
			inside = facts.Span{Start: inside.Start + 1, End: inside.End - 1}
		}
		s.add(Expression, inside)
	}
}
