// Package formats is the built-in languages that hold data, markup or prose rather
// than code. Their outlines are in definitions/, in the format of package outline.
package formats

import (
	"bytes"
	"embed"
	"fmt"
	"sync"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/outline"
)

//go:embed definitions/*.toml
var definitions embed.FS

// The sizes above which a file is outlined only when a target names it.
const (
	keysLimit = outline.KeysLimit
	textLimit = 512 << 10
)

// All is every such language. Raise a Version when its definition changes.
var All = []*lang.Language{
	define(lang.Language{Name: "markdown", IndexLimit: textLimit, Version: 1, NeedsLineEnd: true, Editing: lang.Editing{Unbraced: true}}, dropClosingMarks),
	define(lang.Language{
		Name: "json", IndexLimit: keysLimit, Prepare: prepareJSON, Lenient: hasBareTags, Flaws: repeatedKeys,
		Editing: lang.Editing{ListTokens: jsonLexer.spans},
	}, nil),
	define(lang.Language{
		Name: "yaml", IndexLimit: keysLimit, Prepare: maskTemplateTags, Lenient: hasTagLines, TreeFlaws: danglingAliases,
		Editing: lang.Editing{Indented: true, Lists: &yamlLists, TextBlocks: blockScalars},
	}, openNullValues),
	define(lang.Language{Name: "toml", IndexLimit: keysLimit, Lenient: hasTagLines, Editing: lang.Editing{Lists: &tomlLists}}, nestTables),
	HTML,
	define(lang.Language{
		Name: "css", IndexLimit: keysLimit, Prepare: prepareCSS, Lenient: always, Flaws: cssFlaws, Editing: lang.Editing{Lists: &cssLists},
	}, findCustomValues),
	define(lang.Language{
		Name: "sql", IndexLimit: textLimit, Read: readSQL, Lenient: always, Flaws: sqlFlaws,
		Files: lang.Files{Extensions: []string{".sql"}}, Editing: lang.Editing{ListTokens: sqlTokens},
	}, nil),
	define(lang.Language{Name: "hcl", IndexLimit: textLimit, TreeFlaws: crowdedLines, Editing: lang.Editing{Lists: &hclLists}}, nil),
	define(lang.Language{
		Name: "dockerfile", IndexLimit: textLimit, Read: readDockerfile, Lenient: hasTagLines,
		Files:    lang.Files{Extensions: []string{".dockerfile"}, Filenames: []string{"Dockerfile", "Containerfile"}},
		MayClaim: isDockerfileVariant, Claims: startsAsDockerfile,
	}, openEmptyStages),
}

// HTML is the language of pages without script.
var HTML = define(lang.Language{
	Name: "html", IndexLimit: textLimit, Prepare: spellTagsAsWords, Workarounds: htmlWorkarounds, Lenient: isLooseHTML,
	Editing: lang.Editing{Unbraced: true},
}, measureElements)

func define(language lang.Language, refine func(source []byte, symbols []outline.Symbol)) *lang.Language {
	language.Data = true
	return outline.Complete(language, sync.OnceValue(func() *outline.Definition {
		definition := definitionOf(language.Name)
		definition.Refine = refine
		return definition
	}))
}

func definitionOf(name string) *outline.Definition {
	source, err := definitions.ReadFile("definitions/" + name + ".toml")
	if err != nil {
		panic(err)
	}
	definition, err := outline.Read(source)
	if err != nil {
		panic(fmt.Errorf("the embedded definition of %s: %w", name, err))
	}
	return definition
}

// openBody gives a symbol without a body an empty one at its end, for edits to fill.
func openBody(s *outline.Symbol) {
	if s.Body.Empty() {
		s.Body = facts.Span{Start: s.Own.End, End: s.Own.End}
	}
}

// trimmed returns the span from start to end without the white space around it. An empty one stays at start.
func trimmed(source []byte, start, end uint32) facts.Span {
	const blanks = " \t\r\n"
	end = start + uint32(len(bytes.TrimRight(source[start:end], blanks)))
	return facts.Span{Start: end - uint32(len(bytes.TrimLeft(source[start:end], blanks))), End: end}
}

func always([]byte) bool { return true }
