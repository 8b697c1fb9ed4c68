package rust

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// preamble reads the attributes of the item n into d, and returns the item's
// range with those and its comments, and its doc.
func (x *extractor) preamble(d *facts.Draft, n syntax.Node) (facts.Span, string) {
	source, whole := x.Source(), x.Trimmed(facts.SpanOf(n))
	var docs, comments [][]byte
	for above := n.Previous(); above.Exists(); above = above.Previous() {
		span, text := x.Trimmed(facts.SpanOf(above)), above.Bytes()
		if above.Kind() == "attribute_item" {
			x.attribute(d, above.Part(0))
		} else if !strings.HasSuffix(above.Kind(), "comment") || bytes.HasPrefix(text[1:], []byte("/!")) || bytes.HasPrefix(text[1:], []byte("*!")) {
			break
		} else if isDoc(text) {
			docs = append(docs, bytes.TrimSpace(text))
		} else if standsAbove(source, span, whole.Start) {
			comments = append(comments, bytes.TrimSpace(text))
		} else {
			continue // an attribute above it still applies
		}
		whole.Start = span.Start
	}
	if len(docs) == 0 {
		docs = comments
	}
	slices.Reverse(docs)
	return whole, facts.CommentText(bytes.Join(docs, []byte("\n")))
}

func isDoc(comment []byte) bool {
	return len(comment) >= 3 && comment[1] == comment[2] && (len(comment) == 3 || comment[3] != '/' && comment[3] != comment[2])
}

// standsAbove reports whether a comment has its line to itself, and no blank
// line or other comment parts it from what starts at next.
func standsAbove(source []byte, comment facts.Span, next uint32) bool {
	gap, before := source[comment.End:next], bytes.TrimRight(source[:comment.Start], " \t")
	return len(bytes.TrimSpace(gap)) == 0 && bytes.Count(gap, []byte("\n")) < 2 && (len(before) == 0 || before[len(before)-1] == '\n')
}

var (
	pathAttribute = lazy.Regexp(`\bpath\s*=\s*"([^"]*)"`)
	derivedList   = lazy.Regexp(`\bderive\s*\(([^()]*)\)`)
	lastSegment   = lazy.Regexp(`(\w+)\s*(?:,|$)`)
	// pathInString finds the functions and modules that serde's attributes name.
	pathInString = lazy.Regexp(`\b(?:default|with|\w+_with|\w+_if|getter|from|try_from|into|remote)\s*=\s*"([\w:]+)"`)
	word         = lazy.Regexp(`\w+`)
)

// attribute notes as Marks the files that a module may be in and the traits that
// a type derives.
func (x *extractor) attribute(d *facts.Draft, n syntax.Node) {
	name, text := n.Part(0), n.Bytes()
	last := name.Text()[strings.LastIndex(name.Text(), ":")+1:]
	switch last {
	case "cfg":
		d.Flags |= conditional
	case "pin":
		d.Flags |= pinned
	case "macro_use":
		d.Flags |= macroUse
	case "macro_export":
		d.Flags |= macroExport | facts.Exported
	case "proc_macro", "proc_macro_attribute":
		d.Space |= facts.Macros
	case "no_mangle", "export_name", "panic_handler", "global_allocator":
		d.Flags |= facts.Exported
	case "path", "derive", "cfg_attr":
		for _, match := range pathAttribute().FindAllSubmatch(text, -1) {
			file := strings.ReplaceAll(string(match[1]), `\\`, "/")
			if last == "cfg_attr" {
				d.Flags |= mayLackPath
			}
			// The second mark lets the file be traced back to its module.
			d.Marks = append(d.Marks, x.Module(file, n.Start()), x.NameAt(path.Base(file), n.Start(), facts.Hidden, facts.Modules))
		}
		for _, list := range derivedList().FindAllSubmatchIndex(text, -1) {
			for _, trait := range lastSegment().FindAllSubmatch(text[list[2]:list[3]], -1) {
				d.Marks = append(d.Marks, x.NameAt(string(trait[1]), n.Start(), facts.Hidden, facts.Macros))
			}
		}
		x.namesInStrings(n)
	case "allow", "cold", "deny", "deprecated", "doc", "expect", "forbid", "ignore", "inline", "link", "must_use",
		"non_exhaustive", "repr", "should_panic", "stable", "target_feature", "track_caller", "unstable", "unsafe", "warn":
	default:
		if d.Kind == facts.Function && (strings.HasSuffix(last, "test") || slices.Contains([]string{"bench", "test_case", "quickcheck"}, last)) {
			d.Flags |= facts.Test
		}
		x.path(name, facts.AsValue, facts.Macros)
		x.namesInStrings(n)
		x.attributeArguments(n.Child("arguments"))
	}
}

func (x *extractor) namesInStrings(attribute syntax.Node) {
	text := attribute.Bytes()
	for _, match := range pathInString().FindAllSubmatchIndex(text, -1) {
		for _, name := range word().FindAllIndex(text[match[2]:match[3]], -1) {
			start, end := match[2]+name[0], match[2]+name[1]
			x.NameAt(string(text[start:end]), attribute.Start()+uint32(start), facts.AsValue, anywhere)
		}
	}
}

// attributeArguments reads the names among the values of "key = value" pairs.
func (x *extractor) attributeArguments(arguments syntax.Node) {
	inValue := false
	arguments.Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "=", ",":
			inValue = n.Kind() == "="
		case "identifier":
			if inValue {
				x.Name(n, facts.AsValue, anywhere)
			}
		}
		return true
	})
}

func (x *extractor) innerAttribute(n syntax.Node) {
	switch name := n.Part(0); {
	case x.Scope != facts.FileScope || x.macroDepth > 0:
	case name.Is("cfg"):
		x.Condition = x.Signature(n.Start(), n.End())
	case name.Is("macro_use"):
		x.DeclareAs(facts.Import, fileMacroUse, facts.Span{})
	}
}
