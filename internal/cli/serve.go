package cli

import (
	"context"

	"github.com/spf13/cobra"

	"tenon/internal/failure"
	"tenon/internal/mcpserver"
	"tenon/internal/tools"
)

func (a *app) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Offer the tools to an MCP client, on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			a.json = false // standard output belongs to the protocol
			return a.serve(command.Context())
		},
	}
}

func (a *app) serve(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	watchParent(ctx, stop)

	host, err := a.openHost()
	if err != nil {
		return err
	}
	host.StartIndexing()
	a.log.Info("serving MCP on stdio", "version", tools.Version(), "tools", len(host.Tools()))
	if err := mcpserver.ServeStdio(ctx, host, a.stdin, a.stdout, a.log); err != nil {
		return failure.From(err) // closing the host would wait for stuck calls
	}
	a.closeHost(host)
	return nil
}
