package scan

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tenon/internal/workspace"
)

// rules decide which entries of one folder are indexed.
type rules struct {
	git, tenon layers
	repository *repository
	// ignoredBy is the rule that ignores the folder itself, which was entered only for the sake
	// of a tracked or included path.
	ignoredBy string
}

// verdict is what the rules say of an entry. For a folder that is entered, inner is what it inherits.
type verdict struct {
	reason Reason
	detail string
	inner  rules
}

var otherVersionControl = []string{".hg", ".svn", ".jj", ".bzr"}

func (r rules) judge(path, name string, kind kind, includes, state []string) verdict {
	isDir := kind == directory
	if isDir && slices.Contains(otherVersionControl, name) {
		return verdict{reason: Ignored, detail: "it belongs to a version control system"}
	}
	if rule := r.tenon.excludes(path, isDir); rule != "" {
		return verdict{reason: Ignored, detail: "ignored by " + rule}
	}
	inner := r
	if inner.ignoredBy == "" {
		inner.ignoredBy = r.git.excludes(path, isDir)
	}
	if isDir && slices.Contains(state, path) {
		inner.ignoredBy = "Tenon, whose state it holds"
	}
	var tracked []string
	if r.repository != nil {
		tracked = r.repository.tracked
	}
	switch {
	case inner.ignoredBy == "":
	case holds(includes, path):
		inner.git, inner.ignoredBy = nil, ""
	case holds(tracked, path):
		inner.ignoredBy = ""
	case !isDir || !holdsInside(tracked, path) && !holdsInside(includes, path):
		return verdict{reason: Ignored, detail: "ignored by " + inner.ignoredBy}
	}
	switch why := workspace.Blocked(name, isDir); {
	case why != "":
		return verdict{reason: Sensitive, detail: why}
	case !utf8.ValidString(name):
		return verdict{reason: Unreadable, detail: "its name is not UTF-8"}
	case kind == link:
		return verdict{reason: Link, detail: "links are not followed; a target inside the root is indexed under its own name"}
	case kind == special:
		return verdict{reason: Special, detail: "a pipe, socket or device"}
	}
	if isDir {
		inner.tenon = inner.tenon.inside(path)
		if inner.ignoredBy == "" {
			inner.git = inner.git.inside(path)
		}
	}
	return verdict{inner: inner}
}

func holds(sorted []string, path string) bool {
	_, found := slices.BinarySearch(sorted, path)
	return found
}

func holdsInside(sorted []string, dir string) bool {
	prefix := dir + "/"
	i, _ := slices.BinarySearch(sorted, prefix)
	return i < len(sorted) && strings.HasPrefix(sorted[i], prefix)
}
