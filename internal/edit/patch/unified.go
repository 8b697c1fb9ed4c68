package patch

import (
	"strconv"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/lazy"
)

var hunkHeader = lazy.Regexp(`^@@ *-(\d{1,9})(?:,(\d{1,9}))? +\+\d+(?:,(\d{1,9}))? *@@`)

// unifiedParser accepts what git and diff write, and the slips of a diff
// written by hand that leave no doubt: wrong counts, hunks without numbers,
// blank context lines without their space, and prose or fences around it.
type unifiedParser struct {
	lines []string
	at    int
	files []File
	// inGitHeader is set between "diff --git" and the file's first hunk.
	inGitHeader bool
}

func parseUnified(lines []string, defaultPath string) ([]File, error) {
	p := &unifiedParser{lines: lines}
	for p.at < len(lines) {
		var err error
		switch line := lines[p.at]; {
		case strings.HasPrefix(line, "@@"):
			if len(p.files) == 0 {
				if defaultPath == "" {
					return nil, malformed(p.at, "no file is named: start with --- a/FILE and +++ b/FILE")
				}
				p.files = []File{{From: defaultPath, To: defaultPath}}
			}
			err = p.hunk()
		case p.atFileHeader(p.at):
			err = p.fileHeader()
		default:
			err = p.other(line)
			p.at++
		}
		if err != nil {
			return nil, err
		}
	}
	for _, file := range p.files {
		if file.From == "" && file.To == "" {
			return nil, failure.New(failure.InvalidInput, "the diff has a part that names no file")
		}
		if len(file.Hunks) == 0 && file.From == file.To && file.Executable == nil {
			return nil, failure.New(failure.InvalidInput, "the diff names %s but has no hunk for it", file.From)
		}
	}
	if len(p.files) == 0 {
		return nil, failure.New(failure.InvalidInput, "the text is neither a unified diff nor SEARCH/REPLACE blocks")
	}
	return p.files, nil
}

func (p *unifiedParser) file() *File { return &p.files[len(p.files)-1] }

func (p *unifiedParser) atFileHeader(at int) bool {
	return at+2 < len(p.lines) && strings.HasPrefix(p.lines[at], "--- ") && strings.HasPrefix(p.lines[at+1], "+++ ") && strings.HasPrefix(p.lines[at+2], "@@")
}

func (p *unifiedParser) fileHeader() error {
	from, to := headerPath(p.lines[p.at][4:]), headerPath(p.lines[p.at+1][4:])
	from, to = dropPrefixes(from, to)
	if !p.inGitHeader {
		// Outside git, two names are an original and its edited copy, not a rename.
		if from != "" && to != "" && from != to {
			if !strings.HasPrefix(from, to) {
				return malformed(p.at, "--- and +++ name different files; name one file in both, or use move")
			}
			from = to
		}
		p.files = append(p.files, File{})
	}
	p.file().From, p.file().To = from, to
	p.at += 2
	return nil
}

// headerPath drops the time stamp and quotes of a name, and is empty for /dev/null.
func headerPath(field string) string {
	name, _, _ := strings.Cut(field, "\t")
	name = strings.TrimSpace(name)
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		name = unquoted
	}
	if name == "/dev/null" {
		return ""
	}
	return name
}

// dropPrefixes removes git's a/ and b/, unless they are folders that both names share.
func dropPrefixes(from, to string) (string, string) {
	if (from == "" || strings.HasPrefix(from, "a/")) && (to == "" || strings.HasPrefix(to, "b/")) {
		return strings.TrimPrefix(from, "a/"), strings.TrimPrefix(to, "b/")
	}
	return from, to
}

// other reads a line outside any hunk.
func (p *unifiedParser) other(line string) error {
	if names, ok := strings.CutPrefix(line, "diff --git "); ok {
		// Without a rename, which has its own lines, the two names are equally long.
		from, to := dropPrefixes(headerPath(names[:len(names)/2]), headerPath(names[len(names)/2:]))
		if from != to {
			from, to = "", ""
		}
		p.files, p.inGitHeader = append(p.files, File{From: from, To: to}), true
		return nil
	}
	switch {
	case strings.HasPrefix(line, "Binary files ") || line == "GIT binary patch":
		return failure.New(failure.Unsupported, "line %d of the diff: binary diffs cannot be applied", p.at+1)
	case strings.HasPrefix(line, "*** ") && strings.Contains(line, " File: "):
		return malformed(p.at, "name files with --- a/FILE and +++ b/FILE")
	case len(p.files) > 0 && line != "-- " && (strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-")):
		return malformed(p.at, "a change outside any hunk; each line of a hunk starts with a space, + or -")
	case p.inGitHeader:
		return p.gitHeader(line)
	}
	return nil
}

func (p *unifiedParser) gitHeader(line string) error {
	file := p.file()
	for prefix, name := range map[string]*string{"rename from ": &file.From, "rename to ": &file.To, "copy from ": &file.From, "copy to ": &file.To} {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			*name, file.Copy = headerPath(rest), strings.HasPrefix(prefix, "copy")
			return nil
		}
	}
	fields := strings.Fields(line)
	if len(fields) < 3 || fields[0] != "index" && fields[len(fields)-2] != "mode" {
		return nil
	}
	mode := fields[len(fields)-1]
	if !strings.HasPrefix(mode, "100") {
		return failure.New(failure.Unsupported, "line %d of the diff: only regular files can be changed by a diff, not mode %s", p.at+1, mode)
	}
	switch fields[0] {
	case "deleted":
		file.To = ""
	case "new":
		file.Executable = new(mode == "100755")
		if fields[1] == "file" {
			file.From = ""
		}
	}
	return nil
}

func (p *unifiedParser) hunk() error {
	p.inGitHeader = false
	header := p.at
	var hunk Hunk
	end, counted := 0, false
	if numbers := hunkHeader().FindStringSubmatch(p.lines[header]); numbers != nil {
		number := func(digits string) int {
			if n, err := strconv.Atoi(digits); err == nil {
				return n
			}
			return 1
		}
		if hunk.Line = number(numbers[1]); number(numbers[2]) == 0 {
			hunk.Line++
		}
		end, counted = p.countedEnd(number(numbers[2]), number(numbers[3]))
		hunk.Miscounted = !counted
	}
	if !counted {
		for end = header + 1; p.inHunk(end); {
			end++
		}
		for p.lines[end-1] == "" {
			end--
		}
	}
	for p.at++; p.at < end; p.at++ {
		switch line := p.lines[p.at]; {
		case line == "":
			hunk.Lines = append(hunk.Lines, Line{' ', "\n"})
		case line[0] != '\\':
			hunk.Lines = append(hunk.Lines, Line{line[0], line[1:] + "\n"})
		case len(hunk.Lines) > 0:
			last := &hunk.Lines[len(hunk.Lines)-1]
			last.Text = strings.TrimSuffix(last.Text, "\n")
		}
	}
	if problem := checkLines(hunk.Lines); problem != "" {
		return malformed(header, problem)
	}
	p.file().Hunks = append(p.file().Hunks, hunk)
	return nil
}

// checkLines also drops a byte order mark, which git shows as part of the first line.
func checkLines(lines []Line) (problem string) {
	if len(lines) == 0 {
		return "the hunk is empty; each of its lines starts with a space, + or -"
	}
	var oldEnded, newEnded bool
	for i := range lines {
		line := &lines[i]
		if i == 0 || line.Op == '+' && lines[i-1].Op == '-' {
			line.Text = strings.TrimPrefix(line.Text, "\uFEFF")
		}
		if oldEnded && line.Op != '+' || newEnded && line.Op != '-' {
			return `the hunk goes on after "No newline at end of file"`
		}
		if !strings.HasSuffix(line.Text, "\n") {
			oldEnded, newEnded = oldEnded || line.Op != '+', newEnded || line.Op != '-'
		}
	}
	return ""
}

func (p *unifiedParser) inHunk(at int) bool {
	return at < len(p.lines) && (p.lines[at] == "" || strings.ContainsAny(p.lines[at][:1], ` +-\`)) && !p.atFileHeader(at)
}

// countedEnd returns where the hunk ends by its header's counts, if they hold.
func (p *unifiedParser) countedEnd(oldCount, newCount int) (int, bool) {
	at := p.at + 1
	for ; at < len(p.lines) && (oldCount > 0 || newCount > 0 || strings.HasPrefix(p.lines[at], `\`)); at++ {
		switch (p.lines[at] + " ")[0] {
		case ' ':
			oldCount, newCount = oldCount-1, newCount-1
		case '-':
			oldCount--
		case '+':
			newCount--
		case '\\':
		default:
			return 0, false
		}
	}
	next := at
	for next < len(p.lines) && p.lines[next] == "" {
		next++
	}
	signature := next+1 < len(p.lines) && p.lines[next] == "-- " && !p.inHunk(next+1)
	return at, oldCount == 0 && newCount == 0 && (signature || !p.inHunk(next))
}
