package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/languages"
	"tenon/internal/languages/installed"
	"tenon/internal/sandbox/toolchain"
	"tenon/internal/text"
)

func (a *app) grammarCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "grammar", Short: "Build a tree-sitter grammar and add it as a language", Args: cobra.NoArgs,
		Example: "  tenon grammar build tree-sitter-zig\n  tenon grammar tree zig.wasm main.zig\n  tenon grammar add zig.wasm zig.toml",
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.grammarBuild(), a.grammarTree(), a.grammarAdd(), a.grammarList(), a.grammarRemove())
	return command
}

// grammarResult is what a subcommand prints: Data with --json, else Text.
type grammarResult struct {
	Data map[string]any
	Text string
}

// grammarAction gives run the user's folder of grammars, and prints its result.
func (a *app) grammarAction(run func(command *cobra.Command, dir string, args []string) (grammarResult, error)) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		dirs, err := config.UserDirs()
		if err != nil {
			return failure.From(err)
		}
		result, err := run(command, dirs.Grammars(), args)
		switch {
		case err != nil:
			return failure.From(err)
		case a.json:
			return json.NewEncoder(a.stdout).Encode(result.Data)
		}
		fmt.Fprintln(a.stdout, strings.TrimSuffix(result.Text, "\n"))
		return nil
	}
}

func readFiles(paths []string) (contents [][]byte, err error) {
	contents = make([][]byte, len(paths))
	for i, path := range paths {
		if contents[i], err = os.ReadFile(path); err != nil {
			return nil, failure.New(failure.NotFound, "%w", err)
		}
	}
	return contents, nil
}

func (a *app) grammarBuild() *cobra.Command {
	command := &cobra.Command{Use: "build DIR", Short: "Compile a grammar's generated source into a module; needs zig", Args: cobra.ExactArgs(1)}
	output := command.Flags().StringP("output", "o", "", "write the module to this `file` (default: NAME.wasm)")
	command.RunE = a.grammarAction(func(command *cobra.Command, _ string, args []string) (none grammarResult, err error) {
		grammar, err := toolchain.Find(args[0])
		if err != nil {
			return none, err
		}
		module, err := toolchain.Build(command.Context(), grammar)
		if err != nil {
			return none, err
		}
		if _, err := installed.Parse(command.Context(), module, nil); err != nil {
			return none, err
		}
		file := cmp.Or(*output, strings.ToLower(grammar.Name)+".wasm")
		return grammarResult{map[string]any{"name": grammar.Name, "module": file}, "wrote " + file}, os.WriteFile(file, module, 0o644)
	})
	return command
}

func (a *app) grammarTree() *cobra.Command {
	return &cobra.Command{
		Use: "tree MODULE FILE", Short: "Print a file's tree, to write an outline file from", Args: cobra.ExactArgs(2),
		RunE: a.grammarAction(func(command *cobra.Command, _ string, args []string) (none grammarResult, err error) {
			files, err := readFiles(args)
			if err != nil {
				return none, err
			}
			tree, err := installed.Parse(command.Context(), files[0], text.Decode(files[1]).Text)
			if err != nil {
				return none, err
			}
			dump := tree.Root().Dump()
			return grammarResult{map[string]any{"tree": dump}, dump}, nil
		}),
	}
}

func (a *app) grammarAdd() *cobra.Command {
	command := &cobra.Command{Use: "add MODULE OUTLINE", Short: "Install a module and its outline file for this user", Args: cobra.ExactArgs(2)}
	given := command.Flags().String("name", "", "the language's `name` (default: the module's)")
	compareIn := command.Flags().String("compare", "", "turn the batch driver on if it gives the right trees for the files in this `folder`")
	command.RunE = a.grammarAction(func(command *cobra.Command, dir string, args []string) (none grammarResult, err error) {
		files, err := readFiles(args)
		if err != nil {
			return none, err
		}
		name := cmp.Or(*given, strings.TrimSuffix(filepath.Base(args[0]), ".wasm"))
		compared, err := installed.Add(command.Context(), dir, installed.Grammar{Name: name, Module: files[0], Outline: text.Decode(files[1]).Text}, *compareIn)
		said := "added " + name + "; a server that is running uses it once restarted"
		if compared > 0 {
			said += fmt.Sprintf("\nthe batch driver is on: all %d trees were equal", compared)
		}
		return grammarResult{map[string]any{"name": name, "compared": compared}, said}, err
	})
	return command
}

func (a *app) grammarList() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the added grammars", Args: cobra.NoArgs,
		RunE: a.grammarAction(func(_ *cobra.Command, dir string, _ []string) (grammarResult, error) {
			all, lines := []map[string]any{}, []string{}
			for _, added := range languages.ReadAdded(dir) {
				data, line := describeAdded(added)
				all, lines = append(all, data), append(lines, line)
			}
			return grammarResult{map[string]any{"grammars": all}, cmp.Or(strings.Join(lines, "\n"), "no grammar has been added")}, nil
		}),
	}
}

func describeAdded(added languages.Added) (data map[string]any, line string) {
	data = map[string]any{"name": added.Name, "folder": added.Dir, "batch": added.Batch}
	if added.Problem != nil {
		data["problem"] = added.Problem.Error()
		return data, fmt.Sprintf("%s is not used: %v", added.Name, added.Problem)
	}
	files := added.Language.Files
	patterns, parser := slices.Concat(files.Extensions, files.Filenames, files.Interpreters), "stock runtime"
	if data["files"] = append([]string{}, patterns...); added.Batch {
		parser = "batch driver"
	}
	return data, fmt.Sprintf("%s (%s; %s) in %s", added.Name, cmp.Or(strings.Join(patterns, " "), "mapped files only"), parser, added.Dir)
}

func (a *app) grammarRemove() *cobra.Command {
	return &cobra.Command{
		Use: "remove NAME", Short: "Remove an added grammar", Args: cobra.ExactArgs(1),
		RunE: a.grammarAction(func(_ *cobra.Command, dir string, args []string) (grammarResult, error) {
			return grammarResult{map[string]any{"name": args[0]}, "removed " + args[0]}, installed.Remove(dir, args[0])
		}),
	}
}
