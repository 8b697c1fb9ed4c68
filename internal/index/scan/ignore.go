package scan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
)

// layer is one file of ignore rules.
type layer struct {
	source string // what reasons call it
	text   string
	// A root-relative path is made relative to the file's folder by cutting strip bytes, or,
	// for a file above the root, by adding prefix.
	strip    int
	prefix   string
	foldCase bool
	matcher  *gitignore.Matcher
}

func (l layer) compiled() *layer {
	l.matcher = gitignore.New("")
	l.matcher.AddPatterns([]byte(l.folded(l.text)), "")
	return &l
}

func (l *layer) folded(s string) string {
	if l.foldCase {
		return strings.ToLower(s)
	}
	return s
}

func (l *layer) relative(path string) string { return l.folded(l.prefix + path[l.strip:]) }

// layers are the ignore files in force in a folder, the weakest first.
type layers []*layer

// excludes returns the rule that ignores a path, or "".
func (ls layers) excludes(path string, isDir bool) string {
	for _, l := range slices.Backward(ls) {
		relative := l.relative(path)
		if isDir {
			relative += "/"
		}
		if match := l.matcher.MatchDetail(relative); match.Ignored {
			return fmt.Sprintf("%s:%d", l.source, match.Line)
		} else if match.Matched {
			return ""
		}
	}
	return ""
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?")

// inside returns the layers for the inside of a folder that is not ignored. A matcher blames a path
// for its ancestors, so one that a stronger layer has overruled must be told of the exception.
func (ls layers) inside(dir string) layers {
	for i, l := range ls {
		if relative := l.relative(dir); l.matcher.MatchPath(relative, true) {
			amended := *l
			amended.text += "\n!/" + globEscaper.Replace(relative) + "/"
			ls = slices.Clone(ls)
			ls[i] = amended.compiled()
		}
	}
	return ls
}

func (ls layers) with(l layer) layers {
	if l.text == "" {
		return ls
	}
	return append(slices.Clip(ls), l.compiled())
}
