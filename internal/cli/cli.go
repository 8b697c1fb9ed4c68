// Package cli is the command line: the server, and every tool as a person would type it.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/languages"
	"tenon/internal/tools"
)

// Exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// signalEcho is how long further signals count as the first. A terminal's Ctrl-C
// comes twice when a launcher passes it on as well.
const signalEcho = time.Second

// app is one run of the command line.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	log            *slog.Logger

	// These are set by flags.
	options tools.Options
	json    bool
	catalog string
	page    pageFlags

	inputTaken bool
	status     int
}

// Main runs the command line and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	paceCollector()
	// The first signal cancels, which lets a write finish; a later one kills.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, func() { time.AfterFunc(signalEcho, stop) })
	// Unhandled, a reader that closes its end would kill us before a change is
	// finished or the index saved. Ignoring it would be inherited by children.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, log: slog.New(slog.NewTextHandler(stderr, nil))}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.InitDefaultCompletionCmd(args...)
	refuseUnknownSubcommands(root)
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		a.json = a.json || asksForJSON(args) // parsing stopped at the bad flag
		return err
	})
	if command, err := root.ExecuteContextC(ctx); err != nil {
		a.json = a.json || command == root && asksForJSON(args)
		return a.report(command, err)
	}
	return a.status
}

func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json")
}

// refuseUnknownSubcommands makes a mistyped subcommand wrong usage. Cobra would print help and succeed.
func refuseUnknownSubcommands(root *cobra.Command) {
	for _, group := range root.Commands() {
		if !group.Runnable() {
			group.Args = cobra.NoArgs
			group.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
		}
	}
}

// report prints an error and returns its exit status. Commands fail with a
// *failure.Error; anything else is about the words and flags.
func (a *app) report(command *cobra.Command, err error) int {
	known, isFailure := errors.AsType[*failure.Error](err)
	status := exitFailed
	if !isFailure {
		known = failure.New(failure.InvalidInput, "%s", strings.TrimSpace(err.Error()))
	}
	if known.Code == failure.InvalidInput {
		status = exitUsage
	}
	a.printFailure(known)
	if status == exitUsage && !a.json {
		fmt.Fprintf(a.stderr, "See '%s --help'.\n", command.CommandPath())
	}
	return status
}

func (a *app) printFailure(f *failure.Error) {
	if a.json {
		fmt.Fprintln(a.stdout, tools.FailureJSON(f))
	} else {
		fmt.Fprintln(a.stderr, "tenon:", f.Message)
	}
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "tenon",
		Short: "Find, read and change code by symbol, from an agent (MCP) or a shell",
		Example: `  tenon find Client.Close
  tenon read db/client.go#Client.Close
  tenon serve --workspace ~/src/app`,
		Version:       tools.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("tenon {{.Version}}\n")
	root.SetGlobalNormalizationFunc(normalizeFlag)
	flags := root.PersistentFlags()
	flags.StringArrayVar(&a.options.Workspaces, "workspace", nil, "a root `folder`; repeat for more (default: the working directory's repository)")
	flags.StringArrayVar(&a.options.ReadRoots, "read-root", nil, "a root `folder` that may only be read; repeat for more")
	flags.StringSliceVar(&a.options.Profiles, "profile", nil, "offer only the tools of this `name`: "+strings.Join(tools.ProfileNames(), ", "))
	flags.BoolVar(&a.options.NoMask, "no-mask", false, "show secrets instead of masking them")
	flags.BoolVar(&a.json, "json", false, "print the result as one JSON object")

	root.AddGroup(&cobra.Group{ID: "tools", Title: "Tools:"})
	for _, tool := range tools.Catalogue() {
		root.AddCommand(a.toolCommand(tool))
	}
	root.AddCommand(
		a.serveCommand(),
		a.uiCommand(),
		a.indexCommand(),
		a.callCommand(),
		a.grammarCommand(),
		a.installCommand(),
		a.doctorCommand(),
		a.versionCommand(),
	)
	a.addMemory(root)
	a.addMovingFlags(root)
	return root
}

// normalizeFlag lets a flag be spelled as its argument is, with underscores.
func normalizeFlag(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	return pflag.NormalizedName(flagName(name))
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			if a.json {
				fmt.Fprintf(a.stdout, "{\"version\":%q}\n", tools.Version())
			} else {
				fmt.Fprintln(a.stdout, "tenon", tools.Version())
			}
		},
	}
}

// completeOptions adds the user's folders and variables to what the flags gave.
func (a *app) completeOptions() {
	a.options.Dirs = config.DirsOrNone()
	languages.UseAdded(a.options.Dirs.Grammars())
	// Without a working directory there is no default root, which calls then say.
	a.options.WorkingDir, _ = os.Getwd()
	a.options.Log = a.log
	a.applyMovingOptions()
	a.expandHome()
}

// openHost starts a host with the options that the flags gave.
func (a *app) openHost() (*tools.Host, error) {
	a.completeOptions()
	host, err := tools.NewHost(a.options)
	if err != nil {
		return nil, failure.From(err)
	}
	return host, nil
}

func (a *app) closeHost(host *tools.Host) {
	if err := host.Close(); err != nil {
		a.log.Warn("closing", "error", err)
	}
}
