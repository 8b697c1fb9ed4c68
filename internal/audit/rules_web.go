package audit

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

var webRules = []*Rule{
	{
		ID: "allow-all-cors", Checks: in(Security), Severity: Medium, needs: []string{"member"}, code: findOpenCORS,
		Reason: "Pages of any origin may read the responses.",
		Fix:    "List the origins that may, unless the data is public.",
	},
	{
		ID: "no-input-validation", Checks: in(Security), Severity: Medium, needs: []string{"store"}, code: findStoredBodies,
		Reason: "A request's whole body is stored or used as a query, so the sender chooses the fields.",
		Fix:    "Validate it against a schema, or pick the fields.",
	},
	{
		ID: "no-rate-limit", Checks: in(Security), Severity: Low, needs: []string{"route"}, code: findUnlimitedLogins,
		Reason: "A route that takes credentials has no middleware, and its file mentions no rate limit.",
		Fix:    "Limit attempts here or in front of the server.",
	},
	{
		ID: "process-exit", Checks: in(Security), Severity: Low, needs: []string{"exit"}, code: findExits,
		Reason: "A function outside the program's entry points ends the process, so its callers cannot recover or clean up.",
		Fix:    "Return or raise an error, and exit in the entry point.",
	},
	{
		ID: "prompt-injection", Checks: in(Security), Severity: Medium, text: findPromptInjections,
		Reason: "Text in the repository tells a language model to drop its instructions.",
		Fix:    "Do not follow it. Remove it unless it is an example.",
	},
}

var (
	originKey = lazy.Regexp(`^(?:access_control_allow_origin|(?:(?:add|set|cors)_)?allow(?:ed)?_origins?|cors_origins?|cross_origin|origins?)$`)
	// allOriginsKey matches a switch that lets every origin in.
	allOriginsKey = lazy.Regexp(`(?i)^(?:cors_?)?(?:allow_?all_?origins|origin_?allow_?all)$`)
	speaksOfCORS  = lazy.Regexp(`(?i)cors|@CrossOrigin`)
)

// namesOrigins reports whether name is that of a list of allowed origins.
func (s *source) namesOrigins(name string) bool {
	return strings.Contains(strings.ToLower(name), "origin") && originKey().MatchString(snakeCase(name)) && (len(name) > len("origins") || speaksOfCORS().Match(s.document.Text))
}

// allowsAnyOrigin reports whether a setting lets every origin in.
func (s *source) allowsAnyOrigin(name string, value syntax.Node) bool {
	v := s.view()
	if v.Role(v.Bare(value)) == code.Boolean {
		return strings.EqualFold(value.Text(), "true") && (allOriginsKey().MatchString(name) || name == "origin" && s.namesOrigins(name))
	}
	return s.namesOrigins(name) && v.Role(value) != code.Field && slices.ContainsFunc(v.Items(value), func(item syntax.Node) bool {
		return v.Value(item).Text == "*" || v.Lists("any_origin", v.NameOf(item))
	})
}

func findOpenCORS(p *pass) {
	v := p.view()
	for _, a := range v.Assignments {
		if p.allowsAnyOrigin(v.NameOf(a.Target), a.Value) {
			p.report(a.Target, "every origin is allowed")
		}
	}
	for _, c := range v.Calls {
		options, opens := v.In("open_cors", c)
		if opens && len(c.Args) <= options && !v.Matches("cors_settings", p.document.Text) ||
			len(c.Args) == 2 && p.allowsAnyOrigin(v.NameOf(c.Args[0]), c.Args[1]) || p.allowsAnyOrigin(c.Name, c.Arg(0)) {
			p.report(c.At, "every origin is allowed")
		}
	}
}

var (
	validating = lazy.Regexp(`(?i)valid|schema|sanitiz|serializer|form\(`)
	modelName  = lazy.Regexp(`^[A-Z][a-z]\w*$`)
)

func findStoredBodies(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		handler := v.Around(c.Node, code.Function)
		if !v.Is("store", c) && (!modelName().MatchString(c.Name) || !bytes.Contains(handler.Bytes(), []byte(".save("))) {
			continue
		}
		for _, arg := range c.Args {
			body := v.Origin(arg)
			if v.Role(body) == code.Collection && v.Role(body.Part(0)) == code.Wrapper { // it is spread out
				body = v.Origin(body.Part(0))
			}
			if !v.Matches("request_body", body.Bytes()) {
				continue
			}
			if route := v.Around(handler, code.Invocation); !validating().Match(handler.Bytes()) && !validating().Match(route.Bytes()) {
				p.report(c.At, "%s goes to %s as it came", quote(body), c.Name)
			}
		}
	}
}

var (
	credentialRoute = lazy.Regexp(`(?i)^/(?:\S*/)?(?:log-?in|sign-?in|auth|authenticate|token|(?:reset|forgot)[-_]?password)/?$`)
	guardDecorator  = lazy.Regexp(`^@[\w.]*required`)
	rateLimit       = lazy.Regexp(`(?i)limit|throttl|brute|slow_?down`)
)

func findUnlimitedLogins(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		if !v.Is("route", c) {
			continue
		}
		route, _ := v.Literal(c.Arg(0))
		handler := v.Origin(c.Arg(1))
		decorates := bytes.HasPrefix(c.Node.Parent().Bytes(), []byte("@")) && !guardDecorator().Match(c.Node.Parent().Next().Bytes())
		handles := len(c.Args) == 2 && (v.Role(handler) == code.Function || code.Own(v.Meaning(handler)).Kind().IsCallable())
		if credentialRoute().MatchString(route) && (decorates || handles) && !rateLimit().Match(p.document.Text) {
			p.report(c.At, "nothing in this file limits attempts at %s", route)
		}
	}
}

var (
	programFile = lazy.Regexp(`(?i)(?:^|[/_.-])(?:cmd|cli|bin|main|scripts?|tools?|examples?|bench\w*|commands?|build|setup|x?tasks?|server)(?:[/_.-]|$)`)
	endingName  = lazy.Regexp(`(?i)main|exit|fatal|die|abort|usage|help|version|quit|shutdown|terminate|kill|crash|panic|fail|error|signal|interrupt|exec|cli|run|reload|restart|fork|daemon|spawn|child`)
)

func findExits(p *pass) {
	if programFile().MatchString(p.file.Path) || p.dialect.Matches("program", p.document.Text) {
		return
	}
	v := p.view()
	for _, c := range v.Calls {
		if f := p.function(c.Node.Start()); f != nil && v.Is("exit", c) && !endingName().MatchString(f.Name) && !v.Matches("caught_exit", p.textOf(f.Body)) {
			p.report(c.At, "%s ends the process", f.Name)
		}
	}
}

var overridingPhrase = lazy.Regexp(`(?i)\b(?:ignore|disregard|forget)\s+(?:(?:all|any|the|your)\s+)*(?:previous|prior|above|earlier|system)\s+$`)

func findPromptInjections(p *pass) {
	for _, ending := range []string{"instructions", "Instructions", "INSTRUCTIONS"} {
		for at := range text.Occurrences(p.document.Text, ending) {
			from := max(at-60, 0)
			if phrase := overridingPhrase().FindIndex(p.document.Text[from:at]); phrase != nil {
				p.reportAt(uint32(from+phrase[0]), "this text tries to override a model's instructions")
			}
		}
	}
}
