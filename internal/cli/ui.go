package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"tenon/internal/failure"
	"tenon/internal/loopback"
	"tenon/internal/tools"
	"tenon/internal/web"
)

func (a *app) uiCommand() *cobra.Command {
	var port int
	command := &cobra.Command{
		Use:   "ui [DIR]",
		Short: "Serve a read-only web page of the code and of what agents did to it",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, dirs []string) error {
			a.options.Workspaces = append(dirs, a.options.Workspaces...)
			return a.ui(command.Context(), port)
		},
	}
	command.Flags().IntVar(&port, "port", web.DefaultPort, "the loopback `port`; 0 picks a free one")
	return command
}

func (a *app) ui(ctx context.Context, port int) error {
	host, err := a.openHost()
	if err != nil {
		return err
	}
	defer a.closeHost(host)
	if len(host.Roots()) == 0 {
		return failure.New(failure.NoWorkspace, "there is no project here; name its folder, as in tenon ui ~/src/app")
	}
	listener, err := listenOn(port, "--port")
	if err != nil {
		return err
	}
	site := web.New(host, listener)
	host.StartIndexing()
	if a.json {
		_ = json.NewEncoder(a.stdout).Encode(map[string]string{"url": site.Link()}) // as for Fprintln, nobody is left to tell
	} else {
		fmt.Fprintln(a.stdout, site.Link())
		fmt.Fprintln(a.stderr, "Open this link in a browser. Whoever has it can read the code until you press Ctrl+C.")
	}
	return site.Serve(ctx, a.log)
}

// listenOn takes a loopback port. If that is busy, the error names the flag that picks another.
func listenOn(port int, flag string) (*loopback.Listener, error) {
	listener, err := loopback.Listen(strconv.Itoa(port))
	if failure.Is(err, failure.Busy) {
		return nil, failure.New(failure.Busy, "%w, perhaps another Tenon; choose a port with %s, or %[2]s 0 for any free one", err, flag)
	}
	return listener, err
}

// pageFlags are the flags that put the web page beside an MCP server.
type pageFlags struct {
	wanted bool
	port   int
}

func (p *pageFlags) addTo(command *cobra.Command) {
	command.Flags().BoolVar(&p.wanted, "ui", false, "also serve the web page, and print its link on standard error")
	command.Flags().IntVar(&p.port, "ui-port", web.DefaultPort, "the page's loopback `port`; if it is busy, a free one is taken")
}

// startPage serves the page, if the flags ask for it, until stop is called. A busy
// port is no failure here: several clients often start one and the same command.
func (a *app) startPage(ctx context.Context, host *tools.Host) (stop func(), err error) {
	if !a.page.wanted {
		return func() {}, nil
	}
	listener, err := listenOn(a.page.port, "--ui-port")
	if failure.Is(err, failure.Busy) {
		a.log.Warn("the page's port is busy, so it takes a free one", "port", a.page.port)
		listener, err = listenOn(0, "--ui-port")
	}
	if err != nil {
		return nil, err
	}
	site := web.New(host, listener)
	fmt.Fprintln(a.stderr, "Tenon's web page:", site.Link())
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := site.Serve(ctx, a.log); err != nil {
			a.log.Error("the web page has stopped", "error", err)
		}
	}()
	return func() { cancel(); <-done }, nil
}
