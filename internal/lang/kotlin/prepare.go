package kotlin

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
	"tenon/internal/lazy"
)

var workarounds = []lang.Workaround{
	// A guard is read as a further condition; see [extractor.whenEntry].
	lang.Respell(`[\w?>)"]( if) [^\n]*?->`, ",  ", "when_entry"),
	lang.Respell(`(;) *(?:private|protected|internal) set\b`, "\n"),
	lang.Respell(`\b(s)uspend *\{`, "_"),
}

// prepare respells what the grammar rejects, or reads as something else without an error.
func prepare(source []byte) []byte {
	depth := nesting{source: source}
	source = slices.Clone(nominal.RespellIdeographs(source))
	start, header := 0, -1
	for line := range bytes.Lines(source) {
		code, _, _ := bytes.Cut(line, []byte("//"))
		if bytes.HasPrefix(code, []byte("@")) && depth.isTopLevel(start) {
			detachAnnotations(source[start:])
		}
		header = joinConstructor(source, header, start, line)
		disguiseCall(source[start:])
		listDelegate(code)
		hardenModifiers(code)
		markTypeArguments(code)
		endLastMembers(code)
		start += len(line)
	}
	return source
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// word returns the letters, digits and further bytes that code starts with.
func word(code []byte, further string) []byte {
	end := 0
	for end < len(code) {
		c, size := utf8.DecodeRune(code[end:])
		if c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune(further, c) {
			break
		}
		end += size
	}
	return code[:end]
}

const (
	declarationWords = "class interface object fun val var typealias"
	modifierWords    = `public private protected internal abstract final open override lateinit enum sealed annotation data inner value
		tailrec operator infix inline external suspend const expect actual`
)

// keywordOf returns the word that code starts with after any modifiers, and after
// annotations that have no arguments.
func keywordOf(code []byte) string {
	for {
		code = bytes.TrimLeft(code, " \t")
		first := word(code, "@")
		if !bytes.HasPrefix(first, []byte("@")) && !lang.Among(string(first), modifierWords) {
			return string(first)
		}
		code = code[len(first):]
	}
}

func startsDeclaration(code []byte) bool { return lang.Among(keywordOf(code), declarationWords) }

// joinConstructor joins a primary constructor on the line at start to the name of its
// class, whose line ends at header. It returns the header for the next line, or -1.
func joinConstructor(source []byte, header, start int, line []byte) int {
	switch code := bytes.TrimSpace(line); {
	case header >= 0 && keywordOf(code) == "constructor":
		for i := header; i < start; i++ {
			if source[i] == '\n' || source[i] == '\r' {
				source[i] = ' '
			}
		}
	case bytes.Contains(line, []byte("//")):
	case header >= 0 && bytes.HasPrefix(code, []byte("@")):
		return header
	case bytes.Contains(code, []byte("class ")) && !bytes.ContainsAny(code, "({") && keywordOf(code) == "class":
		return start + len(bytes.TrimRight(line, "\r\n"))
	}
	return -1
}

var accessorHeader = lazy.Regexp(`^(?:get\(\s*\)|set\(\s*(?:@[^\s]+\s+)*[\pL\d_]+\s*(?::(?:[^()]|\([^()]*\))*)?,?\s*\))\s*[:={]`)

// disguiseCall respells a call of "get" or "set" that code starts with, lest it be read as an accessor of the variable above.
func disguiseCall(code []byte) {
	const longest = 400
	code = bytes.TrimLeft(code, " \t")
	if (bytes.HasPrefix(code, []byte("get(")) || bytes.HasPrefix(code, []byte("set("))) && !accessorHeader().Match(code[:min(len(code), longest)]) {
		code[0] = '_'
	}
}

// listDelegate writes ": A by b {" as ": A ,  b {", lest the class's body be read as a
// lambda that is passed to b. The extractor reads that base as an expression.
func listDelegate(line []byte) {
	at := bytes.LastIndex(line, []byte(" by "))
	if at < 0 {
		return
	}
	before, delegate := line[bytes.LastIndexByte(line[:at], ')')+1:at], line[at+len(" by "):]
	path := word(delegate, ".")
	after := delegate[len(path):]
	isProperty := bytes.Contains(before, []byte("val ")) || bytes.Contains(before, []byte("var ")) || bytes.Contains(before, []byte("->"))
	if isInHeader := len(bytes.TrimSpace(before)) > 0 && (!isProperty || bytes.Contains(before, []byte("object"))); isInHeader && len(path) > 0 &&
		bytes.HasPrefix(after[bracketed(after):], []byte(" {")) {
		copy(line[at:], " ,  ")
	}
}

// detachAnnotations makes a statement, "!A(x)", of each annotation before a top-level
// declaration. The grammar would read "@A(x) fun f()" as an annotated expression.
func detachAnnotations(code []byte) {
	var annotations [][]byte
	for len(code) > 0 && code[0] == '@' && !bytes.HasPrefix(code, []byte("@file")) {
		end := 1 + len(word(code[1:], ".:"))
		end += bracketed(code[end:])
		if end == 1 || end == len(code) || !bytes.ContainsAny(code[end:end+1], " \t\r\n") {
			return
		}
		annotations, code = append(annotations, code[:end+1]), skipSpace(code[end:])
	}
	if !startsDeclaration(code) {
		return
	}
	for _, annotation := range annotations {
		target := bytes.IndexByte(word(annotation[1:], ":"), ':') + 1
		copy(annotation, append([]byte("!"), bytes.Repeat([]byte(" "), target)...))
		annotation[len(annotation)-1] = ';'
	}
}

// skipSpace passes over white space and line comments.
func skipSpace(code []byte) []byte {
	for code = bytes.TrimLeft(code, " \t\r\n"); bytes.HasPrefix(code, []byte("//")); code = bytes.TrimLeft(code, " \t\r\n") {
		_, code, _ = bytes.Cut(code, []byte("\n"))
	}
	return code
}

// bracketed returns the length of the arguments that code starts with, if it does.
func bracketed(code []byte) int {
	const longest = 4096
	depth, inString := 0, false
	for i := 0; i < min(len(code), longest) && code[0] == '('; i++ {
		switch c := code[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case c == '(' && !inString:
			depth++
		case c == ')' && !inString:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// hardenModifiers replaces those that the grammar also takes for names, so that it
// cannot read "data object A" as an infix call. It disguises the others where
// they are names, as in "inline = true".
func hardenModifiers(line []byte) {
	for code := bytes.TrimLeft(line, " \t"); len(code) > 0; {
		first := word(code, "")
		rest := code[max(1, len(first)):]
		if hard := hardModifier(string(first)); hard != "" && bytes.HasPrefix(rest, []byte(" ")) && (startsDeclaration(rest) || keywordOf(rest) == "constructor") {
			copy(first, hard)
		} else if len(first) >= len("open") && isOperand(rest) && string(first) != "suspend" && lang.Among(string(first), modifierWords) {
			first[0] = '_'
		}
		code = rest
	}
}

// isOperand reports whether the word before rest cannot be a modifier.
func isOperand(rest []byte) bool {
	return bytes.HasPrefix(rest, []byte(" =")) || bytes.HasPrefix(rest, []byte(" +=")) || len(rest) > 0 && bytes.ContainsAny(rest[:1], "=.,)?![(")
}

func hardModifier(soft string) string {
	switch soft {
	case "data", "enum":
		return "open"
	case "value", "inner", "const":
		return "final"
	case "expect", "actual":
		return "sealed"
	case "operator":
		return "abstract"
	case "annotation":
		return "open  open"
	}
	return ""
}

// markTypeArguments writes "f<A> {" as "f<*> {", which cannot be two comparisons.
// The extractor reads the name from the source.
func markTypeArguments(line []byte) {
	for open := 1; open < len(line); open++ {
		if line[open] != '<' || !isWordByte(line[open-1]) {
			continue
		}
		list := word(line[open+1:], "., ")
		after, isClosed := bytes.CutPrefix(line[open+1+len(list):], []byte(">"))
		last := bytes.TrimLeft(list[bytes.LastIndexByte(list, ',')+1:], " ")
		isCalled := bytes.HasPrefix(after, []byte("(")) || bytes.HasPrefix(bytes.TrimLeft(after, " "), []byte("{"))
		if isClosed && isCalled && len(last) > 0 && !bytes.Contains(last, []byte(" ")) && !declaresType(line[:open]) {
			copy(last, append([]byte("*"), bytes.Repeat([]byte(" "), len(last)-1)...))
		}
	}
}

// declaresType reports whether code ends in the name of a class that it declares.
func declaresType(code []byte) bool {
	before := bytes.TrimRight(code[:bytes.LastIndexByte(code, ' ')+1], " ")
	return bytes.HasSuffix(before, []byte("class")) || bytes.HasSuffix(before, []byte("interface"))
}

// endLastMembers breaks the line before "}", where the grammar wants a member to have ended.
func endLastMembers(line []byte) {
	for i := len(line) - len(bytes.TrimLeft(line, " \t")) + 1; i < len(line); i++ {
		if line[i] == '}' && line[i-1] == ' ' {
			line[i-1] = '\n'
		}
	}
}
