package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/audit"
	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/target"
)

var auditTool = define(Tool{
	Name: "audit", Profile: ProfileRead, Effect: Reads,
	Summary: "What is wrong with code, from syntax trees and the graph. Default checks: security, patterns, syntax. " +
		"Silence a finding with the comment tenon-ignore[rule] and a reason.",
	Help: "[Auditing](audit.md) describes scopes, suppression, project rules and use in CI; [the rules](audit-rules.md) lists what each check finds.",
	Args: []Arg{
		{Name: "path", Positional: true, Path: true, Aliases: []string{"target", "file", "scope"}, Help: "A folder, file, range of lines or symbol (default: everything)"},
		{Name: "checks", Type: Strings, Enum: append(checkNames(audit.Checks()), "all"), Aliases: []string{"check"}, Help: "The checks to run"},
		{Name: "since", Aliases: []string{"change", "base"}, Brief: "only what is new since a git revision or change id",
			Help: "Keep the findings that are new since a git revision (`main...` is where HEAD branched from main), or since just before a change in the history"},
		{Name: "text", Multiline: true, Aliases: []string{"source", "content"}, Brief: "unsaved code for path", Help: "Unsaved code to audit as the file at `path`, which need not exist"},
		{Name: "suppressed", Type: Bool, Unlisted: true, Help: "List the suppressed findings instead, with their reasons"},
		{Name: "fail_on", Enum: []string{"high", "medium", "low"}, Unlisted: true, Help: "On the command line, exit with status 1 if a finding is this severe or more"},
		{Name: "sarif", Type: Bool, Unlisted: true, Help: "On the command line, print the whole result as SARIF 2.1.0"},
		taskArg,
	},
	Examples: []string{"audit", "audit src --checks review,dead_code", "audit --since main... --fail-on high", "audit --checks all --sarif > audit.sarif"},
}, runAudit)

type auditArgs struct {
	Path       string         `json:"path"`
	Checks     []audit.Check  `json:"checks"`
	Since      string         `json:"since"`
	Text       *string        `json:"text"`
	Suppressed bool           `json:"suppressed"`
	FailOn     audit.Severity `json:"fail_on"`
	SARIF      bool           `json:"sarif"`
	Task       string         `json:"task"`
}

func checkNames(checks []audit.Check) (names []string) {
	for _, check := range checks {
		names = append(names, string(check))
	}
	return names
}

func runAudit(ctx context.Context, c *Call, args auditArgs) (*Reply, error) {
	if args.SARIF && !c.Host.options.Once {
		return nil, invalid("sarif is for the command line, since it cannot be paged; use format json")
	}
	snapshot, err := c.CompleteSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	request := audit.Request{Checks: args.Checks}
	if slices.Contains(args.Checks, "all") {
		request.Checks = audit.Checks()
	}
	if args.Since != "" {
		former, err := c.formerState(ctx, snapshot, args.Since)
		if err != nil {
			return nil, err
		}
		request.Since = &audit.Earlier{Changes: former}
	}
	conclude, err := c.auditForTask(ctx, snapshot, args, &request)
	if err != nil {
		return nil, err
	}
	if args.Text != nil {
		snapshot, err = withUnsaved(ctx, snapshot, args, &request)
	} else {
		snapshot, err = withScope(ctx, snapshot, cmp.Or(args.Path, "."), &request)
	}
	if err != nil {
		return nil, err
	}
	report, err := audit.Run(ctx, snapshot, request)
	if err != nil {
		return nil, err
	}
	var reply *Reply
	if args.SARIF {
		reply, err = c.sarifReply(report)
	} else {
		reply = c.auditReply(report, args)
	}
	if err == nil && args.FailOn != "" {
		reply.Failed = slices.ContainsFunc(report.Findings, func(f audit.Finding) bool { return f.Severity.AtLeast(args.FailOn) })
	}
	if err != nil {
		return nil, err
	}
	return conclude(report, reply)
}

// withScope narrows the request to a target, and returns a snapshot that holds it even if the index skips it.
func withScope(ctx context.Context, s *index.Snapshot, written string, request *audit.Request) (*index.Snapshot, error) {
	place, err := target.Locate(ctx, s, written)
	if err != nil {
		return nil, err
	}
	request.Paths = []string{place.Path}
	switch {
	case place.Kind == target.Folder && place.Path != "." && len(s.Under(place.Path)) == 0:
		return nil, noCodeIn(ctx, place)
	case place.Kind == target.Folder:
		return s, nil
	case place.Document.IsBinary():
		return nil, noCodeIn(ctx, place)
	case place.Kind != target.File:
		request.Within = facts.Span{Start: uint32(place.Start), End: uint32(place.End)}
	}
	if s.File(place.Path) != nil {
		return s, nil
	}
	if request.Since != nil { // git knows nothing of it
		request.Since.Changes = append(request.Since.Changes, index.Change{Path: place.Path, Deleted: true})
	}
	return s.Overlay(ctx, []index.Change{{Path: place.Path, Content: place.Document.Raw}})
}

// withUnsaved narrows the request to a file, and returns a snapshot in which it holds the given text.
func withUnsaved(ctx context.Context, s *index.Snapshot, args auditArgs, request *audit.Request) (*index.Snapshot, error) {
	path, err := s.Root().Rel(cmp.Or(args.Path, "."))
	if err == nil {
		path, err = s.Root().Resolve(path)
	}
	if err != nil {
		return nil, err
	}
	if path == "." || s.File(path) == nil && len(s.Under(path)) > 0 {
		return nil, invalid("text needs the path of a file, which tells its language and its place; it need not exist")
	}
	request.Paths = []string{path}
	if request.Since != nil && !slices.ContainsFunc(request.Since.Changes, func(c index.Change) bool { return c.Path == path }) {
		saved := index.Change{Path: path, Deleted: s.File(path) == nil}
		if !saved.Deleted {
			if saved.Content, err = s.Bytes(s.File(path), nil); err != nil {
				return nil, err
			}
		}
		request.Since.Changes = append(request.Since.Changes, saved)
	}
	overlay, err := s.Overlay(ctx, []index.Change{{Path: path, Content: []byte(*args.Text)}})
	if err == nil && overlay.File(path) == nil {
		return nil, invalid("text is binary")
	}
	return overlay, err
}

// sarifReply is the log and nothing else, so the call's limits go inside it.
func (c *Call) sarifReply(report *audit.Report) (*Reply, error) {
	report.Limits = append(c.limitsSoFar(), report.Limits...)
	c.limits, c.json = nil, false
	log, err := report.SARIF(Version())
	return &Reply{Text: func(w *Writer) { w.Verbatim(string(log)) }}, err
}

type auditHead struct {
	Total      int                    `json:"total"`
	Suppressed int                    `json:"suppressed"`
	Known      int                    `json:"not_new,omitempty"`
	Severities map[audit.Severity]int `json:"severities"`
	Checks     []audit.Check          `json:"checks"`
	Rules      []string               `json:"rules"`
	Files      int                    `json:"files"`
	Parsed     int                    `json:"parsed"`
	Formula    string                 `json:"score_formula,omitempty"`
}

func (c *Call) auditReply(report *audit.Report, args auditArgs) *Reply {
	head := auditHead{Total: len(report.Findings), Suppressed: len(report.Suppressed), Known: report.Known, Severities: map[audit.Severity]int{},
		Checks: report.Checks, Files: report.Files, Parsed: report.Parsed}
	for _, rule := range report.Rules {
		head.Rules = append(head.Rules, rule.ID)
	}
	for _, f := range report.Findings {
		head.Severities[f.Severity]++
	}
	for _, limit := range report.Limits {
		c.Limit("%s", limit)
	}
	if report.Parsed == 0 && report.Files > 0 && args.Since == "" {
		c.Limit("no code in a known language was in scope")
	}
	c.Limit("no finding is not proof of safety: rules follow values within one function only")
	listed := report.Findings
	if args.Suppressed {
		listed = report.Suppressed
	}
	reply := &Reply{Text: head.write, Sections: []Section{findingsSection(listed)}}
	if len(report.Scores) > 0 {
		head.Formula = audit.ScoreFormula
		reply.Sections = append(reply.Sections, List("scores", report.Scores, writeScore))
	}
	reply.Data = head
	if edits := editsOf(report.Findings); len(edits) > 0 && args.Text == nil {
		reply.Then("edit", map[string]any{"edits": edits})
	}
	return reply
}

func (h auditHead) write(w *Writer) {
	var counts []string
	for _, severity := range []audit.Severity{audit.High, audit.Medium, audit.Low} {
		if n := h.Severities[severity]; n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, severity))
		}
	}
	line := Count(h.Total, "finding") + bracketed(counts...)
	if h.Suppressed > 0 {
		line += fmt.Sprintf(", %d suppressed (suppressed=true lists them)", h.Suppressed)
	}
	if h.Known > 0 {
		line += fmt.Sprintf(", %d not new", h.Known)
	}
	w.Line("%s; %s of %s on %s, %d of them parsed", line, Count(len(h.Rules), "rule"), strings.Join(checkNames(h.Checks), ", "), Count(h.Files, "file"), h.Parsed)
}

// findingsSection gives a rule's usual advice in text only with its first finding.
func findingsSection(findings []audit.Finding) Section {
	first := map[string]string{}
	for _, f := range slices.Backward(findings) {
		first[f.Fix] = f.Fingerprint
	}
	return List("findings", findings, func(w *Writer, f audit.Finding) {
		w.Group(string(f.Severity), f.File)
		_, symbol, inSymbol := strings.Cut(strings.TrimPrefix(f.Target, f.File), "#")
		if inSymbol {
			symbol = " #" + symbol
		}
		line := fmt.Sprintf("%d%s [%s] %s", f.Line, symbol, f.Rule, f.Message)
		if s := f.Suppression; s != nil {
			line += fmt.Sprintf(" (%s: %s)", s.By, cmp.Or(s.Reason, "no reason given"))
		} else if f.Fix != "" && first[f.Fix] == f.Fingerprint {
			line += ". " + f.Fix
		}
		w.Line("%s", line)
	})
}

func writeScore(w *Writer, s audit.Score) {
	w.Group("scores, worst first: " + audit.ScoreFormula)
	line := fmt.Sprintf("%.2f %s (%.2f %.2f %.2f %.2f %.2f)", s.Score, s.File, s.TechDebt, s.Architecture, s.BlastRadius, s.OverEngineering, s.ParadigmFit)
	if s.Hardest != "" {
		line += fmt.Sprintf(" cyclomatic %d, cognitive %d in %s", s.Cyclomatic, s.Cognitive, strings.TrimPrefix(s.Hardest, s.File))
	}
	w.Line("%s", line)
}

// editsOf returns the first few distinct edits that fix findings.
func editsOf(findings []audit.Finding) (edits []audit.Edit) {
	for _, f := range findings {
		if f.Edit != nil && len(edits) < 10 && !slices.Contains(edits, *f.Edit) {
			edits = append(edits, *f.Edit)
		}
	}
	return edits
}
