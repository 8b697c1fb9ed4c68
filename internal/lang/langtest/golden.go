package langtest

import (
	"fmt"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

var flagNames = []struct {
	flag facts.Flags
	name string
}{
	{facts.Exported, "exported"}, {facts.Private, "private"}, {facts.Static, "static"}, {facts.Abstract, "abstract"},
	{facts.Forward, "forward"}, {facts.Async, "async"}, {facts.Test, "test"}, {facts.Local, "local"},
}

func (f *fixture) outline() string {
	var out strings.Builder
	for _, u := range f.units {
		fmt.Fprintln(&out, u.Path)
		span := func(s facts.Span) string {
			return strings.TrimPrefix(f.place(u, s.Start), u.Path+":") + "-" + strings.TrimPrefix(f.place(u, s.End), u.Path+":")
		}
		for i, selector := range u.Selectors() {
			s := &u.Symbols[i]
			fmt.Fprintf(&out, "  %s %s %s", s.Kind, selector, span(s.Range))
			if !s.Body.Empty() {
				fmt.Fprintf(&out, " body %s", span(s.Body))
			}
			for _, flag := range flagNames {
				if s.Flags.Has(flag.flag) {
					fmt.Fprint(&out, " ", flag.name)
				}
			}
			if m := s.Metrics; m.Cyclomatic > 1 {
				fmt.Fprintf(&out, " cyclomatic=%d cognitive=%d nesting=%d", m.Cyclomatic, m.Cognitive, m.Nesting)
			}
			fmt.Fprintf(&out, " | %s", s.Signature)
			if s.Doc != "" {
				fmt.Fprintf(&out, " | %q", s.Doc)
			}
			out.WriteByte('\n')
		}
	}
	return out.String()
}

func (f *fixture) imports() string {
	var out strings.Builder
	for _, u := range f.units {
		imports, err := f.program.Imports(u)
		f.must(err)
		for _, imported := range imports {
			leads := strings.Join(imported.Files, " ")
			if leads == "" && imported.Meaning.IsUnknown() {
				leads = "unresolved"
			} else if leads == "" {
				leads = "outside"
			}
			fmt.Fprintf(&out, "%s: %q as %q -> %s\n", u.Path, imported.Specifier, lang.Symbol{Unit: u, ID: imported.Decl}.Name(), leads)
		}
	}
	return out.String()
}
