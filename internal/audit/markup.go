package audit

import (
	"slices"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

var htmlTag = lazy.Regexp(`(?i)</?(?:a|b|i|p|br|em|h[1-6]|li|td|tr|ul|div|img|pre|body|form|html|span|input|table|title|script|strong|button|option)(?:>|\s+\w|\s*/>)`)

// renderer matches the name of a function that fills a template, which does its own escaping.
var renderer = lazy.Regexp(`^render_(?:\w*template|to_string)$`)

func findRawHTML(p *pass) {
	v := p.view()
	var seen []syntax.Node
	sink := func(at, html syntax.Node) {
		reportHTML(p, at, html)
		seen = append(seen, v.Strings(html)...)
	}
	for _, a := range v.Assignments {
		if role := v.Role(a.Target); (role == code.Member || role == code.Index) && v.Lists("html_properties", v.NameOf(a.Target)) {
			sink(a.Target, a.Value)
		}
	}
	for _, c := range v.Calls {
		if next := v.Chained(c); next != nil && v.Is("reads_html", next) {
			continue
		}
		if at, ok := v.In("html", c); ok {
			sink(c.At, c.Arg(at))
		} else if v.Is("html_or_page", c) && !mayBePage(v, c.Arg(0)) {
			sink(c.At, c.Arg(0))
		}
	}
	if v.Matches("request", p.document.Text) {
		reportReflections(p, seen)
	}
}

// mayBePage reports whether n may be markup that a server made, as it is unless it is put together or passed in here.
func mayBePage(v *code.File, n syntax.Node) bool {
	own := code.Own(v.Meaning(n))
	return !v.Value(n).Built() && (own.Kind() != facts.Parameter || own.Parent().Kind() != facts.Function || own.Parent().Listed() == nil)
}

// reportReflections reports the pages that repeat part of a request, less those made of strings that were seen.
func reportReflections(p *pass, seen []syntax.Node) {
	v := p.view()
	var pages []syntax.Node
	for _, c := range v.Calls {
		if v.Is("respond", c) && v.Matches("response", c.Receiver.Bytes()) && v.Role(v.Origin(c.Arg(0))) != code.Collection {
			pages = append(pages, c.Arg(0))
		}
	}
	for _, n := range append(pages, v.Builds(htmlTag().Match)...) {
		page := v.Value(n)
		if hole, ok := requested(v, page); ok && page.Built() && !holdsAny(n, seen) && !isForPeople(v, n) {
			p.report(n, "%s is written into HTML without escaping", quote(hole))
			seen = append(seen, v.Strings(n)...)
		}
	}
}

func findRawHTMLKeys(p *pass) {
	v := p.view()
	for _, a := range v.Assignments {
		switch name := v.NameOf(a.Target); {
		case v.Lists("html_keys", name) && v.Role(a.Node) == code.Field:
			reportHTML(p, a.Target, a.Value)
		case v.Lists("html_attributes", name):
			for _, item := range v.Items(a.Value) { // a key that is its own value, or an object from elsewhere
				if role := v.Role(v.Origin(item)); v.Role(v.Bare(item)) == code.Name && v.Lists("html_keys", v.NameOf(item)) || role == code.Name || role == code.Member {
					reportHTML(p, a.Target, item)
				}
			}
		}
	}
}

func reportHTML(p *pass, sink, html syntax.Node) {
	v := p.view()
	isSafe := func(n syntax.Node) bool { // what is read from the page is HTML already
		return v.Lists("html_properties", v.NameOf(n)) || v.CallAt(n) != nil && (v.Is("escapes_html", v.CallAt(n)) || renderer().MatchString(v.CallAt(n).Name))
	}
	if holes := slices.DeleteFunc(v.Value(html).Holes, isSafe); len(holes) > 0 {
		p.report(sink, "%s is taken as HTML without escaping", quote(holes[0]))
	}
}
