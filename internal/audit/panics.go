package audit

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

func findPanics(p *pass) {
	if p.dialect.Matches("throwaway_file", []byte(p.file.Path)) {
		return
	}
	v := p.view()
	for _, c := range v.Calls {
		f := p.function(c.Node.Start())
		if f == nil || f.Name == "main" || !v.Is("panic", c) || p.documentsPanics(f) || p.isExplained(c, f) || isForTests(v, c.Node) {
			continue
		}
		if !c.Receiver.Exists() {
			if outer := v.CallAt(v.Around(c.Node, code.Invocation)); outer == nil || !v.Is("fallback", outer) || p.canFail(outer.Receiver, f) {
				p.report(c.At, "%s can panic at this %s", f.Name, c.Name)
			}
		} else if !code.Own(v.Meaning(c.At)).Exists() && c.Node.Next().Text() != "?" && p.canFail(c.Receiver, f) {
			p.report(c.At, "%s panics if this %s fails", f.Name, c.Name)
		}
	}
}

// isForTests reports whether an attribute keeps n, or a statement around it, to builds for tests.
func isForTests(v *code.File, n syntax.Node) bool {
	for ; n.Exists(); n = n.Parent() {
		if above := n.Previous().Bytes(); bytes.HasPrefix(above, []byte("#[")) && v.Matches("test_scope", above) && !bytes.Contains(above, []byte("not(")) {
			return true
		}
	}
	return false
}

// documentsPanics reports whether the text above a function, or above the block that holds it, speaks of panics.
func (s *source) documentsPanics(function *facts.Symbol) bool {
	speaks := func(symbol *facts.Symbol) bool {
		return bytes.Contains(bytes.ToLower(s.header(symbol)), []byte("panic"))
	}
	return speaks(function) || function.Parent != facts.NoSymbol && speaks(&s.unit.Symbols[function.Parent])
}

// assurance matches an author's word that something does not fail.
var assurance = lazy.Regexp(`(?i)\b(?:never|always|infallible|unreachable|impossible|invariant|guaranteed?|bug|inconsistent|(?:should|must) have|shouldn't|should not|(?:can ?not|can't|won't) (?:fail|happen|panic))\b|` +
	`internal[ _]error|//.*\b(?:unwrap|safe|safety|panic|ok (?:because|since))\b`)

// A message that is a statement and no complaint gives the reason why a value is there.
var (
	statement = lazy.Regexp(` (?:is|are|was|were|has|have) `)
	complaint = lazy.Regexp(`(?i)\b(?:not?|fail\w*|unable|invalid|missing|required|error|bad|wrong)\b|n't\b`)
)

// isExplained reports whether c's message, or a comment on its lines or just above, says that it does not fail,
// or an earlier comment of its function speaks of such calls.
func (s *source) isExplained(c *code.Call, function *facts.Symbol) bool {
	v := s.view()
	first, last := s.document.Lines(int(c.Node.Start()), int(c.Node.End()))
	for _, comment := range slices.Backward(v.Comments) {
		if function.Body.Holds(comment.Start()) && comment.End() <= c.Node.Start() && text.HasWord(comment.Bytes(), c.Name+"s") {
			return true
		}
		if line := s.document.Line(int(comment.Start())); first-1 <= line && line <= last && !ignoreMarker().Match(comment.Bytes()) {
			if first = min(first, line); assurance().Match(comment.Bytes()) {
				return true
			}
		}
	}
	message := c.Arg(0).Text() + " " + v.Value(c.Arg(0)).Text
	return assurance().MatchString(message) || c.Receiver.Exists() && statement().MatchString(message) && !complaint().MatchString(message)
}

// canFail reports whether what is unwrapped evidently depends on the caller, on input or on the system.
// Any other value may be certain for reasons that the function does not show.
func (s *source) canFail(unwrapped syntax.Node, function *facts.Symbol) bool {
	v := s.view()
	subject := holderOf(v, unwrapped)
	// What a "?" lets through is no longer the call's error.
	if !subject.Exists() || strings.HasSuffix(unwrapped.Text(), "?") || wasTested(v, subject, function) {
		return false
	}
	if c := v.CallAt(v.Origin(unwrapped)); c != nil && !v.Lists("accessors", c.Name) {
		if own := code.Own(v.Meaning(c.At)); own.Exists() {
			looksUp := !own.IsMember() && own.Listed() != nil && v.Matches("optional_signature", []byte(own.Listed().Signature)) &&
				slices.ContainsFunc(c.Args, func(arg syntax.Node) bool { return code.Own(v.Meaning(arg)).Kind() == facts.Parameter })
			return looksUp || s.returnsErrors(own) && !isOfConstants(v, c)
		}
		isChecked := v.Lists("conversions", c.Name) && v.Matches("checked_text", v.Tree.Source[min(function.Body.Start, c.Node.Start()):c.Node.End()])
		return v.Is("fallible", c) && !isOfConstants(v, c) && !isChecked && !convertsOwnText(v, c)
	}
	own := code.Own(v.Meaning(subject))
	if v.Role(subject) != code.Name || own.Kind() != facts.Parameter || own.Decl().Parent != function.Decl {
		return false
	}
	// A private function's callers may all have tested its parameter.
	isUntested := subject == v.Bare(unwrapped) && !function.Flags.Has(facts.Exported) && !v.Matches("tests_presence", s.document.Text)
	return isUntested || v.Matches("public_signature", []byte(function.Signature))
}

// returnsErrors reports whether a function of the workspace declares an error, and its body may give one.
func (s *source) returnsErrors(function lang.Symbol) bool {
	listed, home := function.Listed(), s.run.snapshot.File(function.Unit.Path)
	if listed == nil || home == nil || !s.dialect.Matches("fallible_signature", []byte(listed.Signature)) {
		return false
	}
	content, err := s.run.snapshot.Document(home)
	if s.fail(err) {
		return false
	}
	body := content.Text[listed.Body.Start:listed.Body.End]
	return !s.dialect.Matches("ends_well", body) || s.dialect.Matches("ends_early", body)
}

// convertsOwnText reports whether c parses or decodes what its function put together.
func convertsOwnText(v *code.File, c *code.Call) bool {
	input := c.Receiver
	if len(c.Args) > 0 {
		input = c.Args[0]
	}
	return v.Lists("conversions", c.Name) && v.Matches("own_text", v.Origin(input).Bytes())
}

// isOfConstants reports whether c builds a value from literals, as in Regex::new("a+"), and so fails always or never.
func isOfConstants(v *code.File, c *code.Call) bool {
	inputs := c.Args
	if len(inputs) == 0 && c.Receiver.Exists() {
		inputs = []syntax.Node{c.Receiver}
	}
	return v.Matches("constructor", []byte(c.Name)) && len(inputs) > 0 && !slices.ContainsFunc(inputs, func(n syntax.Node) bool { return !v.Value(n).Constant() })
}

// holderOf returns n without the calls that only lend it or pick an item of it.
func holderOf(v *code.File, n syntax.Node) syntax.Node {
	for on := v.CallAt(n); on != nil && on.Receiver.Exists() && v.Lists("accessors", on.Name); on = v.CallAt(n) {
		n = on.Receiver
	}
	if n = v.Bare(n); strings.HasPrefix(n.Text(), "*") {
		return n.Part(0)
	}
	return n
}

// wasTested reports whether function asks about subject, or fills it, before that.
func wasTested(v *code.File, subject syntax.Node, function *facts.Symbol) (tested bool) {
	written := subject.Text()
	v.Tree.Root().Covering(function.Body.Start, function.Body.End).Walk(func(n syntax.Node) bool {
		if c := v.CallAt(n); n.End() <= subject.Start() && !tested {
			asks := n.Field() == "condition" || n.Field() == "value" && v.Lists("switches", n.Parent().Kind()) || c != nil && strings.Contains(c.Name, "assert")
			tested = asks && text.HasWord(n.Bytes(), written) ||
				c != nil && (v.Is("truth", c) || v.Is("prepares", c)) && holderOf(v, c.Receiver).Text() == written ||
				v.Role(n) == code.Assign && n.Child("left").Text() == written
		}
		return !tested && n.Start() < subject.Start()
	})
	return tested
}
