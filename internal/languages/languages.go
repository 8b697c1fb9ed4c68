// Package languages is the registry of languages, and the way from a file's
// bytes to its tree and its facts.
package languages

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/bash"
	"tenon/internal/lang/cfamily"
	"tenon/internal/lang/csharp"
	"tenon/internal/lang/elixir"
	"tenon/internal/lang/formats"
	"tenon/internal/lang/golang"
	"tenon/internal/lang/java"
	"tenon/internal/lang/javascript"
	"tenon/internal/lang/kotlin"
	"tenon/internal/lang/lua"
	"tenon/internal/lang/php"
	"tenon/internal/lang/python"
	"tenon/internal/lang/ruby"
	"tenon/internal/lang/rust"
	"tenon/internal/lang/scala"
	"tenon/internal/lang/swift"
	"tenon/internal/sandbox"
	"tenon/internal/syntax"
)

// All is every built-in language. Of those that share an extension, the first is taken
// unless a later one claims the file.
var All = slices.Concat([]*lang.Language{
	golang.Language,
	java.Language,
	csharp.Language,
	kotlin.Language,
	javascript.JavaScript, javascript.TypeScript, javascript.TSX, javascript.Vue, javascript.Svelte,
	python.Language,
	cfamily.C, cfamily.CPP,
	bash.Language,
	rust.Language,
	swift.Language,
	scala.Language,
	php.Language,
	ruby.Language,
	elixir.Language,
	lua.Language,
}, formats.All, []*lang.Language{javascript.Page(formats.HTML)})

// Named returns the language of that name, or nil.
func Named(name string) *lang.Language {
	for _, language := range Known() {
		if language.Name == name {
			return language
		}
	}
	return nil
}

// Key names everything but the bytes that a file's facts depend on.
func Key(language *lang.Language) string {
	grammar := cmp.Or(language.Revision, sandbox.Version(language.Grammar()))
	key := fmt.Sprintf("%s/%d/%d/%s", language.Name, language.Version, facts.FormatVersion, grammar)
	if host := language.Host(); host != nil {
		key += "/" + Key(host)
	}
	return key
}

// Parse returns the tree of source, which is decoded text.
func Parse(ctx context.Context, box *sandbox.Sandbox, language *lang.Language, source []byte) (*syntax.Tree, error) {
	if language.Read != nil {
		return language.Read(source)
	}
	prepared := source
	if language.Prepare != nil {
		prepared = language.Prepare(source)
	}
	if language.NeedsLineEnd && len(source) > 0 && source[len(source)-1] != '\n' {
		prepared = append(slices.Clip(prepared), '\n')
	}
	tree, err := box.Parse(ctx, language.Grammar(), prepared)
	if err == nil && len(tree.Errors()) > 0 {
		tree, err = workAround(ctx, box, language, prepared, tree)
	}
	if host := language.Host(); err == nil && host != nil && int64(len(source)) <= host.IndexLimit {
		tree.Host, err = Parse(ctx, box, host, source)
	}
	if err != nil {
		return nil, err
	}
	tree.Reseat(source)
	return tree, nil
}

// Extract parses source and returns its facts.
func Extract(ctx context.Context, box *sandbox.Sandbox, language *lang.Language, source []byte) (*facts.File, error) {
	tree, err := Parse(ctx, box, language, source)
	if err != nil {
		return nil, err
	}
	return FactsOf(language, tree)
}

// ExtractorError reports a fault in an extractor, which the same bytes repeat.
type ExtractorError struct {
	Language string
	Cause    any
}

func (e *ExtractorError) Error() string {
	return fmt.Sprintf("the %s extractor failed: %v", e.Language, e.Cause)
}

// FactsOf returns the facts of a tree from [Parse], or an *ExtractorError.
func FactsOf(language *lang.Language, tree *syntax.Tree) (file *facts.File, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			file, err = nil, &ExtractorError{language.Name, cause}
		}
	}()
	builder := facts.NewBuilder(tree)
	language.Extract(builder, tree.Root())
	if tree.Host != nil {
		builder.Push(facts.Members) // no script sees an element by its name
		language.Host().Extract(builder, tree.Host.Root())
	}
	file = builder.Finish()
	language.Measure(tree, file.Outline)
	return file, nil
}
