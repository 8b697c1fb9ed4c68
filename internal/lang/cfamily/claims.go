package cfamily

import (
	"path"
	"slices"
	"strings"
)

// mayBeHeader reports whether a file could be a header although its name does not say so.
func mayBeHeader(file string) bool {
	return path.Ext(file) == ".inc" || path.Ext(file) == "" && slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isIncludeFolder)
}

func isIncludeFolder(name string) bool {
	return name == "include" || name == "includes" || name == "inc"
}

// claims reports whether a header holds anything that only C++ allows.
func claims(file string, source []byte) bool {
	s := scan(source)
	if path.Ext(file) == "" && !slices.ContainsFunc(s.directives, func(d directive) bool { return d.at(1).is("include", "pragma", "ifndef") }) {
		return false
	}
	if path.Ext(file) == ".inc" && (strings.Contains(s.source, "<?") || len(s.comments) == 0 || s.comments[0].Start > 0) {
		return false // many languages use that name
	}
	for _, d := range s.directives {
		if header := d.at(2).text; d.name() == "include" && strings.HasPrefix(header, "<") && !strings.Contains(header, ".") {
			return true
		}
	}
	return hasOverloads(s) || hasCPPSyntax(s)
}

func hasCPPSyntax(s *scanned) bool {
	var inStruct []bool // for each open bracket
	for i, t := range s.code {
		if onlyCPP(s.code, i) || len(inStruct) > 0 && inStruct[len(inStruct)-1] && onlyCPPMember(s.code, i) {
			return true
		}
		switch nesting(t) {
		case 1:
			inStruct = append(inStruct, t.text == "{" && s.code.at(i-2).text == "struct" && s.code.at(i-1).kind == identifier)
		case -1:
			inStruct = inStruct[:max(0, len(inStruct)-1)]
		}
	}
	return false
}

// hasOverloads reports whether a prototype has a default argument, or the name of
// an earlier one with no directive between them.
func hasOverloads(s *scanned) bool {
	declared, partner, directives := map[string]string{}, s.code.partners(), s.directives
	for i := 0; i < len(s.code); i = int(partner[i]) + 1 {
		for ; len(directives) > 0 && directives[0].before <= i; directives = directives[1:] {
			clear(declared)
		}
		name, end := s.code.at(i-1), int(partner[i])
		if s.code[i].text != "(" || name.kind != identifier || name.text[0] == '_' || isMacroName(name.text) || s.code.at(end+1).text != ";" || !s.code.at(i-2).isWord() {
			continue
		}
		parameters := s.source[s.code[i].start:s.code[end].start]
		if earlier, ok := declared[name.text]; ok && earlier != parameters || slices.ContainsFunc(s.code[i:end], func(t token) bool { return t.text == "=" }) {
			return true
		}
		declared[name.text] = parameters
	}
	return false
}

// onlyCPPMember reports whether a method or a default value is at i, in a struct.
func onlyCPPMember(code tokens, i int) bool {
	t, previous := code[i], code.at(i-1)
	isMethod := t.kind == identifier && !isMacroName(t.text) && t.text[0] != '_' && code.at(i+1).text == "(" && code.at(i+2).text != "*" &&
		(previous.isWord() && !previous.is("const", "volatile", "struct") || previous.is("*", "&", "~"))
	return isMethod || t.text == "="
}

func onlyCPP(code tokens, i int) bool {
	previous, next, after := code.at(i-1), code.at(i+1), code.at(i+2)
	switch code[i].text {
	case "::":
		return previous.kind == identifier && next.kind == identifier && code.at(i-2).text != "["
	case "template", "static_cast", "reinterpret_cast":
		return next.text == "<"
	case "namespace", "class":
		return next.text == "{" || next.kind == identifier && (after.isWord() || after.is("{", ":", ";", "="))
	case "struct", "enum":
		return next.kind == identifier && after.text == ":"
	case "using", "virtual", "explicit", "constexpr":
		return next.isWord()
	case "public", "private", "protected":
		return next.text == ":" && previous.is("{", "}", ";")
	case "operator":
		return next.is("==", "!=", "<", "<<", "(") && after.is("(", ")")
	case "extern":
		return next.text == `"C++"`
	case "&":
		return previous.kind == typeKeyword || previous.kind == identifier && code.at(i-2).text == "const"
	}
	return false
}
