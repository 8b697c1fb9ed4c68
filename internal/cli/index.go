package cli

import (
	"encoding/json"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"tenon/internal/tools"
)

// indexFlags are the flags of the index command, which exclude each other.
type indexFlags struct {
	force, clearTraces       bool
	exportTo, from, observed string
}

func (a *app) indexCommand() *cobra.Command {
	var given indexFlags
	command := &cobra.Command{
		Use:     "index [DIR]",
		Short:   "Build or refresh the index now; the tools otherwise do so when they need it",
		Example: "  tenon index --export index.zst\n  tenon index ../other-clone --import index.zst\n  tenon index --traces calls.csv",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, dirs []string) error {
			a.options.Workspaces = append(dirs, a.options.Workspaces...)
			request, err := a.indexRequest(command, given)
			if err != nil {
				return err
			}
			return a.send(command.Context(), request)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&given.force, "force", false, "discard the index and parse every file again")
	flags.StringVar(&given.exportTo, "export", "", "write the index to this `file`, for another clone")
	flags.StringVar(&given.from, "import", "", "take the facts of unchanged files from this exported `file`")
	flags.StringVar(&given.observed, "traces", "", "store the caller, callee and count rows of this `file`, or - for standard input")
	flags.BoolVar(&given.clearTraces, "clear-traces", false, "remove all the traces of this root")
	command.MarkFlagsMutuallyExclusive("force", "export", "import", "traces", "clear-traces")
	return command
}

func (a *app) indexRequest(command *cobra.Command, given indexFlags) (request tools.Request, err error) {
	args := map[string]any{}
	switch changed := command.Flags().Changed; {
	case changed("export"):
		request.Private = tools.IndexCommand()
		args["export"], err = exportFile(given.exportTo)
	case changed("import"):
		request.Private = tools.IndexCommand()
		args["import"], err = exportFile(given.from)
	case given.clearTraces:
		request.Private, args["clear_traces"] = tools.IndexCommand(), true
	case changed("traces"):
		request.Tool, args["action"], args["budget"] = "admin", "traces", 1<<20
		args["text"], err = a.readText(command, given.observed)
	default:
		request.Tool, args["action"], args["force"] = "admin", "reindex", given.force
	}
	if err != nil {
		return request, err
	}
	request.Args, err = json.Marshal(args)
	return request, err
}

func exportFile(name string) (string, error) {
	if name == "" || name == "-" {
		return "", errors.New("name a file: an export is not streamed")
	}
	return filepath.Abs(inHome(name))
}
