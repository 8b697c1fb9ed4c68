package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tenon/internal/doctor"
	"tenon/internal/failure"
	"tenon/internal/tools"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the sandbox, storage, roots, git and the clients' entries", Args: cobra.NoArgs,
		Long: "Check the sandbox, storage, roots, git and the clients' entries. It changes no data.\n" +
			"The exit status is 1 if something is broken, and 0 if all is well or only degraded.",
		RunE: func(command *cobra.Command, _ []string) error {
			a.completeOptions()
			report, err := doctor.Examine(command.Context(), a.options, rehearse)
			if err != nil {
				return failure.From(err)
			}
			if report.Status == doctor.Broken {
				a.status = exitFailed
			}
			if a.json {
				return json.NewEncoder(a.stdout).Encode(report)
			}
			fmt.Fprint(a.stdout, report)
			return nil
		},
	}
}

// rehearse checks a server's arguments as far as they mean the same wherever a client starts it.
func rehearse(args []string) error {
	if slices.ContainsFunc(args, func(word string) bool { return holdsVariable(word) && !strings.Contains(word, "${workspaceFolder}") }) {
		return nil // the client may put anything there
	}
	a := &app{}
	command, rest, err := a.rootCommand().Find(args)
	if err == nil {
		err = command.ParseFlags(rest)
	}
	if err == nil {
		err = command.ValidateArgs(command.Flags().Args())
	}
	if err != nil {
		return err
	}
	a.expandHome()
	unsettled := func(dir string) bool { return !filepath.IsAbs(dir) || strings.ContainsAny(dir, "${%") }
	a.options.Workspaces, a.options.ReadRoots = slices.DeleteFunc(a.options.Workspaces, unsettled), slices.DeleteFunc(a.options.ReadRoots, unsettled)
	host, err := tools.NewHost(a.options)
	if err != nil {
		return err
	}
	return host.Close()
}
