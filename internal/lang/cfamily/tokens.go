package cfamily

import (
	"strings"

	"tenon/internal/facts"
)

type tokenKind uint8

// The kinds of token. Those from identifier on are words.
const (
	punctuation tokenKind = iota + 1
	number
	character
	quoted
	identifier
	typeKeyword      // int, unsigned
	tagKeyword       // struct, class, union, enum
	specifierKeyword // static, const
	attributeKeyword // __attribute__, alignas
	otherKeyword
)

// keywords leaves out those of C++ that C programs use as names, such as "new".
var keywords = func() map[string]tokenKind {
	kinds := map[string]tokenKind{}
	for kind, words := range map[tokenKind]string{
		typeKeyword: "void char short int long float double signed unsigned bool _Bool auto __int128",
		tagKeyword:  "struct union enum class",
		specifierKeyword: "const volatile static extern inline register typedef restrict __restrict __restrict__ __inline __inline__ " +
			"__forceinline _Noreturn _Atomic thread_local __thread constexpr consteval constinit virtual explicit friend mutable typename __extension__",
		attributeKeyword: "__attribute__ __attribute __declspec alignas _Alignas _Pragma __pragma",
		otherKeyword: "if else for while do switch case default break continue return goto sizeof alignof _Alignof defined asm __asm __asm__ " +
			"namespace template using operator throw try catch noexcept decltype static_assert co_return co_await co_yield " +
			"nullptr true false static_cast dynamic_cast reinterpret_cast const_cast requires concept",
	} {
		for word := range strings.FieldsSeq(words) {
			kinds[word] = kind
		}
	}
	return kinds
}()

type token struct {
	text       string
	start      uint32
	kind       tokenKind
	startsLine bool
}

func (t token) end() uint32      { return t.start + uint32(len(t.text)) }
func (t token) span() facts.Span { return facts.Span{Start: t.start, End: t.end()} }
func (t token) isWord() bool     { return t.kind >= identifier }

func (t token) is(texts ...string) bool {
	for _, text := range texts {
		if t.text == text {
			return true
		}
	}
	return false
}

type tokens []token

// at returns token i, or an empty one.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

func (ts tokens) span() facts.Span { return facts.Span{Start: ts[0].start, End: ts[len(ts)-1].end()} }

// partners gives, for each opening bracket, the index of the one that closes
// it, or len(ts); and for any other token, its own index.
func (ts tokens) partners() []int32 {
	partner := make([]int32, len(ts))
	var open []int32
	for i, t := range ts {
		partner[i] = int32(i)
		switch nesting(t) {
		case 1:
			partner[i] = int32(len(ts))
			open = append(open, int32(i))
		case -1:
			if last := len(open) - 1; last >= 0 {
				partner[open[last]], open = int32(i), open[:last]
			}
		}
	}
	return partner
}

// nesting returns 1 for an opening bracket and -1 for a closing one.
func nesting(t token) int {
	if t.kind == punctuation {
		switch t.text[0] {
		case '(', '[', '{':
			return 1
		case ')', ']', '}':
			return -1
		}
	}
	return 0
}

// directive is one logical line that starts with "#".
type directive struct {
	tokens     // "#" first
	before int // how many tokens of code precede it
}

func (d directive) name() string { return d.at(1).text }

// specifier returns the header that d names, with its opening quote or bracket, or "".
func (d directive) specifier() string {
	header := d.at(2)
	if header.kind != quoted || len(header.text) < 3 {
		return ""
	}
	return header.text[:len(header.text)-1]
}

// scanned is a file cut into tokens.
type scanned struct {
	source     string
	code       tokens
	directives []directive
	comments   []facts.Span
}

func scan(source []byte) *scanned {
	s := &scanned{source: string(source), code: make(tokens, 0, len(source)/8)}
	text, startsLine := s.source, true
	var current tokens // of the directive being read
	for i := 0; i <= len(text); {
		if i == len(text) || text[i] == '\n' {
			if current != nil {
				s.directives = append(s.directives, directive{current, len(s.code)})
			}
			current, startsLine = nil, true
			i++
			continue
		}
		if gap := gapAt(text, i); gap > i {
			if text[i] == '/' {
				s.comments = append(s.comments, facts.Span{Start: uint32(i), End: uint32(gap)})
			}
			i = gap
			continue
		}
		end, kind := tokenAt(text, i)
		if len(current) == 2 && text[i] == '<' && current[1].is("include", "include_next", "import") {
			end, kind = quotedEnd(text, i, '>'), quoted
		}
		t := token{text[i:end], uint32(i), kind, startsLine}
		if current != nil || startsLine && t.text == "#" {
			current = append(current, t)
		} else {
			s.code = append(s.code, t)
		}
		i, startsLine = end, false
	}
	return s
}

// gapAt returns the end of the space, line splice or comment at i, or i.
func gapAt(text string, i int) int {
	switch rest := text[i:]; rest[0] {
	case ' ', '\t', '\r', '\f', '\v':
		return i + 1
	case '\\':
		if after := strings.TrimLeft(rest[1:], " \t\r"); strings.HasPrefix(after, "\n") {
			return len(text) - len(after) + 1
		}
	case '/':
		if strings.HasPrefix(rest, "/*") {
			if length := strings.Index(rest[2:], "*/"); length >= 0 {
				return i + length + 4
			}
			return len(text)
		}
		if strings.HasPrefix(rest, "//") {
			return lineCommentEnd(text, i)
		}
	}
	return i
}

func lineCommentEnd(text string, i int) int {
	for {
		length := strings.IndexByte(text[i:], '\n')
		if length < 0 {
			return len(text)
		}
		line := strings.TrimSuffix(text[i:i+length], "\r")
		if !strings.HasSuffix(line, `\`) {
			return i + len(line)
		}
		i += length + 1
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || isDigit(c) || c == '$' || c >= 0x80
}

func tokenAt(text string, i int) (end int, kind tokenKind) {
	switch c := text[i]; {
	case c == '"':
		return quotedEnd(text, i, c), quoted
	case c == '\'':
		return quotedEnd(text, i, c), character
	case isDigit(c):
		for end = i + 1; end < len(text); end++ {
			if c := text[end]; !inWord(c) && c != '.' && (c != '\'' || end+1 == len(text) || !inWord(text[end+1])) {
				break
			}
		}
		return end, number
	case inWord(c):
		return wordAt(text, i)
	case strings.HasPrefix(text[i:], "..."):
		return i + 3, punctuation
	}
	switch text[i:min(i+2, len(text))] {
	case "::", "->", "##", "&&", "||", "==", "!=", "<=", "++", "--", "<<":
		return i + 2, punctuation
	}
	return i + 1, punctuation
}

// wordAt reads a word, or a literal that starts with a prefix.
func wordAt(text string, i int) (end int, kind tokenKind) {
	for end = i; end < len(text) && inWord(text[end]); {
		end++
	}
	word := text[i:end]
	if end < len(text) && (text[end] == '"' || text[end] == '\'') {
		switch word {
		case "L", "u", "U", "u8":
			return tokenAt(text, end)
		case "R", "LR", "uR", "UR", "u8R":
			if delimiter, _, ok := strings.Cut(text[end+1:min(end+18, len(text))], "("); ok {
				if _, after, closed := strings.Cut(text[end:], ")"+delimiter+`"`); closed {
					return len(text) - len(after), quoted
				}
				return len(text), quoted
			}
		}
	}
	if word[0] >= '_' {
		kind = keywords[word]
	}
	return end, max(kind, identifier)
}

// quotedEnd returns the end of the literal at i, which the end of its line cuts short.
func quotedEnd(text string, i int, closer byte) int {
	for i++; i < len(text) && text[i] != '\n'; i++ {
		if text[i] == closer {
			return i + 1
		}
		if text[i] == '\\' {
			i = max(i+1, gapAt(text, i)-1)
		}
	}
	return min(i, len(text))
}
