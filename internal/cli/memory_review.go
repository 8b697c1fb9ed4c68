package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"tenon/internal/failure"
	"tenon/internal/memory"
	"tenon/internal/tools"
)

// scopeArgs are the memory tool's arguments that say where to look.
var scopeArgs = []string{"scope", "namespace", "project_id", "workspace_id"}

// reviewCommand is the tool's review, which --memory-review does not restrict.
func (a *app) reviewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "review [ID [approve|reject]]",
		Short: "Decide on a proposal; without a decision, show each pending one and ask",
	}
	catalogue := tools.Catalogue()
	tool := catalogue[slices.IndexFunc(catalogue, func(t *tools.Tool) bool { return t.Name == "memory" })]
	f, wanted := &form{}, append([]string{"id", "decision", "revision", "comment", "author", "idempotency_key", "format"}, scopeArgs...)
	for _, arg := range slices.Concat(tool.Args, tools.CommonArgs) {
		if slices.Contains(wanted, arg.Name) {
			arg.Positional = arg.Name == "id" || arg.Name == "decision"
			f.fields = append(f.fields, field{Arg: arg})
			addFlag(command, arg)
		}
	}
	command.RunE = func(command *cobra.Command, words []string) error {
		args, err := f.arguments(a, command, words)
		if err != nil {
			return err
		}
		a.options.Memory.HumanReview = false
		args["action"] = "review"
		if args["decision"] != nil {
			return a.call(command.Context(), "memory", encodeArgs(args))
		}
		if a.json || args["format"] != nil {
			return errors.New("give an id and a decision; tenon memory pending lists the proposals")
		}
		return a.askAboutProposals(command.Context(), args)
	}
	return command
}

func encodeArgs(args map[string]any) []byte {
	encoded, _ := json.Marshal(args) // They are strings and numbers.
	return encoded
}

func (a *app) askAboutProposals(ctx context.Context, review map[string]any) error {
	a.options.Once = true
	host, err := a.openHost()
	if err != nil {
		return err
	}
	defer a.closeHost(host)
	const wholeReply = 8 << 20
	look := maps.Clone(review)
	maps.DeleteFunc(look, func(name string, _ any) bool { return !slices.Contains(scopeArgs, name) })
	look["budget"] = wholeReply
	ids, err := a.proposalsToReview(ctx, host, look, review)
	if err != nil {
		return err
	}
	answers := bufio.NewScanner(a.stdin)
	for _, id := range ids {
		look["action"], look["id"] = "get", id
		shown, ok := a.callMemory(ctx, host, look, false)
		if !ok {
			continue
		}
		fmt.Fprintln(a.stdout, visible(shown))
		decision, goOn := a.askDecision(ctx, answers)
		if !goOn {
			break
		}
		if review["id"], review["decision"] = id, decision; decision != "" {
			if outcome, ok := a.callMemory(ctx, host, review, false); ok {
				fmt.Fprintln(a.stdout, outcome)
			}
		}
	}
	return nil
}

// proposalsToReview returns the id that review names, or else those of all that are pending.
func (a *app) proposalsToReview(ctx context.Context, host *tools.Host, look, review map[string]any) (ids []string, err error) {
	if id, ok := review["id"].(string); ok {
		return []string{id}, nil
	}
	look["action"] = "pending"
	list, ok := a.callMemory(ctx, host, look, true)
	if !ok {
		return nil, nil
	}
	var pending struct{ Proposals []struct{ ID string } }
	if err := json.Unmarshal([]byte(list), &pending); err != nil {
		return nil, failure.From(err)
	}
	if len(pending.Proposals) == 0 {
		fmt.Fprintln(a.stdout, "no pending proposals")
	}
	for _, p := range pending.Proposals {
		ids = append(ids, p.ID)
	}
	return ids, nil
}

// callMemory returns the tool's reply. It prints an error instead, and makes the command fail.
func (a *app) callMemory(ctx context.Context, host *tools.Host, args map[string]any, asJSON bool) (reply string, ok bool) {
	response := host.Call(ctx, tools.Request{Tool: "memory", Args: encodeArgs(args), JSON: asJSON})
	if response.IsError() {
		a.status = exitFailed
		fmt.Fprintln(a.stderr, strings.TrimSpace(response.Text))
	}
	return response.Text, !response.IsError()
}

// visible spells out the characters with which a proposal could hide text from its reviewer.
func visible(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Cf) {
			fmt.Fprintf(&out, "<%U>", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// askDecision returns no decision for a proposal that is skipped.
func (a *app) askDecision(ctx context.Context, answers *bufio.Scanner) (decision string, goOn bool) {
	for {
		fmt.Fprint(a.stdout, "[a]pprove, [r]eject, [s]kip or [q]uit? ")
		answered := make(chan bool, 1)
		go func() { answered <- answers.Scan() }()
		select {
		case goOn = <-answered:
		case <-ctx.Done():
			goOn = false
		}
		if !goOn {
			fmt.Fprintln(a.stdout)
			return "", false
		}
		switch strings.ToLower(strings.TrimSpace(answers.Text())) {
		case "a", memory.Approve:
			return memory.Approve, true
		case "r", memory.Reject:
			return memory.Reject, true
		case "s", "skip":
			return "", true
		case "q", "quit":
			return "", false
		}
	}
}
