package audit

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

var exceptionRules = []*Rule{
	{
		ID: "swallowed-error", Checks: in(Exceptions), Severity: Medium, needs: []string{"handler"}, code: findSwallowedErrors,
		Reason: "A handler does nothing or only reports success, or an error of input, output or parsing is assigned to nothing, and no comment says why. Where a language is used to catching one narrow exception in order to ignore it, only broad handlers count.",
		Fix:    "Handle it, pass it on, or say in a comment why it does not matter.",
	},
	{
		ID: "builtin-exception", Checks: in(Exceptions), Severity: Low, needs: []string{"builtin_errors"}, whole: findGenericErrors,
		Reason: "A built-in exception is raised with a message that fits one of the project's own: not found, validation, authorisation or rate limit.",
		Fix:    "Raise the project's own, so that callers can tell it apart.",
	},
	{
		ID: "panic", Aliases: []string{"unwrap"}, Checks: in(Exceptions), Severity: Low, needs: []string{"panic"}, code: findPanics,
		Reason: "Code outside tests, examples and main panics outright, or unwraps what can fail: input and output, parsing, a Result of the project's own, or a parameter that callers need not have tested. Results of constants, values that were tested or set before, and what a message, comment or documentation explains do not count.",
		Fix:    "Return the error, or document when it panics.",
	},
}

func throwsWithin(v *code.File, n syntax.Node) bool {
	return slices.ContainsFunc(v.All(code.Throw), func(throw syntax.Node) bool { return code.Holds(n, throw) })
}

func findSwallowedErrors(p *pass) {
	v := p.view()
	for _, handler := range v.All(code.Handler) {
		body, caught := v.Operand(handler, 0), v.Operand(handler, 1)
		if !isIdle(v, body) && !p.reportsSuccess(body) || v.Has("handles") && !v.Matches("handles", caught.Bytes()) || v.Matches("meant_to_ignore", caught.Bytes()) {
			continue
		}
		if v.Has("broad_errors") && caught.Exists() && !slices.ContainsFunc(v.Items(caught), func(n syntax.Node) bool { return v.Lists("broad_errors", v.NameOf(n)) }) {
			continue
		}
		reportUnexplained(p, handler, "this handler drops the error without a word")
	}
	reportDroppedResults(p)
}

// reportDroppedResults reports the errors that are dropped where no statement handles them.
func reportDroppedResults(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		// A promise in a variable may be awaited elsewhere, and within a handler the first error matters more.
		if callback := v.Bare(c.Arg(0)); v.Is("catch", c) && v.Role(callback) == code.Function && isIdle(v, callback.Child("body")) &&
			v.CallAt(c.Receiver) != nil && !v.Around(c.Node, code.Handler).Exists() {
			reportUnexplained(p, c.Node, "this handler drops the error without a word")
		}
	}
	for _, a := range v.Assignments {
		c := v.CallAt(a.Value)
		if v.Lists("blank", a.Target.Text()) && !a.Target.Next().Exists() && (c != nil && v.Is("may_fail", c) || v.Lists("error_names", a.Value.Text())) {
			reportUnexplained(p, a.Target, "the error is thrown away here")
		}
	}
}

// reportsSuccess reports whether a handler's body only returns no error, from a function that has no other result.
func (s *source) reportsSuccess(body syntax.Node) bool {
	v := s.view()
	return v.Matches("returns_no_error", body.Bytes()) && v.Lists("error_types", v.Around(body, code.Function).Child("result").Text())
}

// reportUnexplained reports where an error is dropped, unless a comment there or just above may say why.
func reportUnexplained(p *pass, n syntax.Node, message string) {
	v := p.view()
	first, last := p.document.Lines(int(n.Start()), int(n.End()))
	start := first
	if v.Lists("attempts", n.Parent().Kind()) {
		start = max(p.document.Line(int(n.Parent().Start())), first-8)
	}
	explained := slices.ContainsFunc(v.Comments, func(comment syntax.Node) bool {
		line := p.document.Line(int(comment.Start()))
		standsAlone := len(bytes.TrimSpace(p.document.Text[p.document.LineStart(line):comment.Start()])) == 0
		isAbove := start-3 <= line && line < first && aboutFailure().Match(comment.Bytes()) || line == first-1 && standsAlone
		return (isAbove || first <= line && line <= last) && !ignoreMarker().Match(comment.Bytes())
	})
	if !explained {
		p.report(n, "%s", message)
	}
}

// aboutFailure matches a comment, in or just above the code that is tried, which may say why its error is dropped.
var aboutFailure = lazy.Regexp(`(?i)\b(?:errors?|exceptions?|throws?|raises?|fails?|failures?|ignored?|best.effort)\b`)

// isIdle reports whether a statement or a block does nothing.
func isIdle(v *code.File, n syntax.Node) bool {
	if v.Role(n) != code.Block {
		return v.Role(n) == code.Idle || n.Part(0).End() == n.End() && v.Role(n.Part(0)) == code.Idle
	}
	for statement := range n.Parts() {
		if !isIdle(v, statement) {
			return false
		}
	}
	return true
}

// errorKinds tell what a message is about, and which class is for that.
var errorKinds = []struct{ message, class func() *regexp.Regexp }{
	{lazy.Regexp(`(?i)\bnot found\b|\bno such\b|\bdoes not exist\b`), lazy.Regexp(`(?:NotFound|NotExist)(?:Error|Exception)?$`)},
	{lazy.Regexp(`(?i)\brate limit|\btoo many requests\b`), lazy.Regexp(`(?:RateLimit\w*|TooManyRequests)(?:Error|Exception)$`)},
	{lazy.Regexp(`(?i)\bunauthori[sz]ed\b|\bforbidden\b|\b(?:permission|access) denied\b|\bnot (?:authenticated|authori[sz]ed)\b|\bauth\w* failed\b`), lazy.Regexp(`(?:Auth|Authentication|Authorization|Unauthorized|Forbidden|Permission|PermissionDenied)(?:Error|Exception)$`)},
	{lazy.Regexp(`(?i)\binvalid\b|\bvalidation\b|\bis required\b|\b(?:must|cannot) be\b`), lazy.Regexp(`(?:Validation|InvalidInput|InvalidArgument)(?:Error|Exception)$`)},
}

type errorClass struct {
	name, file string
	// subject holds the words that narrow its kind, as "user" does in UserNotFoundError.
	subject []string
}

func findGenericErrors(ctx context.Context, r *run, rule *Rule) error {
	type key struct {
		dialect *code.Dialect
		kind    int
	}
	classes := map[key][]errorClass{}
	for _, f := range r.snapshot.Files() {
		for i, roster := 0, f.Roster(); i < roster.Len() && rule.isFor(f) && !isBorrowed(f); i++ {
			for kind := 0; kind < len(errorKinds) && roster.Kind(i) == facts.Class; kind++ {
				name := roster.Name(i)
				if at := errorKinds[kind].class().FindStringIndex(name); at != nil && (strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception")) {
					k := key{code.DialectOf(f.Language), kind}
					classes[k] = append(classes[k], errorClass{name, f.Path, wordsOf(name[:at[0]])})
				}
			}
		}
	}
	if len(classes) == 0 {
		return nil
	}
	return r.eachCode(ctx, r.scope, rule, func(p *pass) {
		v := p.view()
		for _, throw := range v.All(code.Throw) {
			c := v.CallAt(v.Operand(throw, 0))
			if c == nil || !v.Lists("builtin_errors", c.Name) || v.Path(c) != c.Name || servesProtocol(p.function(throw.Start())) {
				continue
			}
			message := v.Value(c.Arg(0)).Text
			kind := slices.IndexFunc(errorKinds, func(k struct{ message, class func() *regexp.Regexp }) bool { return k.message().MatchString(message) })
			for _, class := range classes[key{p.dialect, kind}] {
				if class.fits(p, wordsOf(message)) {
					p.report(c.At, "%s is raised where %s (%s) fits", c.Name, class.name, class.file)
					break
				}
			}
		}
	})
}

// servesProtocol reports whether function is a special method, whose protocol says which exceptions it raises.
func servesProtocol(function *facts.Symbol) bool {
	return function != nil && strings.HasPrefix(function.Name, "__") && function.Name != "__init__"
}

// fits reports whether the class is for this message, and near enough to be meant for this file.
func (c errorClass) fits(p *pass, message []string) bool {
	folder := path.Dir(c.file)
	near := c.file == p.file.Path || under(folder, p.file.Path) && errorFolder().MatchString(strings.TrimSuffix(c.file, path.Ext(c.file))) ||
		under(path.Dir(folder), p.file.Path) && errorFolder().MatchString(folder) || len(p.unit.Named(c.name)) > 0
	// A long message is about more than the subject, as in "user setting x does not exist".
	brief := len(c.subject) == 0 || len(message) <= len(c.subject)+5
	return near && brief && !slices.ContainsFunc(c.subject, func(word string) bool { return !slices.Contains(message, word) })
}

var errorFolder = lazy.Regexp(`(?:^|/)(?:errors?|exceptions?|common|core|shared|lib|utils?)$`)
