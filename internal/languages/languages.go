// Package languages is the registry of languages, and the way from a file's
// bytes to its tree and its facts.
package languages

import (
	"cmp"
	"context"
	"fmt"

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
var All = append([]*lang.Language{
	golang.Language,
	java.Language,
	csharp.Language,
	kotlin.Language,
	javascript.JavaScript, javascript.TypeScript, javascript.TSX,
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
}, formats.All...)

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
	return fmt.Sprintf("%s/%d/%d/%s", language.Name, language.Version, facts.FormatVersion, cmp.Or(language.Revision, sandbox.Version(language.Name)))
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
	tree, err := box.Parse(ctx, language.Name, prepared)
	if err == nil && len(tree.Errors()) > 0 {
		tree, err = workAround(ctx, box, language, prepared, tree)
	}
	if err != nil {
		return nil, err
	}
	tree.Source = source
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
	file = builder.Finish()
	language.Measure(tree, file.Outline)
	return file, nil
}
