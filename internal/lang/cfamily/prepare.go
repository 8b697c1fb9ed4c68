package cfamily

import (
	"cmp"
	"slices"

	"tenon/internal/facts"
)

// regionKind says why the grammar does not see some tokens.
type regionKind uint8

const (
	directiveRegion regionKind = iota
	statementRegion            // a macro that stands for whole statements, or a branch that is left out
	strayRegion                // a conditional directive that lacks its partner; the grammar sees an error
	emptyRegion                // a macro that stands for a statement in code; the grammar sees ";"
	attachedRegion             // a macro or attribute that is part of a declaration
	headerRegion               // a macro that a block follows
	ifRegion                   // one whose block "else" follows; the grammar sees "if(0)"
	argumentRegion             // an argument that is no expression; the grammar sees "0"
	typeRegion                 // the arguments of a macro that stands for a type
)

var standIns = [typeRegion + 1]string{strayRegion: "@", emptyRegion: ";", ifRegion: "if(0)", argumentRegion: "0"}

type region struct {
	tokens
	kind regionKind
}

// layout is a file's tokens, and the parts of it that the grammar does not see.
type layout struct {
	*scanned
	regions []region // in order of their start
	groups  []facts.Span
	kept    tokens // the code less the branches that are left out
}

func layOut(source []byte) *layout {
	s := scan(source)
	c := chooseBranches(s)
	p := &preparer{code: make(tokens, 0, len(s.code)), defined: map[string]bool{}}
	for _, d := range s.directives {
		if c.stray[d.tokens[0].start] {
			p.regions = append(p.regions, region{d.tokens, strayRegion})
		} else {
			p.regions = append(p.regions, region{d.tokens, directiveRegion})
		}
		if d.name() == "define" {
			p.defined[d.at(2).text] = true
		}
	}
	for i := 0; i < len(s.code); {
		first := i
		for i < len(s.code) && c.dropped[i] == c.dropped[first] {
			i++
		}
		if c.dropped[first] {
			p.regions = append(p.regions, region{s.code[first:i], statementRegion})
		} else {
			p.code = append(p.code, s.code[first:i]...)
		}
	}
	p.partner = p.code.partners()
	p.block(0, len(p.code), place{})
	slices.SortFunc(p.regions, func(a, b region) int { return cmp.Compare(a.tokens[0].start, b.tokens[0].start) })
	return &layout{s, p.regions, c.groups, p.code}
}

// prepare blanks what the grammars cannot parse without a preprocessor.
func prepare(source []byte) []byte {
	prepared := slices.Clone(source)
	for _, r := range layOut(source).regions {
		if r.kind == directiveRegion {
			blank(prepared, r.span()) // with the backslashes that join its lines
			continue
		}
		for _, t := range r.tokens {
			blank(prepared, t.span())
		}
		copy(prepared[r.tokens[0].start:], standIns[r.kind])
	}
	return prepared
}

func blank(text []byte, span facts.Span) {
	for i := span.Start; i < span.End; i++ {
		if text[i] != '\n' {
			text[i] = ' '
		}
	}
}
