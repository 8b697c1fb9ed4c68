package index

import (
	"path"
	"strings"

	"tenon/internal/lang"
	"tenon/internal/languages"
)

// Role is a guess at what a file is to its project, in the order of falling interest.
// It is for ranking; nothing is left out because of it.
type Role uint8

// The roles.
const (
	Source Role = iota
	Test
	Generated
	Vendored
)

// String is part of the tools' replies.
func (r Role) String() string { return [...]string{"source", "test", "generated", "vendored"}[r] }

// roleOf goes by the path alone. A file may also say of itself that it is generated.
func roleOf(file string, language *lang.Language) Role {
	folders, name := path.Split(file)
	for folder := range strings.SplitSeq(folders, "/") {
		switch folder {
		case "vendor", "vendored", "third_party", "third-party", "thirdparty", "node_modules", "site-packages":
			return Vendored
		}
	}
	for _, suffix := range [...]string{".min.js", ".min.css", ".map", ".lock", ".lock.hcl", ".lock.json", "-shrinkwrap.json", "-lock.json", "-lock.yaml", "go.sum"} {
		if strings.HasSuffix(name, suffix) {
			return Generated
		}
	}
	if strings.Contains(name, ".gen.") || strings.Contains(name, ".generated.") {
		return Generated
	}
	if languages.IsTest(language, file) {
		return Test
	}
	return Source
}
