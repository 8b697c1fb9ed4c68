package structural

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

// Found is the matches of one file.
type Found struct {
	File    *index.File
	Pattern *Pattern
	Tree    *syntax.Tree
	Matches []Match
}

// Gaps are what a search could not cover.
type Gaps struct {
	// Languages are those in which the pattern does not parse, although files hold its words.
	Languages []string
	// Files hold the pattern's words, but were not parsed in full.
	Files []*index.File
}

// Search calls visit, concurrently, for each of files that has matches. It fails
// with invalid_input if the pattern is one in none of their languages.
func Search(ctx context.Context, s *index.Snapshot, files []*index.File, pattern string, visit func(Found) error) (gaps Gaps, err error) {
	files = slices.DeleteFunc(slices.Clone(files), func(f *index.File) bool { return !f.IsCode() })
	if len(files) == 0 {
		return gaps, failure.New(failure.NotParsed, "there is no code in a known language there")
	}
	holding, err := holdingWords(ctx, s, files, Words(pattern))
	if err != nil {
		return gaps, err
	}
	var patterns map[string]*Pattern
	if patterns, gaps.Languages, err = compileFor(ctx, s, pattern, holding, files); err != nil {
		return gaps, err
	}
	gaps.Languages = slices.DeleteFunc(gaps.Languages, func(name string) bool {
		return !slices.ContainsFunc(holding, func(f *index.File) bool { return f.Language == name })
	})
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, f := range holding {
		p := patterns[f.Language]
		if p != nil && f.Status != index.Parsed {
			gaps.Files = append(gaps.Files, f)
		}
		if p == nil || !f.Status.HasFacts() {
			continue
		}
		group.Go(func() error {
			tree, err := s.Tree(ctx, f)
			if err != nil {
				return err
			}
			matches, err := p.Find(ctx, tree)
			if matches = withinCode(matches, languages.Named(f.Language).Embeds, tree.Source); err != nil || len(matches) == 0 {
				return err
			}
			return visit(Found{f, p, tree, matches})
		})
	}
	return gaps, group.Wait()
}

// withinCode drops the matches that take in any of the markup around embedded code.
func withinCode(matches []Match, embedding *lang.Embedding, source []byte) []Match {
	if embedding == nil || len(matches) == 0 {
		return matches
	}
	code := embedding.Code(source)
	return slices.DeleteFunc(matches, func(m Match) bool {
		return !slices.ContainsFunc(code, func(at facts.Span) bool { return at.Start <= m.Start && m.End <= at.End })
	})
}

// compileFor compiles the pattern for the languages of the files that hold its words,
// and lists those in which it is none. It fails if that is so in all of files.
func compileFor(ctx context.Context, s *index.Snapshot, pattern string, holding, files []*index.File) (patterns map[string]*Pattern, refused []string, err error) {
	patterns, refusal := map[string]*Pattern{}, error(nil)
	compile := func(name string) error {
		if _, tried := patterns[name]; tried {
			return nil
		}
		p, err := Compile(ctx, s.Parse, languages.Named(name), pattern)
		if patterns[name] = p; failure.Is(err, failure.InvalidInput) {
			refused, refusal = append(refused, name), err
			return nil
		}
		return err
	}
	for _, f := range holding {
		if err := compile(f.Language); err != nil {
			return nil, refused, err
		}
	}
	// Nothing can match, but a faulty pattern must not pass for one that is not found.
	for i := 0; i < len(files) && len(patterns) == len(refused); i++ {
		if err := compile(files[i].Language); err != nil {
			return nil, refused, err
		}
	}
	if len(patterns) == len(refused) {
		others := strings.Join(refused[:len(refused)-1], ", ")
		if others != "" {
			refusal = failure.New(failure.InvalidInput, "%v (tried in %s too)", refusal, others)
		}
		return nil, refused, refusal
	}
	return patterns, refused, nil
}

func holdingWords(ctx context.Context, s *index.Snapshot, files []*index.File, words []string) ([]*index.File, error) {
	holding := make([]*index.File, len(files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range files {
		group.Go(func() error {
			raw, err := s.Bytes(f, nil)
			if err != nil {
				return err
			}
			source := text.Decode(raw).Text
			if !slices.ContainsFunc(words, func(word string) bool { return !bytes.Contains(source, []byte(word)) }) {
				holding[i] = f
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(holding, func(f *index.File) bool { return f == nil }), err
}
