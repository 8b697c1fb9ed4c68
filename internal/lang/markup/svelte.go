package markup

import (
	"slices"
	"strings"

	"tenon/internal/facts"
)

// word returns the first word of a stretch of code, and what follows the space after it.
func (s *scanner) word(at facts.Span) (string, facts.Span) {
	at = s.trimmed(at)
	end := int(at.Start) + 1
	for end < int(at.End) && isLetter(s.source[end]) {
		end++
	}
	end = min(end, int(at.End))
	return string(s.source[at.Start:end]), s.trimmed(span(end, int(at.End)))
}

// svelteTag reads what stood between braces.
func (s *scanner) svelteTag(inside facts.Span) {
	word, rest := s.word(inside)
	switch {
	case word == "#snippet":
		s.snippet(rest)
	case strings.HasPrefix(word, "#"):
		s.push(opened{name: word, at: int(inside.Start)})
		s.blockHead(word, rest)
	case strings.HasPrefix(word, ":"):
		s.branch(word, rest)
	case len(word) > 1 && word[0] == '/' && rest.Empty():
		s.close("#"+word[1:], int(inside.Start))
	case word == "@const":
		s.scope()
		s.add(Expression, facts.Span{Start: s.trimmed(inside).Start + 1, End: inside.End})
	case strings.HasPrefix(word, "@"):
		s.add(Expression, rest)
	default:
		s.add(Expression, inside)
	}
}

func (s *scanner) blockHead(word string, head facts.Span) {
	switch word {
	case "#each":
		s.each(head)
	case "#await":
		promise, pattern, _ := s.cut(head, "then", "catch")
		s.add(Expression, promise)
		s.scope()
		s.add(Pattern, pattern)
	default:
		s.add(Expression, head)
	}
}

// each reads "list as item, index (key)".
func (s *scanner) each(head facts.Span) {
	list, rest, found := s.cut(head, "as")
	for _, more, again := s.cut(rest, "as"); again != ""; _, more, again = s.cut(rest, "as") { // the first was TypeScript's
		list.End, rest = more.Start-uint32(len(" as ")), more
		if more.Empty() {
			break
		}
	}
	kind := Items
	if found == "" {
		list.End = uint32(Skip(s.source[:head.End], int(head.Start), ","))
		rest.Start, kind = min(list.End+1, head.End), Pattern
	}
	s.add(Expression, list)
	s.scope()
	key := Skip(s.source[:rest.End], int(rest.Start), "(")
	s.add(kind, span(int(rest.Start), key))
	s.add(Expression, span(min(key+1, int(rest.End)), Skip(s.source[:rest.End], key+1, ")")))
}

// snippet reads "name(parameters)".
func (s *scanner) snippet(head facts.Span) {
	parameters := Skip(s.source[:head.End], int(head.Start), "(<")
	s.scope()
	s.add(Pattern, span(int(head.Start), parameters))
	s.push(opened{name: "#snippet", at: int(head.Start)})
	s.scope()
	s.add(Pattern, span(Skip(s.source[:head.End], parameters, "("), int(head.End)))
}

// branch reads ":else", ":then" or ":catch", which do not see the bindings before them.
func (s *scanner) branch(word string, rest facts.Span) {
	nearest := max(0, len(s.open)-maxNesting)
	for i, o := range slices.Backward(s.open[nearest:]) {
		if strings.HasPrefix(o.name, "#") {
			s.closeDownTo(nearest + i + 1)
			s.unscope()
			if _, condition := s.word(rest); word == ":else" {
				s.add(Expression, condition)
			} else {
				s.scope()
				s.add(Pattern, rest)
			}
			return
		}
	}
	s.complain(int(rest.Start), "a branch outside any block")
}

func (s *scanner) svelteAttributes(t tag) {
	isComponent := s.isComponent(t.name)
	if isComponent {
		s.add(Component, t.name)
	}
	var lets []facts.Span
	for _, a := range t.attributes {
		directive, argument := s.svelteDirective(a.name)
		switch {
		case a.name.Empty():
			s.bareAttribute(a.braced[0])
		case directive == "let" && len(a.braced) > 0:
			lets = append(lets, a.braced[0])
		case directive == "let":
			lets = append(lets, argument)
		default:
			s.svelteAttribute(a, directive, argument, isComponent)
		}
	}
	for _, pattern := range lets {
		s.scope()
		s.add(Pattern, pattern)
	}
}

func (s *scanner) svelteAttribute(a attribute, directive string, argument facts.Span, onComponent bool) {
	switch directive {
	case "use", "transition", "in", "out", "animate":
		s.add(Name, argument)
	case "bind", "class", "style":
		if !a.hasValue {
			s.add(Directive, argument)
		}
	}
	if onComponent && (directive == "" || directive == "bind") {
		s.add(Prop, argument)
	}
	for _, inside := range a.braced {
		s.add(Expression, inside)
	}
}

// svelteDirective parts "on:click|once" into "on" and "click". A plain attribute is its own argument.
func (s *scanner) svelteDirective(name facts.Span) (directive string, argument facts.Span) {
	directive, rest, found := strings.Cut(s.text(name), ":")
	if !found {
		return "", name
	}
	start := int(name.End) - len(rest)
	rest, _, _ = strings.Cut(rest, "|")
	return directive, span(start, start+len(rest))
}

func (s *scanner) bareAttribute(inside facts.Span) {
	inside = s.trimmed(inside)
	switch text := s.text(inside); {
	case strings.HasPrefix(text, "..."):
		s.add(Expression, facts.Span{Start: inside.Start + 3, End: inside.End})
	case strings.HasPrefix(text, "@"):
		_, rest := s.word(inside)
		s.add(Expression, rest)
	default:
		s.add(Shorthand, inside)
	}
}
