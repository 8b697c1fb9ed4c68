// Package formats is the built-in languages that hold data, markup or prose rather
// than code. Their outlines are in definitions/, in the format of package outline.
package formats

import (
	"bytes"
	"embed"
	"fmt"
	"sync"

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
	define(lang.Language{Name: "markdown", IndexLimit: textLimit, Lenient: endsInFence, Editing: lang.Editing{Unbraced: true}}),
	define(lang.Language{
		Name: "json", IndexLimit: keysLimit, Prepare: prepareJSON, Lenient: hasBareTags,
		Editing: lang.Editing{ListTokens: jsonLexer.spans},
	}),
	define(lang.Language{Name: "yaml", IndexLimit: keysLimit, Prepare: maskTemplateTags, Lenient: hasTagLines}),
	define(lang.Language{Name: "toml", IndexLimit: keysLimit, Lenient: hasTagLines}),
	HTML,
	define(lang.Language{Name: "css", IndexLimit: keysLimit, Prepare: prepareCSS, Lenient: always, Flaws: cssLexer.unbalanced}),
	define(lang.Language{
		Name: "sql", IndexLimit: textLimit, Read: readSQL, Lenient: always, Flaws: sqlFlaws,
		Files: lang.Files{Extensions: []string{".sql"}}, Editing: lang.Editing{ListTokens: sqlTokens},
	}),
	define(lang.Language{Name: "hcl", IndexLimit: textLimit}),
	define(lang.Language{
		Name: "dockerfile", IndexLimit: textLimit, Read: readDockerfile, Lenient: hasTagLines,
		Files:    lang.Files{Extensions: []string{".dockerfile"}, Filenames: []string{"Dockerfile", "Containerfile"}},
		MayClaim: isDockerfileVariant, Claims: startsAsDockerfile,
	}),
}

// HTML is the language of pages without script.
var HTML = define(lang.Language{
	Name: "html", IndexLimit: textLimit, Prepare: spellTagsAsWords, Workarounds: htmlWorkarounds, Lenient: isLooseHTML,
	Editing: lang.Editing{Unbraced: true},
})

func define(language lang.Language) *lang.Language {
	language.Data = true
	return outline.Complete(language, sync.OnceValue(func() *outline.Definition { return definitionOf(language.Name) }))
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

// endsInFence knows that the grammar misses a closing fence which has no line end.
func endsInFence(source []byte) bool {
	return bytes.HasSuffix(source, []byte("```")) || bytes.HasSuffix(source, []byte("~~~"))
}

func always([]byte) bool { return true }
