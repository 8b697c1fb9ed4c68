package scripting

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/lang"
	"tenon/internal/text"
)

// IsQuoted reports whether the name is all of a string or, given a separator, a part of
// a qualified name that is.
func IsQuoted(p lang.Passage, separator string) bool {
	before, after := p.Before, p.After
	if separator != "" {
		isPart := func(c rune) bool { return strings.ContainsRune(separator, c) || IsWord("_"+string(c)) }
		before, after = bytes.TrimRightFunc(before, isPart), bytes.TrimLeftFunc(after, isPart)
	}
	return len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[0] && (after[0] == '"' || after[0] == '\'')
}

// IsInTemplate reports whether the name stands in a tag, as Liquid, Twig, Blade, ERB and EEx write them.
func IsInTemplate(p lang.Passage) bool {
	const longestTag = 400
	before := p.Before[max(int(p.Node.Parent().Start()), len(p.Before)-longestTag):]
	return slices.ContainsFunc([][2]string{{"{{", "}}"}, {"{%", "%}"}, {"<%", "%>"}, {"{!!", "!!}"}}, func(tag [2]string) bool {
		return bytes.LastIndex(before, []byte(tag[0])) > bytes.LastIndex(before, []byte(tag[1]))
	})
}

// MayBeEvaluated reports whether the file calls one of the functions, which have spaces
// between them. Any of its strings may then end up in the code that it runs.
func MayBeEvaluated(p lang.Passage, functions string) bool {
	for name := range strings.FieldsSeq(functions) {
		for _, code := range [][]byte{p.Before, p.After} {
			for at := range text.Occurrences(code, name) {
				if rest := bytes.TrimLeft(code[at+len(name):], " "); len(rest) > 0 && bytes.ContainsAny(rest[:1], `("'<[%~`) {
					return true
				}
			}
		}
	}
	return false
}

// IsCalled reports whether the name is written as a call of a member.
func IsCalled(p lang.Passage) bool {
	return bytes.HasPrefix(p.After, []byte("(")) && (bytes.HasSuffix(p.Before, []byte(".")) || bytes.HasSuffix(p.Before, []byte(":")))
}
