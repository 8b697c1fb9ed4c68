package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tenon/internal/failure"
	"tenon/internal/text"
	"tenon/internal/tools"
)

// arguments turns words and flags into a tool's arguments. Values stay strings;
// the tool layer gives them their types, as it does for any client.
func (f *form) arguments(a *app, command *cobra.Command, words []string) (map[string]any, error) {
	args, entry := map[string]any{}, map[string]any{}
	wordsWanted := len(f.positional())
	for _, field := range f.fields {
		values, given, err := a.flagValues(command, field.Arg)
		if err != nil {
			return nil, err
		}
		if field.Positional {
			wordsWanted--
			if !given {
				values, words = takeWords(field.Arg, words, wordsWanted > 0)
				given = values != nil
			}
		}
		if !given {
			continue
		}
		value, err := argumentValue(field.Arg, values)
		if err != nil {
			return nil, err
		}
		if field.inEntry {
			entry[field.Name] = value
		} else {
			args[field.Name] = value
		}
	}
	if len(words) > 0 {
		return nil, fmt.Errorf("unexpected %q; quote text that holds spaces", words[0])
	}
	if len(entry) > 0 {
		if _, both := args[f.entryOf]; both {
			return nil, fmt.Errorf("give either --%s or one entry's words and flags, not both", flagName(f.entryOf))
		}
		args[f.entryOf] = []any{entry}
	}
	return args, nil
}

// takeWords returns the words that belong to a positional argument, and the
// rest. A choice that has a default may be left out when more can follow.
func takeWords(arg tools.Arg, words []string, moreFollow bool) (taken, rest []string) {
	if len(words) == 0 {
		return nil, nil
	}
	count := 1
	if arg.Type.IsList() {
		count = len(words)
	}
	if moreFollow && arg.Enum != nil && (arg.Default != nil || arg.Type.IsList()) {
		if other := slices.IndexFunc(words[:count], func(word string) bool { return !slices.Contains(arg.Enum, word) }); other == 0 {
			return nil, words
		} else if other > 0 {
			count = other
		}
	}
	return words[:count], words[count:]
}

func (a *app) flagValues(command *cobra.Command, arg tools.Arg) (values []string, given bool, err error) {
	flag := command.Flags().Lookup(arg.Name)
	if file := command.Flags().Lookup(arg.Name + "-file"); file != nil && file.Changed {
		if flag.Changed {
			return nil, false, fmt.Errorf("give either --%s or --%s, not both", flag.Name, file.Name)
		}
		content, err := a.readText(command, file.Value.String())
		return []string{content}, true, err
	}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		return list.GetSlice(), flag.Changed, nil
	}
	return []string{flag.Value.String()}, flag.Changed, nil
}

// readFile reads a file, or standard input for "-".
func (a *app) readFile(command *cobra.Command, file string) ([]byte, error) {
	if file == "-" {
		return a.readInput(command.Context())
	}
	raw, err := os.ReadFile(file)
	if err != nil {
		return nil, failure.New(failure.IO, "%w", err)
	}
	return raw, nil
}

// readText reads a file, or standard input, in whatever encoding it was saved.
func (a *app) readText(command *cobra.Command, file string) (string, error) {
	raw, err := a.readFile(command, file)
	if err != nil {
		return "", err
	}
	document := text.Decode(raw)
	if document.IsBinary() {
		return "", fmt.Errorf("%s holds no text", file)
	}
	return string(document.Text), nil
}

func argumentValue(arg tools.Arg, values []string) (any, error) {
	for i, value := range values {
		if !utf8.ValidString(value) {
			return nil, fmt.Errorf("%s is not valid UTF-8", arg.Name)
		}
		if arg.Path {
			values[i] = anchor(value)
		}
	}
	if arg.Type.IsList() && arg.Type != tools.Objects {
		return values, nil
	}
	return values[0], nil
}

// anchor makes a path absolute if it starts with "." or "..". All others are
// relative to the root, so that a printed target works from any folder.
func anchor(path string) string {
	first, _, _ := strings.Cut(filepath.ToSlash(path), "/")
	dir, err := os.Getwd()
	if first != "." && first != ".." || err != nil {
		return path
	}
	// Not joined: cleaning could alter a symbol's name after the path.
	return dir + string(filepath.Separator) + path
}
