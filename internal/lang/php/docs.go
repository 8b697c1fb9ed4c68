package php

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// docComment is what a doc comment says of the node after it.
type docComment struct {
	subject syntax.Node
	tags    []docTag
}

// docTag is a line such as "@param Type $variable".
type docTag struct {
	word, variable string
	variableAt     uint32
	typ            facts.ExprID
}

func (c docComment) typeOf(word, variable string) facts.ExprID {
	for _, tag := range c.tags {
		if tag.word == word && (variable == "" || tag.variable == variable) && tag.typ != 0 {
			return tag.typ
		}
	}
	return 0
}

func (x *extractor) docOf(n syntax.Node) docComment {
	if x.doc.subject != n {
		return docComment{}
	}
	return x.doc
}

type docPatterns struct{ tag, variable, name, className *regexp.Regexp }

var docSyntax = sync.OnceValue(func() docPatterns {
	return docPatterns{
		tag:       regexp.MustCompile(`@(?:psalm-|phpstan-)?(param|var|return|throws|property(?:-read|-write)?|mixin|extends|implements|dataProvider|depends)[ \t]+`),
		variable:  regexp.MustCompile(`^[ \t]*&?(?:\.\.\.)?\$(\w+)`),
		name:      regexp.MustCompile(`^\\?[A-Za-z_]\w*(?:\\\w+)*$`),
		className: regexp.MustCompile(`(?:^|[^\w$'":\\-])(\\?[A-Z]\w*(?:\\\w+)*)(\??:[^:])?`),
	}
})

func (x *extractor) comment(n syntax.Node) {
	if !bytes.HasPrefix(n.Bytes(), []byte("/**")) {
		return
	}
	text, doc := n.Text(), docComment{subject: n.Next()}
	for doc.subject.IsExtra() {
		doc.subject = doc.subject.Next()
	}
	for _, match := range docSyntax().tag.FindAllStringSubmatchIndex(text, -1) {
		rest, at := text[match[1]:], n.Start()+uint32(match[1])
		tag, written := docTag{word: text[match[2]:match[3]]}, leadingType(rest)
		if tag.word == "dataProvider" || tag.word == "depends" {
			x.docMethod(written, at)
			continue
		}
		tag.typ = x.docType(written, at)
		if variable := docSyntax().variable.FindStringSubmatchIndex(rest[len(written):]); variable != nil {
			tag.variable, tag.variableAt = rest[len(written):][variable[2]:variable[3]], at+uint32(len(written)+variable[2])
		}
		if doc.tags = append(doc.tags, tag); tag.word == "var" && tag.variable != "" && x.ScopeAt(x.Scope).Kind != facts.Members {
			x.frame.stated = append(x.frame.stated, tag)
			x.noteTest("$"+tag.variable, tag.typ)
		}
	}
	x.doc = doc
}

// docMethod reads the name of a method that a test runner calls.
func (x *extractor) docMethod(name string, at uint32) {
	if x.class != nil && docSyntax().name.MatchString(name) {
		x.MemberAt(x.Self(x.class.Draft), name, at, facts.AsValue, functions)
	}
}

// leadingType returns the type that text starts with.
func leadingType(text string) string {
	const maxType = 2000
	depth := 0
	for i := range min(len(text), maxType) {
		depth += nesting(text[i])
		isVariable := text[i] == '$' && !strings.HasPrefix(text[i:], "$this")
		if depth <= 0 && (text[i] <= ' ' || text[i] == '*' || isVariable) {
			return text[:i]
		}
	}
	return ""
}

func nesting(c byte) int {
	switch c {
	case '<', '(', '{':
		return 1
	case '>', ')', '}':
		return -1
	}
	return 0
}

// lastOutside returns the offset of the last of the separators outside brackets, or -1.
func lastOutside(text, separators string) int {
	last, depth := -1, 0
	for i := range len(text) {
		if depth += nesting(text[i]); depth == 0 && strings.IndexByte(separators, text[i]) >= 0 {
			last = i
		}
	}
	return last
}

// docType reads unions, lists and names, and of any other type the classes in it.
func (x *extractor) docType(text string, at uint32) facts.ExprID {
	trimmed := strings.TrimLeft(text, "? ")
	at += uint32(len(text) - len(trimmed))
	text = strings.TrimSpace(trimmed)
	if cut := lastOutside(text, "|&"); cut >= 0 {
		return x.Either(x.docType(text[:cut], at), x.docType(text[cut+1:], at+uint32(cut)+1))
	}
	if item, isList := strings.CutSuffix(text, "[]"); isList {
		return x.Shape(array, x.docType(item, at))
	}
	if name, args, isGeneric := strings.Cut(text, "<"); isGeneric && strings.HasSuffix(args, ">") && !strings.ContainsAny(name, "({") {
		cut, argsAt := lastOutside(args[:len(args)-1], ",")+1, at+uint32(len(name))+1
		x.docClasses(args[:cut], argsAt)
		item := x.docType(args[cut:len(args)-1], argsAt+uint32(cut))
		if lang.Among(strings.TrimPrefix(name, "non-empty-"), "array list iterable") {
			return x.Shape(array, item)
		}
		text = name
	}
	return x.docName(text, at)
}

func (x *extractor) docName(text string, at uint32) facts.ExprID {
	switch t, isKeyword := x.keywordType(text); {
	case isKeyword:
		return t
	case text == "$this":
		return x.NameAt("static", at, facts.Hidden, classes)
	case docSyntax().name.MatchString(text):
		return x.nameAt(text, at, facts.AsType, classes|documented)
	}
	x.docClasses(text, at)
	return 0
}

func (x *extractor) docClasses(text string, at uint32) {
	for _, match := range docSyntax().className.FindAllStringSubmatchIndex(text, -1) {
		if isKey := match[4] >= 0; !isKey {
			x.nameAt(text[match[2]:match[3]], at+uint32(match[2]), facts.AsType, classes|documented)
		}
	}
}
