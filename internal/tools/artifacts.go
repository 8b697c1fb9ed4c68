package tools

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"tenon/internal/lazy"
	"tenon/internal/process"
	"tenon/internal/target"
)

func (h *Host) artifacts() process.Artifacts {
	return process.Artifacts(filepath.Join(h.options.Dirs.Cache, "artifacts"))
}

// store keeps output for read and returns its target, or "" with a limit that says why not.
func (c *Call) store(output string) string {
	artifact, err := c.Host.artifacts().Save(output)
	if err != nil {
		c.Limit("%v", err)
	}
	return artifact
}

func isArtifact(written string) bool { return strings.HasPrefix(written, process.ArtifactPrefix) }

var artifactTarget = lazy.Regexp(`^` + process.ArtifactPrefix + `([^:]*)(?::(\d{1,9})(-\d{0,9})?)?$`)

type artifactPart struct {
	Target    string `json:"target"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Lines     int    `json:"lines"`
	Text      string `json:"text"`
}

// addArtifact reads stored output, or some of its lines.
func (r *reading) addArtifact(written string) error {
	match := artifactTarget().FindStringSubmatch(written)
	if match == nil || r.View != "source" {
		return invalid("stored output is read in the source view, as artifact:ID or artifact:ID:10-40")
	}
	content, err := r.Host.artifacts().Read(match[1])
	if err != nil {
		return err
	}
	lines := strings.SplitAfter(strings.TrimSuffix(r.Mask(content), "\n"), "\n")
	first, _ := strconv.Atoi(cmp.Or(match[2], "1")) // only digits match
	last, _ := strconv.Atoi(strings.TrimPrefix(cmp.Or(match[3], match[2]), "-"))
	if last = min(cmp.Or(last, len(lines)), len(lines)); first < 1 || first > last {
		return invalid("%s is not among the output's %s", written, Count(len(lines), "line"))
	}
	content = strings.Join(lines[first-1:last], "")
	cuts, name := cutPoints(content), process.ArtifactPrefix+match[1]
	r.items = append(r.items, ready(Divisible{Parts: len(cuts) - 1, Slice: func(from, to int) (any, func(*Writer)) {
		part := artifactPart{StartLine: first + strings.Count(content[:cuts[from]], "\n"), Lines: len(lines), Text: content[cuts[from]:cuts[to]]}
		part.EndLine = part.StartLine + strings.Count(strings.TrimSuffix(part.Text, "\n"), "\n")
		part.Target = target.Lines(name, part.StartLine, part.EndLine)
		return part, func(w *Writer) {
			w.Line("== %s (of %s)", part.Target, Count(part.Lines, "line"))
			w.Verbatim(part.Text)
		}
	}}))
	return nil
}
