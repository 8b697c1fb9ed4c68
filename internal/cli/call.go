package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tenon/internal/failure"
	"tenon/internal/text"
	"tenon/internal/tools"
)

func (a *app) callCommand() *cobra.Command {
	var names []string
	for _, tool := range tools.Catalogue() {
		names = append(names, tool.Name)
	}
	return &cobra.Command{
		Use:       "call TOOL [JSON|-]",
		Short:     "Call any tool with the arguments that an MCP client would send",
		Example:   "  tenon call read '{\"targets\": [\"Client.Close\"]}'\n  tenon call edit - < edits.json",
		Args:      cobra.RangeArgs(1, 2),
		ValidArgs: names,
		RunE: func(command *cobra.Command, words []string) error {
			args := []byte(strings.Join(words[1:], ""))
			if string(args) == "-" {
				var err error
				if args, err = a.readInput(command.Context()); err != nil {
					return err
				}
				if document := text.Decode(args); document.HasBOM() { // as PowerShell saves it
					args = document.Text
				}
			}
			return a.call(command.Context(), words[0], args)
		},
	}
}

// readInput reads all of standard input, unless a signal comes first.
func (a *app) readInput(ctx context.Context) ([]byte, error) {
	if a.inputTaken { // the second reader would get an empty text
		return nil, failure.New(failure.InvalidInput, "only one flag can take standard input")
	}
	a.inputTaken = true
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(a.stdin)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, failure.New(failure.Cancelled, "interrupted")
	case err := <-done:
		if err != nil {
			return nil, failure.New(failure.IO, "reading standard input: %w", err)
		}
		return data, nil
	}
}

// call runs one tool and prints its reply.
func (a *app) call(ctx context.Context, tool string, args []byte) error {
	return a.send(ctx, tools.Request{Tool: tool, Args: args})
}

func (a *app) send(ctx context.Context, request tools.Request) error {
	a.options.Once = true
	host, err := a.openHost()
	if err != nil {
		return err
	}
	defer a.closeHost(host)
	request.JSON = a.json
	line := newStatusLine(a.stderr)
	if line != nil {
		request.Progress = line.show
	}
	response := host.Call(ctx, request)
	line.clear()

	out := a.stdout
	if response.IsError() && !response.JSON {
		out = a.stderr
	}
	if _, err := fmt.Fprintln(out, strings.TrimSuffix(response.Text, "\n")); err != nil && !errors.Is(err, syscall.EPIPE) {
		return failure.New(failure.IO, "printing the reply: %w", err)
	}
	switch response.Status {
	case tools.Done:
		a.status = exitDone
	case tools.Misused:
		a.status = exitUsage
	default:
		a.status = exitFailed
	}
	return nil
}
