package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/resolve"
	"tenon/internal/secret"
	"tenon/internal/target"
	"tenon/internal/text"
)

// describer words the nodes and sites of one snapshot for a reply.
type describer struct {
	*Call
	snapshot *index.Snapshot
	targets  map[graph.Node]string
}

func (c *Call) describing(s *index.Snapshot) *describer {
	return &describer{c, s, map[graph.Node]string{}}
}

func (d *describer) target(n graph.Node) (string, error) {
	if known := d.targets[n]; known != "" || n.IsFile() {
		return cmp.Or(known, n.File.Path), nil
	}
	outline, err := d.snapshot.Outline(n.File)
	if err != nil {
		return "", err
	}
	d.targets[n] = target.Symbol(n.File.Path, outline.Selector(n.Symbol))
	return d.targets[n], nil
}

func (d *describer) targetsOf(nodes []graph.Node) ([]string, error) {
	targets := make([]string, len(nodes))
	for i, n := range nodes {
		var err error
		if targets[i], err = d.target(n); err != nil {
			return nil, err
		}
	}
	return targets, nil
}

// describedSite is a place in the source that uses something.
type describedSite struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Col       int    `json:"col"`
	Kind      string `json:"kind,omitempty"`
	Certainty string `json:"certainty,omitempty"`
	From      string `json:"from"`
	// Target is what it uses, where that is not what was asked about.
	Target string `json:"target,omitempty"`
	Depth  int    `json:"depth,omitempty"`
	Text   string `json:"text"`
	Masked bool   `json:"masked,omitempty"`
}

func (d *describer) site(site graph.Site) (describedSite, error) {
	document, err := d.snapshot.Document(site.From.File)
	if err != nil {
		return describedSite{}, err
	}
	described := describedSite{File: site.From.File.Path, Certainty: site.Certainty.String()}
	if site.Role != facts.Hidden {
		described.Kind = site.Role.String()
	}
	described.Line, described.Col = document.Position(int(site.Offset))
	described.Text, described.Masked = d.lineAround(site.From.File, document, int(site.Offset))
	described.From, err = d.target(site.From)
	return described, err
}

func (d *describer) edge(edge graph.Edge) (describedSite, error) {
	described, err := d.site(edge.Site)
	if err == nil {
		described.Target, err = d.target(edge.To)
	}
	return described, err
}

type secretsKey struct{}

// lineAround returns the line that holds offset, or of a long one, the part near it.
func (d *describer) lineAround(f *index.File, document *text.Document, offset int) (line string, masked bool) {
	const longest = 240
	number := document.Line(offset)
	lineStart := document.LineStart(number)
	lineEnd := lineStart + len(document.LineText(number))
	start := max(lineStart, min(offset-longest/2, lineEnd-longest))
	end := min(lineEnd, start+longest)
	for start > lineStart && !utf8.RuneStart(document.Text[start]) {
		start--
	}
	for end < lineEnd && !utf8.RuneStart(document.Text[end]) {
		end++
	}
	shown := document.Text[start:end]
	if d.Masking() {
		found, _ := index.FileMemo(f, secretsKey{}, func() ([]secret.Match, error) { return secret.Find(document.Text), nil }) // it cannot fail
		shown, masked = secret.MaskFound(document.Text, found, start, end)
	}
	if line = string(shown); start > lineStart {
		line = "…" + line
	}
	if end < lineEnd {
		line += "…"
	}
	return line, masked
}

// sites is a section of sites, under their files and symbols.
func (d *describer) sites(key, heading string, sites []graph.Site) Section {
	return LazyList(key, len(sites), func(i int) (describedSite, error) { return d.site(sites[i]) }, func(w *Writer, s describedSite) { writeSite(w, heading, s) })
}

func writeSite(w *Writer, heading string, s describedSite) {
	w.Group(heading, s.File, strings.TrimPrefix(s.From, s.File))
	if s.Kind == facts.AsCall.String() {
		s.Kind = ""
	}
	w.Line("%d:%d%s %s", s.Line, s.Col, bracketed(s.Kind, doubt(s.Certainty)), strings.TrimSpace(s.Text))
}

func bracketed(notes ...string) string {
	if notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" }); len(notes) == 0 {
		return ""
	}
	return " [" + strings.Join(notes, ", ") + "]"
}

// doubt is a certainty, unless that is the usual one.
func doubt(certainty string) string {
	if certainty == resolve.Certain.String() {
		return ""
	}
	return certainty
}

// describedNode is a symbol or a file, and how it bears on what was asked about.
type describedNode struct {
	Target    string `json:"target"`
	Name      string `json:"name,omitempty"`
	Kind      string `json:"kind"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Certainty string `json:"certainty,omitempty"`
	Depth     int    `json:"depth,omitempty"`
	// Via is the next node on the way to what was asked about.
	Via    string `json:"via,omitempty"`
	Change string `json:"change,omitempty"`
	Text   string `json:"text,omitempty"`
}

func (d *describer) node(n graph.Node) (described describedNode, err error) {
	described = describedNode{Kind: "file", File: n.File.Path, Line: 1}
	if described.Target, err = d.target(n); err != nil || n.IsFile() {
		return described, err
	}
	outline, err := d.snapshot.Outline(n.File)
	if err != nil {
		return described, err
	}
	document, err := d.snapshot.Document(n.File)
	if err != nil {
		return described, err
	}
	s := &outline.Symbols[n.Symbol]
	described.Name, described.Kind, described.Line = s.Name, s.Kind.String(), document.Line(int(max(s.NameSpan.Start, s.Range.Start)))
	return described, nil
}

func (d *describer) reached(r *graph.Reached) (describedNode, error) {
	described, err := d.node(r.From)
	described.Certainty, described.Depth = r.Weakest.String(), r.Depth
	if err == nil && r.Depth > 1 {
		described.Via, err = d.target(r.To)
	}
	return described, err
}

// reach is a section of reached nodes, under their depths and files.
func (d *describer) reach(key string, nodes []*graph.Reached) Section {
	return LazyList(key, len(nodes), func(i int) (describedNode, error) { return d.reached(nodes[i]) }, func(w *Writer, n describedNode) {
		heading, via := key+", directly", ""
		if n.Depth > 1 {
			_, name, _ := strings.Cut(n.Via, "#")
			heading, via = fmt.Sprintf("%s, at depth %d", key, n.Depth), " via "+name
		}
		w.Group(heading, n.File)
		w.Line("%s%s%s", cmp.Or(strings.TrimPrefix(n.Target, n.File), "(top level)"), via, bracketed(doubt(n.Certainty)))
	})
}

// brief joins the first few of many names.
func brief(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
