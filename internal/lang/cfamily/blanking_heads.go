package cfamily

import (
	"slices"
	"strings"
)

var annotationParts = []string{
	"API", "EXPORT", "EXTERN", "INLINE", "ATTR", "DEPRECATED", "NODISCARD", "NORETURN", "UNUSED", "MUST_USE", "CONSTEXPR", "NOEXCEPT",
	"DECLSPEC", "CDECL", "STDCALL", "PACKED", "RESTRICT", "VISIB", "NONNULL", "NULLABLE", "GUARDED_BY", "_DLL", "ALIGNED", "CONST_INIT",
}

// isAnnotation reports whether a name is like those of macros that expand to
// attributes or specifiers.
func isAnnotation(name string) bool {
	switch strings.Trim(name, "_") {
	case "init", "exit", "user", "iomem", "force", "unused", "maybe_unused", "always_inline", "packed", "cdecl", "stdcall",
		"Thread_local", "wur", "nonnull", "THROW", "const":
		return name[0] == '_'
	case "CALLBACK", "FAR":
		return true
	}
	return isMacroName(name) && containsAny(name, annotationParts) || isNullability(name)
}

func isNullability(name string) bool {
	return strings.HasSuffix(name, "_nonnull") || strings.HasSuffix(name, "_nullable") || name == "_Nonnull" || name == "_Nullable"
}

var markerParts = []string{"BEGIN", "_START", "END_", "_END", "PUSH", "_POP", "Q_OBJECT", "Q_GADGET", "WARNING", "DIAGNOSTIC", "_HEAD"}

// isMarker reports whether a name is like those of macros that stand between declarations.
func isMarker(name string) bool { return containsAny(name, markerParts) }

// head is the start of a declaration: the words before its first bracket or "=".
type head struct {
	start, end   int
	names        []headName
	typed        bool // a keyword or a tag gives the type
	tag, tagName string
}

// headName is a name in a head, with its qualifiers and any arguments.
type headName struct {
	from, to  int
	macro     bool
	afterType bool // so it is not the type
	invoked   bool
}

// head reads the head at i. A declaration has one type and one name, so it
// hides the macros that are more than that.
func (p *preparer) head(i, end int, where place) head {
	h := head{start: i}
	afterType, named := false, false
	for i < end {
		t := p.code[i]
		if past := p.afterSpecifier(i); past > i {
			i = past
			continue
		}
		switch {
		case t.kind == typeKeyword, t.text == "decltype":
			h.typed, afterType = true, true
			if i++; t.text == "decltype" {
				i = p.after(i)
			}
		case t.kind == tagKeyword && !named:
			h.typed, afterType, h.tag = true, true, t.text
			i = p.tagName(&h, i+1, end)
		case t.is("*", "&", "&&") && (!named || !where.inCode) && (afterType || len(h.names) > 0):
			afterType, named = true, false
			i++
		case t.kind == identifier && !t.is("final", "override", "new", "delete", "and", "or", "not"), t.is("::", "~"):
			name := p.headName(i, named, where)
			name.afterType = afterType
			if !name.macro {
				named = afterType || slices.ContainsFunc(h.names, func(n headName) bool { return !n.macro })
			}
			h.names, i = append(h.names, name), name.to
		default:
			end = i
		}
	}
	h.end = min(i, end)
	p.hideBeforeConversion(h)
	p.hideSurplus(h, where)
	return h
}

// afterSpecifier returns the index past a part of a head that is neither type nor name, or else i.
func (p *preparer) afterSpecifier(i int) int {
	switch t := p.code[i]; {
	case t.kind == attributeKeyword:
		return p.hide(i, p.afterInvocation(i), attachedRegion)
	case t.text == "[" && p.at(i+1).text == "[":
		return p.after(i)
	case t.text == "__restrict" && p.at(i-1).text == "&":
		return p.hide(i, i+1, attachedRegion)
	case t.kind == specifierKeyword, t.kind == quoted && p.at(i-1).text == "extern":
		return i + 1
	case t.kind == identifier && p.at(i+1).text == globalScope && p.afterMemberPointer(i) > i:
		return p.hide(i, p.afterMemberPointer(i), attachedRegion)
	}
	return i
}

// hideBeforeConversion hides the specifiers of a conversion, which with "inline" the grammar takes for a type.
func (p *preparer) hideBeforeConversion(h head) {
	if len(h.names) == 1 && !h.typed && p.at(h.end).text == "operator" && p.at(h.end+1).isWord() {
		p.hide(h.start, h.names[0].from, attachedRegion)
	}
}

func (p *preparer) headName(i int, named bool, where place) headName {
	name := headName{from: i, to: p.afterName(i)}
	t := p.code[i]
	name.macro = name.to == i+1 && p.isMacro(t) && t.text != where.class
	if past := p.afterInvocation(i); name.macro && past > i+1 {
		next := p.at(past)
		starts := next.kind == identifier && !next.is("override", "final") && (!p.isMacro(next) || isAnnotation(t.text)) ||
			next.kind >= typeKeyword && next.kind <= specifierKeyword && (next.text != "const" || p.at(past+1).kind == typeKeyword) ||
			next.is("*", "~", "operator") && (!where.inCode || p.at(past+2).is("=", ";", ",", ")"))
		if starts || named || isAnnotation(t.text) && !where.inCode && next.text != "{" {
			name.to, name.invoked = past, true
		}
	}
	return name
}

// afterName returns the index past the qualified name at i.
func (p *preparer) afterName(i int) int {
	for {
		for p.at(i).is("::", "~", "template") {
			i++
		}
		if p.at(i).kind != identifier {
			return i
		}
		if i = p.afterAngles(i + 1); p.at(i).text != "::" {
			return i
		}
	}
}

// maxAngleTokens bounds the search for the ">" that closes a "<".
const maxAngleTokens = 400

// afterAngles returns the index past the template arguments at i, or i.
func (p *preparer) afterAngles(i int) int {
	if p.at(i).text != "<" {
		return i
	}
	depth := 0
	for j := i; j < min(i+maxAngleTokens, len(p.code)); j = p.after(j) {
		switch p.code[j].text {
		case "<":
			depth++
		case ">":
			if depth--; depth == 0 {
				return j + 1
			}
		case ";", ")", "}", "]":
			return i
		}
	}
	return i
}

// tagName reads what follows "struct" or the like, up to the type's name.
func (p *preparer) tagName(h *head, i, end int) int {
	if p.at(i).kind == tagKeyword {
		i++
	}
	for i < end {
		t, past := p.code[i], p.afterInvocation(i)
		next := p.at(past)
		switch {
		case t.text == "[":
			i = p.after(i)
		case t.kind == attributeKeyword, p.isMacro(t) && (past > i+1 && next.isWord() || next.text == "[" && p.at(past+1).text == "[" || p.definesType(past, h.tag)):
			i = p.hide(i, past, attachedRegion)
		case t.kind == identifier:
			h.tagName = p.at(p.afterName(i) - 1).text
			if p.at(i+1).text == "<" {
				h.tagName = t.text
			}
			return p.afterName(i)
		default:
			return i
		}
	}
	return i
}

// definesType reports whether a name at i, after any macros, is that of a new type.
func (p *preparer) definesType(i int, tag string) bool {
	for p.isMacro(p.at(i)) && p.at(p.afterInvocation(i)).kind == identifier && p.at(i+1).text != "final" {
		i = p.afterInvocation(i)
	}
	next := p.at(p.afterName(i))
	return p.at(i).kind == identifier && p.at(i).text != "final" && (next.is("{", ":", "final") || next.text == ";" && tag == "class")
}

// wanted returns how many names the head needs for its type and its declarator.
func (p *preparer) wanted(h head, where place) int {
	wanted, next := 2, p.at(h.end)
	if h.typed {
		wanted--
	}
	last := h.names[len(h.names)-1]
	name := p.code[last.to-1].text
	switch {
	case next.text == "operator" && p.at(h.end-1).text != "::",
		h.tag != "" && next.is("{", ":", "final") && !last.afterType,
		next.text == "(" && !p.at(h.end-1).is("::") && p.at(p.after(h.end)).is("(", "[") && (p.at(h.end+1).text == "*" || p.at(h.end+2).is("*", ")", "::")):
		return wanted - 1
	case next.text == "(" && !h.typed && (name == where.class || p.at(last.to-2).text == "~" || p.at(last.to-2).text == "::" && p.at(last.to-3).text == name):
		return 1
	}
	return wanted
}

func (p *preparer) hideSurplus(h head, where place) {
	if len(h.names) == 0 {
		return
	}
	names, wanted := h.names, p.wanted(h, where)
	for ground := range groundCount {
		for i := 0; i < len(names) && len(names) > wanted; i++ {
			if p.isSurplus(ground, &h, names, i, wanted) || ground == byItsPlace && p.isUnmarkedMacro(&h, names[i], i == len(names)-1, where) {
				p.hide(names[i].from, names[i].to, attachedRegion)
				names = slices.Delete(slices.Clone(names), i, i+1)
				i--
			}
		}
	}
	for _, n := range names {
		if n.invoked {
			p.hide(n.from+1, n.to, typeRegion)
		}
	}
}

// ground is a reason to take a name in a head for surplus. The surest come first.
type ground int

const (
	asAnnotation ground = iota
	asSecondType
	betweenTypeAndName
	afterDeclarator
	asAnyMacro
	byItsPlace
	groundCount
)

// isSurplus reports whether the i-th of the names that are left is a macro that goes on that ground.
func (p *preparer) isSurplus(g ground, h *head, names []headName, i, wanted int) bool {
	n, last := names[i], i == len(names)-1
	if !n.macro {
		return false
	}
	switch g {
	case asAnnotation:
		return isAnnotation(p.code[n.from].text) && (!last || n.invoked)
	case asSecondType:
		return h.typed && !n.afterType || n.invoked && n.from > h.names[0].from
	case betweenTypeAndName:
		return n.afterType && !last
	case afterDeclarator:
		return last && len(names) > 1 && isDeclarator(names)
	case asAnyMacro:
		return !last || wanted < 2
	}
	return false
}

// isUnmarkedMacro reports whether a word must be a macro by where it stands, however it is spelt.
func (p *preparer) isUnmarkedMacro(h *head, n headName, last bool, where place) bool {
	word, next := p.code[n.from].text, p.at(n.to)
	switch {
	case n.to != n.from+1:
		return false
	case word[0] == '_', (!n.afterType || !last) && p.allowsAnySpelling(h, where), !last && !where.inCode && strings.HasPrefix(word, "extern"):
		return true
	case n.afterType || next.startsLine:
		return false
	}
	return !last && (strings.HasSuffix(next.text, "_t") || strings.HasSuffix(word, "const")) || h.typed && (!where.inCode || n.from > h.start)
}

// allowsAnySpelling reports whether h is a function's outside code, which alone may have macros that are spelt like other names.
func (p *preparer) allowsAnySpelling(h *head, where place) bool {
	return !where.inCode && p.at(h.end).text == "(" &&
		!slices.ContainsFunc(h.names, func(n headName) bool { return n.afterType && !n.macro && p.at(n.to).startsLine && n.to < h.end })
}

// isDeclarator reports whether the last name but one is what is declared.
func isDeclarator(names []headName) bool {
	name := names[len(names)-2]
	return !name.macro && (name.afterType || len(names) > 2 && !names[len(names)-3].macro)
}
