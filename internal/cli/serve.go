package cli

import (
	"context"

	"github.com/spf13/cobra"

	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/mcpserver"
	"tenon/internal/tools"
)

func (a *app) serveCommand() *cobra.Command {
	var overHTTP httpOptions
	command := &cobra.Command{
		Use:   "serve",
		Short: "Offer the tools to an MCP client, on standard input and output or over HTTP",
		RunE: func(command *cobra.Command, _ []string) error {
			a.json = false // standard output belongs to the protocol
			if command.Flags().Changed("ui-port") && !command.Flags().Changed("ui") {
				return failure.New(failure.InvalidInput, "--ui-port needs --ui")
			}
			if overHTTP.address != "" {
				return a.serveHTTP(command.Context(), overHTTP)
			}
			return a.serve(command.Context(), "on stdio", func(ctx context.Context, host *tools.Host) error {
				return mcpserver.ServeStdio(ctx, host, a.stdin, a.stdout, a.log)
			})
		},
	}
	overHTTP.addFlags(command)
	a.page.addTo(command)
	command.Flags().IntVar(&a.options.Serving.PageSize, "page-size", 0, "list the tools this `many` to a page (default: all)")
	return command
}

// serve opens a host and has transport offer it, until that returns or the parent dies.
func (a *app) serve(ctx context.Context, where string, transport func(context.Context, *tools.Host) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	watchParent(ctx, stop)

	var err error
	if a.options.IdleAfter, err = config.IdleAfter(); err != nil {
		return err
	}
	if a.options.Serving.Grace, err = config.ShutdownGrace(); err != nil {
		return err
	}
	if a.options.Serving.PageSize < 0 {
		return failure.New(failure.InvalidInput, "--page-size cannot be negative")
	}
	host, err := a.openHost()
	if err != nil {
		return err
	}
	stopPage, err := a.startPage(ctx, host)
	if err != nil {
		a.closeHost(host)
		return err
	}
	host.StartIndexing()
	a.cleanUpOnStart(ctx, host)
	catalogue := mcpserver.CatalogueOf(host)
	a.log.Info("serving MCP "+where, "version", tools.Version(), "tools", catalogue.Tools, "sha256", catalogue.SHA256)
	if err := transport(ctx, host); err != nil {
		return failure.From(err) // closing the host would wait for stuck calls
	}
	stopPage()
	a.closeHost(host)
	return nil
}
