package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tenon/internal/failure"
	"tenon/internal/memory"
	"tenon/internal/tools"
)

// addMemory gives the root the memory's flags, and the memory tool's command what only people do.
func (a *app) addMemory(root *cobra.Command) {
	flags, options := root.PersistentFlags(), &a.options.Memory
	flags.StringVar(&options.DB, "memory-db", "", "the memory's database `file` (default: memory.db in the data folder)")
	flags.StringVar(&options.Namespace, "default-namespace", "", "the memory's namespace for calls that give no `name` (default \"default\")")
	flags.Func("memory-review", "`who` approves proposals: agent (the default), or human, with tenon memory review", func(who string) error {
		if options.HumanReview = who == "human"; who != "human" && who != "agent" {
			return errors.New("use agent or human")
		}
		return nil
	})
	for _, command := range root.Commands() {
		if command.Name() == "memory" {
			command.AddCommand(a.reviewCommand(), a.exportCommand(), a.importCommand(), a.rebuildIndexCommand())
		}
	}
}

func (a *app) withMemory(ctx context.Context, use func(*memory.Store) error) error {
	host, err := a.openHost()
	if err != nil {
		return err
	}
	defer a.closeHost(host)
	db, err := host.Memory(ctx)
	if err == nil {
		err = use(db)
	}
	if err == nil {
		return nil
	}
	// A bad file is a failure, not wrong usage.
	if f := failure.From(err); f.Code == failure.InvalidInput {
		a.status = exitFailed
		a.printFailure(f)
		return nil
	}
	return failure.From(err)
}

func (a *app) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use: "export [FILE]", Short: "Write the whole memory as JSON Lines, to a new file or standard output", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, words []string) error {
			return a.withMemory(command.Context(), func(db *memory.Store) error {
				data, census, err := db.Export(command.Context())
				if err != nil {
					return err
				}
				if len(words) == 0 || words[0] == "-" {
					if _, err := a.stdout.Write(data); err != nil {
						return failure.New(failure.IO, "writing the export: %w", err)
					}
					return nil
				}
				if err := writeNewFile(words[0], data); err != nil {
					return err
				}
				return a.printCensus("exported", census)
			})
		},
	}
}

func writeNewFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return failure.New(failure.AlreadyExists, "%s exists, and an export never overwrites", path)
	} else if err != nil {
		return failure.New(failure.IO, "%w", err)
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return failure.New(failure.IO, "%w", errors.Join(err, os.Remove(path)))
	}
	return nil
}

func (a *app) importCommand() *cobra.Command {
	var moves []string
	command := &cobra.Command{
		Use: "import FILE|-", Short: "Fill an empty memory from an export of Tenon's or XuanLing's, whole or not at all", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, words []string) error {
			homes := map[string]memory.Scope{}
			for _, move := range moves {
				name, dir, _ := strings.Cut(move, "=")
				if name == "" || dir == "" {
					return fmt.Errorf("--map takes NAME=FOLDER, not %q", move)
				}
				var err error
				if homes[name], err = tools.MemoryScope(dir); err != nil {
					return failure.From(err)
				}
			}
			data, err := a.readFile(command, words[0])
			if err != nil {
				return err
			}
			return a.withMemory(command.Context(), func(db *memory.Store) error {
				census, err := db.Import(command.Context(), data, homes)
				if err != nil {
					return err
				}
				return a.printCensus("imported", census)
			})
		},
	}
	command.Flags().StringArrayVar(&moves, "map", nil, "give a project or workspace of the export to a folder here, as `NAME=FOLDER`; repeat for more")
	return command
}

func (a *app) printCensus(done string, c memory.Census) error {
	if a.json {
		return json.NewEncoder(a.stdout).Encode(c)
	}
	fmt.Fprintf(a.stdout, "%s %s, %s, %s and %s\n", done,
		tools.Count(c.Records, "record"), tools.Count(c.Proposals, "proposal"), tools.Count(c.Reviews, "review"), tools.Count(c.Feedback, "feedback event"))
	for _, s := range c.Scopes {
		where := "global"
		if s.Project != "" {
			where = fmt.Sprintf("project %q", s.Project)
		}
		if s.Workspace != "" {
			where += fmt.Sprintf(", workspace %q", s.Workspace)
		}
		fmt.Fprintf(a.stdout, "  namespace %q, %s: %s\n", s.Namespace, where, tools.Count(s.Records, "record"))
	}
	return nil
}

func (a *app) rebuildIndexCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rebuild-index", Short: "Derive the memory's search index afresh; records stay as they are", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.withMemory(command.Context(), func(db *memory.Store) error {
				indexed, err := db.RebuildIndex(command.Context())
				switch {
				case err != nil:
				case a.json:
					fmt.Fprintf(a.stdout, "{\"indexed\":%d}\n", indexed)
				default:
					fmt.Fprintln(a.stdout, "indexed", tools.Count(indexed, "active record"))
				}
				return err
			})
		},
	}
}
