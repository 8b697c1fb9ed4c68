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

// IsGivenTo reports whether the string that holds the name starts on a line with one of
// the functions, which have spaces between them.
func IsGivenTo(p lang.Passage, functions string) bool {
	if !strings.HasSuffix(p.Node.Kind(), "_content") {
		return false
	}
	before := p.Before[:p.Node.Parent().Start()]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return slices.ContainsFunc(strings.Fields(functions), func(name string) bool { return text.HasWord(line, name) })
}
