package config

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// CheckKinds are the kinds of check.
var CheckKinds = []string{"test", "lint", "typecheck", "build", "format"}

// CheckReports are the formats in which a command's verdict can be read.
var CheckReports = []string{"exit", "junit", "go", "cargo", "jest", "mocha", "tap", "dart", "eslint", "ruff", "files"}

// CheckCommand replaces the detected commands of one kind, in a folder and below it.
type CheckCommand struct {
	Kind string `toml:"kind"`
	// Dir is root-relative.
	Dir string `toml:"dir"`
	// Command is a program and its arguments. With none, the check is turned off there.
	Command []string          `toml:"command"`
	Env     map[string]string `toml:"env"`
	// Report is one of CheckReports, or "" to read the command's text.
	Report string `toml:"report"`
	// ReportFiles is a pattern, from Dir, of the files that the report is written to.
	ReportFiles string `toml:"report_files"`
}

func (c *CheckCommand) validate(data []byte) error {
	c.Dir = path.Clean(strings.ReplaceAll(c.Dir, `\`, "/"))
	switch {
	case !slices.Contains(CheckKinds, c.Kind):
		return projectError(lineOf(data, "kind"), "a check's kind is one of %s, not %q", strings.Join(CheckKinds, ", "), c.Kind)
	case c.Command == nil:
		return projectError(lineOf(data, "[[check]]"), "a check needs a command; an empty list turns it off")
	case c.Report != "" && !slices.Contains(CheckReports, c.Report):
		return projectError(lineOf(data, "report"), "a check's report is one of %s, not %q", strings.Join(CheckReports, ", "), c.Report)
	case !fs.ValidPath(c.Dir) || strings.Contains(c.Dir, ":") || !fs.ValidPath(path.Join(c.Dir, c.ReportFiles)):
		return projectError(lineOf(data, "dir"), "a check's dir and report_files must lie inside the root")
	}
	return nil
}
