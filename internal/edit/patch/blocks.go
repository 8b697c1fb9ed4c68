package patch

import (
	"slices"
	"strings"

	"tenon/internal/lazy"
)

var (
	searchMarker  = lazy.Regexp(`^<{5,9} *SEARCH *$`)
	dividerMarker = lazy.Regexp(`^={5,9} *$`)
	replaceMarker = lazy.Regexp(`^>{5,9} *REPLACE *$`)
)

// parseBlocks reads SEARCH/REPLACE blocks. The line above a block, or above its
// fence, names the file; without one, it is the file of the block before. An
// empty SEARCH creates the file.
func parseBlocks(lines []string, path string) ([]File, error) {
	var files []File
	for at := 0; at < len(lines); at++ {
		line := lines[at]
		switch {
		case replaceMarker().MatchString(line):
			return nil, malformed(at, "a REPLACE marker without its SEARCH")
		case !searchMarker().MatchString(line):
			continue
		}
		if named := nameAbove(lines[:at]); named != "" {
			path = named
		}
		if path == "" {
			return nil, malformed(at, "no file is named: put its path alone on the line above the block")
		}
		length := slices.IndexFunc(lines[at+1:], func(l string) bool { return replaceMarker().MatchString(l) || searchMarker().MatchString(l) })
		if length < 0 || searchMarker().MatchString(lines[at+1+length]) {
			return nil, malformed(at, "the block does not end in >>>>>>> REPLACE")
		}
		body := lines[at+1 : at+1+length]
		divider, problem := findDivider(body, strings.Count(line, "<"))
		if problem != "" {
			return nil, malformed(at, problem)
		}
		hunk := Hunk{Partial: true}
		for _, old := range body[:divider] {
			hunk.Lines = append(hunk.Lines, Line{'-', old + "\n"})
		}
		for _, added := range body[divider+1:] {
			hunk.Lines = append(hunk.Lines, Line{'+', added + "\n"})
		}
		file := File{From: path, To: path, Hunks: []Hunk{hunk}}
		if divider == 0 {
			file.From = ""
		}
		files = append(files, file)
		at += length + 1
	}
	return files, nil
}

// nameAbove returns the last line that is no fence or blank, if it can be a
// path rather than prose.
func nameAbove(lines []string) string {
	for _, line := range slices.Backward(lines) {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "```") {
			continue
		}
		name := strings.Trim(line, "`*#: ")
		last := name[strings.LastIndexAny(name, " ")+1:]
		if replaceMarker().MatchString(line) || strings.HasSuffix(name, ".") || last != name && !strings.ContainsAny(last, "./") {
			return ""
		}
		return name
	}
	return ""
}

// findDivider prefers a divider as long as the block's opening marker, since
// the text may hold underlines of its own.
func findDivider(body []string, width int) (at int, problem string) {
	var all, fitting []int
	for i, line := range body {
		if dividerMarker().MatchString(line) {
			if all = append(all, i); strings.Count(line, "=") == width {
				fitting = append(fitting, i)
			}
		}
	}
	switch {
	case len(fitting) == 1:
		return fitting[0], ""
	case len(all) == 1:
		return all[0], ""
	case len(all) == 0:
		return 0, "the block has no ======= between its old and new text"
	}
	return 0, "the block has several ======= lines, so its old and new text cannot be told apart; use patch"
}
