package javascript

import (
	"strings"
	"unicode"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// testRunner returns the name, such as "it", of the test block that callee opens.
func testRunner(callee syntax.Node) string {
	for callee.Kind() != "identifier" {
		switch property := callee.Child("property"); string(property.Bytes()) {
		case "":
			if callee = callee.Child("function"); callee.Kind() != "member_expression" {
				return ""
			}
		case "only", "skip", "each", "for", "concurrent", "sequential", "serial", "fails", "failing", "skipIf", "runIf", "describe":
			callee = callee.Child("object")
		default:
			if callee.Is("Deno.test") {
				return "test"
			}
			return ""
		}
	}
	switch string(callee.Bytes()) {
	case "it", "test", "describe", "suite", "context", "specify", "bench", "xit", "fit", "xdescribe", "fdescribe":
		return callee.Text()
	}
	return ""
}

const maxTitle = 100

// testBlock reads the function that a call such as it("adds", …) is given, and
// lists it as "it adds". It returns nil if the call is no test block.
func (x *extractor) testBlock(call, function syntax.Node) *facts.Draft {
	title := function.Parent().Part(0)
	if title.Kind() != "string" && title.Kind() != "template_string" && !isPath(title) {
		return nil
	}
	runner := testRunner(call.Child("function"))
	if runner == "" {
		return nil
	}
	// Punctuation has meanings in a target. Words stay whole, so that masks fit.
	name := runner
	for word := range strings.FieldsFuncSeq(title.Text(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }) {
		if len(name)+len(word) > maxTitle {
			break
		}
		name += " " + word
	}
	if name == runner {
		return nil
	}
	d := x.DeclareAs(facts.Function, name, facts.SpanOf(title))
	d.Flags |= facts.Test
	x.list(d, statementOf(call), function.Child("body"))
	x.function(d, function, receiver{})
	return d
}
