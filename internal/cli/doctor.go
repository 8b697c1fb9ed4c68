package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"tenon/internal/doctor"
	"tenon/internal/failure"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the sandbox, storage, roots, git and the clients' entries", Args: cobra.NoArgs,
		Long: "Check the sandbox, storage, roots, git and the clients' entries. It changes no data.\n" +
			"The exit status is 1 if something is broken, and 0 if all is well or only degraded.",
		RunE: func(command *cobra.Command, _ []string) error {
			a.completeOptions()
			report, err := doctor.Examine(command.Context(), a.options)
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
