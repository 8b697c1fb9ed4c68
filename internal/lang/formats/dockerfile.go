package formats

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tenon/internal/lang"
	"tenon/internal/lang/outline"
	"tenon/internal/syntax"
)

// The kinds of node in a Dockerfile's tree. A stage holds its FROM and the
// instructions up to the next; an instruction holds its keyword and the names that it declares.
const (
	dockerFile = iota
	dockerStage
	dockerInstruction
	dockerKeyword
	dockerName
	dockerImage
	dockerComment
	dockerError
)

func dockerGrammar() *syntax.Grammar {
	return grammarOf("dockerfile", "file", "stage", "instruction", "keyword", "name", "image", "comment", "ERROR")
}

const dockerKeywords = "ADD ARG CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL MAINTAINER ONBUILD RUN SHELL STOPSIGNAL USER VOLUME WORKDIR"

type dockerPatterns struct{ escape, word, heredoc, from *regexp.Regexp }

var docker = sync.OnceValue(func() dockerPatterns {
	return dockerPatterns{
		escape:  regexp.MustCompile("(?i)\\A(?:#\\s*\\w+\\s*=.*\n)*#\\s*escape\\s*=\\s*`"),
		word:    regexp.MustCompile(`(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+`),
		heredoc: regexp.MustCompile(`^\d*<<(-?)["']?([^\s<"']+)["']?$`),
		from:    regexp.MustCompile(`(?im)^[ \t]*FROM[ \t]`),
	}
})

func isDockerfileVariant(file string) bool {
	name := strings.ToLower(path.Base(file))
	return strings.HasPrefix(name, "dockerfile") || strings.HasPrefix(name, "containerfile")
}

func startsAsDockerfile(_ string, source []byte) bool { return docker().from.Match(source) }

// dockerReader reads by lines, as Docker does. It is linear in the source and does not recurse.
type dockerReader struct {
	records
	source []byte
	at     int
	escape byte
	stage  int // index of the open stage, or 0
}

func readDockerfile(source []byte) (*syntax.Tree, error) {
	r := &dockerReader{source: source, escape: '\\'}
	if docker().escape.Match(source) {
		r.escape = '`'
	}
	r.add(dockerFile, 0, len(source), 0)
	for r.at < len(source) {
		switch start, end := r.line(); {
		case start == end:
		case source[start] == '#':
			r.add(dockerComment, start, end, syntax.FlagExtra)
		default:
			r.instruction(start, end)
		}
	}
	r.close(0)
	return syntax.NewTree(dockerGrammar(), source, r.records)
}

// line takes the next line, and returns it without the white space around it.
func (r *dockerReader) line() (start, end int) {
	line := r.source[r.at:][:lineLength(r.source[r.at:])]
	start = r.at + len(line) - len(bytes.TrimLeft(line, " \t\r\n"))
	r.at += len(line)
	return start, start + len(bytes.Trim(line, " \t\r\n"))
}

type dockerWord struct {
	text string
	at   int
}

// words takes the lines that continue the one given, and returns the words and the end of them all.
func (r *dockerReader) words(start, end int) (words []dockerWord, last int) {
	for {
		if start < end && r.source[start] != '#' {
			line, continues := bytes.CutSuffix(r.source[start:end], []byte{r.escape})
			for _, found := range docker().word.FindAllIndex(line, -1) {
				words = append(words, dockerWord{string(line[found[0]:found[1]]), start + found[0]})
			}
			if last = end; !continues {
				return words, last
			}
		}
		if r.at == len(r.source) {
			return words, last
		}
		start, end = r.line()
	}
}

// heredocs takes the documents that words open, and reports whether each has an end.
func (r *dockerReader) heredocs(words []dockerWord, end int) (last int, closed bool) {
	for _, word := range words {
		opener := docker().heredoc.FindStringSubmatch(word.text)
		for closed := opener == nil; !closed; {
			if r.at == len(r.source) {
				return len(r.source), false
			}
			lineStart := r.at
			var start int
			start, end = r.line()
			closed = string(r.source[start:end]) == opener[2] && (start == lineStart || opener[1] == "-")
		}
	}
	return end, true
}

func (r *dockerReader) instruction(start, end int) {
	words, end := r.words(start, end)
	keyword, sound := "", len(words) > 1
	if sound {
		keyword = strings.ToUpper(words[0].text)
	}
	if lang.Among(keyword, "RUN COPY ADD ONBUILD") {
		end, sound = r.heredocs(words, end)
	}
	if keyword == "FROM" {
		r.stage = r.add(dockerStage, start, end, 0)
	}
	index := r.add(dockerInstruction, start, end, 0)
	if sound && lang.Among(keyword, dockerKeywords) && r.arguments(keyword, words) {
		r.close(index)
	} else {
		r.records = r.records[:index]
		r.add(dockerError, start, end, syntax.FlagError)
	}
	if r.stage != 0 {
		r.records[r.stage].End = uint32(end)
		r.close(r.stage)
	}
}

// arguments adds an instruction's children, and reports whether they are well formed.
func (r *dockerReader) arguments(keyword string, words []dockerWord) bool {
	add := func(kind uint16, word dockerWord) { r.add(kind, word.at, word.at+len(word.text), 0) }
	add(dockerKeyword, words[0])
	switch words = words[1:]; keyword {
	case "FROM":
		words = slices.DeleteFunc(words, func(word dockerWord) bool { return strings.HasPrefix(word.text, "--") })
		if len(words) != 1 && (len(words) != 3 || !strings.EqualFold(words[1].text, "AS")) {
			return false
		}
		if add(dockerImage, repository(words[0])); len(words) == 3 {
			add(dockerName, words[2])
		}
	case "ARG", "ENV":
		// In the older form "ENV NAME some words", the rest is the value.
		if keyword == "ENV" && !strings.Contains(words[0].text, "=") {
			add(dockerName, words[0])
			return len(words) > 1
		}
		for _, word := range words {
			word.text, _, _ = strings.Cut(word.text, "=")
			add(dockerName, word)
		}
	}
	return true
}

// repository cuts an image's registry, tag and digest off.
func repository(image dockerWord) dockerWord {
	if strings.Contains(image.text, "${") {
		return image
	}
	folders, rest := path.Split(image.text)
	return dockerWord{rest[:strings.IndexAny(rest+":", ":@")], image.at + len(folders)}
}

func openEmptyStages(_ []byte, symbols []outline.Symbol) {
	for i := range symbols {
		if symbols[i].Node.Kind() == "stage" {
			openBody(&symbols[i])
		}
	}
}
