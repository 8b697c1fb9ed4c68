package task

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"tenon/internal/audit"
	"tenon/internal/failure"
	"tenon/internal/text"
)

//go:embed profiles/*.md
var shipped embed.FS

// Profile says what a task's audits and reviews look for. A task keeps a copy as
// JSON, so its keys stay.
type Profile struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Headings []string `json:"headings"`
	// Checks always include the audit's default ones.
	Checks []audit.Check `json:"checks"`
	// Threshold is the lowest severity that holds a task back.
	Threshold audit.Severity `json:"threshold"`
	// Guidance is the Markdown below the settings.
	Guidance string `json:"guidance"`
}

// Profiles returns the shipped profiles and the user's, which replace those of the
// same id, in order of id. faults has the files that are no profile, by id.
func (s Settings) Profiles() (profiles []Profile, faults map[string]error) {
	builtIn, _ := fs.Sub(shipped, "profiles") // the name is valid
	byID, faults := map[string]Profile{}, map[string]error{}
	for _, dir := range []fs.FS{builtIn, os.DirFS(s.ProfileDir)} {
		names, _ := fs.Glob(dir, "*.md") // the pattern is valid
		for _, name := range names {
			id := strings.TrimSuffix(name, ".md")
			raw, err := fs.ReadFile(dir, name)
			if err == nil {
				byID[id], err = parseProfile(id, string(text.Decode(raw).Text))
			}
			if err != nil {
				delete(byID, id)
				faults[id] = failure.New(failure.InvalidInput, "the profile %s cannot be used: %w", name, err)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		profiles = append(profiles, byID[id])
	}
	return profiles, faults
}

// Profile returns the profile with an id.
func (s Settings) Profile(id string) (Profile, error) {
	profiles, faults := s.Profiles()
	profile, found := find(profiles, func(p Profile) bool { return p.ID == id })
	if !found && faults[id] == nil {
		return profile, failure.New(failure.NotFound, "there is no profile %q", id).Then("task", map[string]any{"action": "profiles"})
	}
	return profile, faults[id]
}

func parseProfile(id, source string) (Profile, error) {
	p := Profile{ID: id, Title: id, Checks: slices.Clone(audit.DefaultChecks), Threshold: audit.High}
	p.Guidance = strings.ReplaceAll(strings.TrimPrefix(source, "\uFEFF"), "\r\n", "\n")
	if rest, ok := strings.CutPrefix(p.Guidance+"\n", "---\n"); ok {
		settings, body, closed := strings.Cut("\n"+rest, "\n---\n")
		if !closed {
			return p, errors.New("its settings have no closing ---")
		}
		for line := range strings.Lines(settings) {
			if err := p.set(strings.TrimSpace(line)); err != nil {
				return p, err
			}
		}
		p.Guidance = body
	}
	p.Guidance = strings.TrimSpace(p.Guidance)
	fenced := false
	for line := range strings.Lines(p.Guidance) {
		marks, heading, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case strings.HasPrefix(marks, "```"):
			fenced = !fenced
		case fenced || marks == "" || strings.Trim(marks, "#") != "":
		case marks == "#" && p.Title == id:
			p.Title = heading
		default:
			p.Headings = append(p.Headings, heading)
		}
	}
	return p, nil
}

func (p *Profile) set(line string) error {
	key, value, _ := strings.Cut(line, ":")
	switch key {
	case "":
	case "threshold":
		if p.Threshold = audit.Severity(strings.TrimSpace(value)); !slices.Contains([]audit.Severity{audit.High, audit.Medium, audit.Low}, p.Threshold) {
			return fmt.Errorf("the threshold is %q; use high, medium or low", p.Threshold)
		}
	case "checks":
		for _, name := range strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(", \t[]", r) }) {
			if check := audit.Check(name); !slices.Contains(audit.Checks(), check) {
				return fmt.Errorf("audit has no check %q", name)
			} else if !slices.Contains(p.Checks, check) {
				p.Checks = append(p.Checks, check)
			}
		}
	default:
		return fmt.Errorf("%q is no setting; use checks and threshold", key)
	}
	return nil
}

// Blocking returns the findings that hold a task back. Silencing one without a
// reason does not get it past.
func (p Profile) Blocking(report *audit.Report) (problems []Problem) {
	for _, f := range unexcused(report) {
		if f.Severity.AtLeast(p.Threshold) {
			problems = append(problems, problemOf(f))
		}
	}
	return problems
}

func unexcused(report *audit.Report) []audit.Finding {
	return slices.DeleteFunc(slices.Concat(report.Findings, report.Suppressed), func(f audit.Finding) bool {
		return f.Suppression != nil && f.Suppression.Reason != ""
	})
}

func problemOf(f audit.Finding) Problem {
	return Problem{File: f.File, Line: f.Line, Message: f.Message, Rule: f.Rule, Severity: string(f.Severity), Fingerprint: f.Fingerprint}
}
