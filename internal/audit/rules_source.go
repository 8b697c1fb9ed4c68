package audit

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lazy"
)

var sourceRules = []*Rule{
	{
		ID: "todo", Checks: in(Todos), Severity: Low, InTests: true, tableless: true, code: findTodos,
		Reason: "A comment marks work as unfinished with TODO, FIXME, XXX or HACK. In a file with uncommitted changes the finding is medium.",
		Fix:    "Do the work, or record it where it will be seen.",
	},
	{
		ID: "syntax-error", Checks: in(Syntax), Severity: High, InTests: true, tableless: true, code: findSyntaxErrors,
		Reason: "The file does not parse. Where much valid code does not either, as in C, C++, Bash and any language without a table, the finding is low, and made only with `since`, for a file that `path` names, or for a short one without macros and the like. It is low, too, in a folder of samples or templates.",
		Fix:    "Correct it; the compiler has the last word.",
	},
}

// todoMark matches a marker that opens a comment's line or is followed by a colon or a name. In lower case it needs both a colon and a sentence.
var todoMark = lazy.Regexp(`(?m)(?:^[\s/#*!@-]*(TODO|FIXME|XXX|HACK)(?:$|[\s:(!.-])|\s(TODO|FIXME|XXX|HACK)[:(]|^[\s/#*!-]*(?:([Tt]odo|[Ff]ixme): +\w+ \w)).*`)

var todoWords = []string{"TODO", "FIXME", "XXX", "HACK", "odo:", "ixme:"}

func findTodos(p *pass) {
	if !slices.ContainsFunc(todoWords, func(word string) bool { return bytes.Contains(p.document.Text, []byte(word)) }) {
		return
	}
	for _, comment := range p.view().Comments {
		for _, at := range todoMark().FindAllSubmatchIndex(comment.Bytes(), -1) {
			start := max(at[2], at[4], at[6])
			note, _, _ := strings.Cut(string(comment.Bytes()[start:at[1]]), "\n")
			f := p.reportAt(comment.Start()+uint32(start), "%s", clip(p.withoutSecrets(strings.TrimRight(note, " \t\r*/")), 160))
			if p.run.uncommitted()[p.file.Path] {
				f.Severity = Medium
			}
		}
	}
}

// uncommittedPaths returns the files that differ from the last commit.
func uncommittedPaths(ctx context.Context, s *index.Snapshot) map[string]bool {
	changes, _ := graph.FormerInGit(ctx, s, "HEAD") // without a commit, no file stands out
	paths := map[string]bool{}
	for _, change := range changes {
		paths[change.Path] = true
	}
	return paths
}

// mostSyntaxErrors bounds those of one file: later ones tend to follow from the first.
const mostSyntaxErrors = 3

// sampleFolder matches where code is kept to be quoted, filled in or rejected, rather than run.
var sampleFolder = lazy.Regexp(`(?:^|/)(?:snippets?|samples?|templates?|preview|(?:_*tests?_*|specs?)/(?:.*/)?(?:ui|[\w-]*(?:fail|invalid|broken|errors?|cases|data|inputs?|resources)))/|\{\{`)

// isPlain reports whether the source has none of the forms that its grammar is likely to get wrong.
func (s *source) isPlain() bool {
	return s.dialect.Has("intricate") && s.document.LineCount() <= 100 && !s.dialect.Matches("intricate", s.dialect.Without("ordinary", s.document.Text))
}

func findSyntaxErrors(p *pass) {
	approximate := p.dialect == nil || p.dialect.Has("approximate_grammar")
	if approximate && p.run.Since == nil && !p.run.names(p.file) && !p.isPlain() {
		return // the report's limits list it
	}
	lastLine := 0
	for _, span := range p.unit.Errors[:min(len(p.unit.Errors), mostSyntaxErrors)] {
		first, last := p.document.Lines(int(span.Start), int(span.End))
		if first == lastLine {
			continue
		}
		lastLine = first
		if start, end := p.document.LineRange(max(first-2, 1), min(first+1, last)); p.dialect.Matches("grammar_gaps", p.document.Text[start:end]) {
			continue
		}
		if _, end := p.document.LineRange(last, last); p.dialect.Matches("grammar_gap_whole", p.document.Text[span.Start:max(end, int(span.Start))]) {
			continue
		}
		f := p.reportAt(span.Start, "this does not parse")
		switch {
		case span.Empty():
			f.Message = "something is missing here, such as a closing bracket"
		case last > first:
			f.Message = fmt.Sprintf("the code from here to line %d does not parse", last)
		}
		if sampleFolder().MatchString(p.file.Path) && !approximate {
			f.Severity, f.Message = Low, f.Message+", which may be meant if this is a sample or a template"
			return
		}
		if approximate {
			f.Severity, f.Message = Low, f.Message+", or it is a macro or a form that the parser does not know"
			return
		}
	}
	if flaws := p.unit.Language.Flaws; flaws != nil && len(p.unit.Errors) == 0 {
		for at, problem := range flaws(p.document.Text) {
			p.reportAt(uint32(at), "%s", problem)
			break
		}
	}
}
