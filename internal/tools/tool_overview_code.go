package tools

import (
	"context"
	"fmt"
	"strings"

	"tenon/internal/overview"
)

type offered struct {
	declared
	Doc      string          `json:"doc,omitempty"`
	Uses     int             `json:"uses"`
	Examples []describedSite `json:"examples,omitempty"`
}

func (s *surveying) spec(ctx context.Context) (*Reply, error) {
	ranking, err := overview.Rank(ctx, s.snapshot)
	if err != nil {
		return nil, err
	}
	offers, err := ranking.API(ctx, s.Path)
	if err != nil {
		return nil, err
	}
	return &Reply{
		Data: struct {
			Path string `json:"path"`
		}{s.Path},
		Text: func(w *Writer) { w.Line("%s: %s", s.Path, Count(len(offers), "public symbol")) },
		Sections: []Section{LazyList("symbols", len(offers), func(i int) (offered, error) { return s.offered(offers[i]) }, func(w *Writer, o offered) {
			w.Group(o.File)
			if w.Line("%d %s", o.Line, o.headline()); o.Doc != "" {
				w.Line("  %s", o.Doc)
			}
			for _, example := range o.Examples {
				w.Line("  > %s:%d %s", example.File, example.Line, example.Text)
			}
		})},
	}, nil
}

func (s *surveying) offered(offer overview.Offer) (o offered, err error) {
	if o.declared, err = s.declared(offer.Node, 400); err != nil {
		return o, err
	}
	outline, err := s.snapshot.Outline(offer.File)
	if err != nil {
		return o, err
	}
	symbol := &outline.Symbols[offer.Symbol]
	paragraph, _, _ := strings.Cut(strings.ReplaceAll(s.Mask(symbol.Doc), "\r", ""), "\n\n")
	o.Doc, o.Uses = Clip(strings.Join(strings.Fields(paragraph), " "), 200), offer.Uses
	if outline.Qualified(offer.Symbol) != symbol.Name { // members are many
		offer.Examples = firstOf(offer.Examples, 1)
	}
	for _, site := range offer.Examples {
		example, err := s.site(site)
		if err != nil {
			return o, err
		}
		example.Text = strings.TrimSpace(example.Text)
		o.Examples = append(o.Examples, example)
	}
	return o, nil
}

func (s *surveying) style(ctx context.Context) (*Reply, error) {
	style, err := overview.StyleOf(ctx, s.snapshot, s.Path)
	if err != nil {
		return nil, err
	}
	return &Reply{
		Data: struct {
			Path    string `json:"path"`
			Files   int    `json:"files"`
			Sampled int    `json:"sampled"`
		}{s.Path, style.Files, style.Sampled},
		Text: func(w *Writer) {
			w.Line("%s: measured on %d of %s", s.Path, style.Sampled, Count(style.Files, "source file"))
		},
		Sections: []Section{List("conventions", style.Conventions, func(w *Writer, c overview.Convention) {
			other := ""
			if c.Other != "" {
				other = fmt.Sprintf("; next %s", c.Other)
			}
			w.Group(c.Language)
			w.Line("%s: %s (%d%% of %d%s)", c.Aspect, c.Usual, 100*c.Count/c.Total, c.Total, other)
		})},
	}, nil
}
