package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"tenon/internal/tools"
)

// typed returns the arguments that a command line gives a tool, or its error.
func typed(tool *tools.Tool, line, stdin string) string {
	a := &app{stdin: strings.NewReader(stdin)}
	command := a.toolCommand(tool)
	command.SetGlobalNormalizationFunc(normalizeFlag)
	command.SilenceErrors, command.SilenceUsage = true, true
	var encoded []byte
	command.RunE = func(command *cobra.Command, words []string) error {
		args, err := newForm(tool).arguments(a, command, words)
		encoded, _ = json.Marshal(args)
		return err
	}
	command.SetArgs(append([]string{}, strings.Fields(line)...))
	if err := command.Execute(); err != nil {
		return err.Error()
	}
	return string(encoded)
}

func TestWordsAndFlagsBecomeArguments(t *testing.T) {
	tool := &tools.Tool{Name: "start", Args: []tools.Arg{
		{Name: "action", Enum: []string{"exec", "which"}, Default: "exec", Positional: true},
		{Name: "program", Positional: true},
		{Name: "args", Type: tools.Strings, Positional: true},
		{Name: "env", Type: tools.Pairs},
		{Name: "checks", Type: tools.Strings, Enum: []string{"test", "lint"}},
		{Name: "dry_run", Type: tools.Bool},
		{Name: "stdin", Multiline: true},
	}}
	for line, want := range map[string]string{
		"":                             `{}`,
		"which go":                     `{"action":"which","program":"go"}`,
		"go -- test -run a,b":          `{"args":["test","-run","a,b"],"program":"go"}`,
		"--action exec which go":       `{"action":"exec","args":["go"],"program":"which"}`,
		"--env A=1,2 --env B=":         `{"env":["A=1,2","B="]}`,
		"--checks test,lint --dry_run": `{"checks":["test","lint"],"dry_run":"true"}`,
		"--stdin= --budget 90":         `{"budget":"90","stdin":""}`,
		"--stdin -":                    `{"stdin":"-"}`,
		"--stdin-file -":               `{"stdin":"grün\r\n"}`,
		"--stdin x --stdin-file -":     "give either --stdin or --stdin-file, not both",
		"gr\xfcn":                      "program is not valid UTF-8",
	} {
		if got := typed(tool, line, "\xff\xfeg\x00r\x00\xfc\x00n\x00\r\x00\n\x00"); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestOneEntryOfAListCanBeTyped(t *testing.T) {
	tool := &tools.Tool{Name: "change", Args: []tools.Arg{{Name: "edits", Type: tools.Objects, Positional: true, Fields: []tools.Arg{
		{Name: "op", Enum: []string{"patch"}, Required: true, Positional: true},
		{Name: "target", Positional: true},
		{Name: "text"},
	}}}}
	for line, want := range map[string]string{
		"patch a.go --text x": `{"edits":[{"op":"patch","target":"a.go","text":"x"}]}`,
		"--edits []":          `{"edits":"[]"}`,
		"patch --edits []":    "give either --edits or one entry's words and flags, not both",
		"patch a.go b.go":     `unexpected "b.go"; quote text that holds spaces`,
	} {
		if got := typed(tool, line, ""); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

// A flag of a tool that is named like a global one would hide it.
func TestEveryToolHasACommandThatKeepsTheGlobalFlags(t *testing.T) {
	root := new(app).rootCommand()
	for _, tool := range tools.Catalogue() {
		command, _, err := root.Find([]string{tool.Name})
		if err != nil || command.Name() != tool.Name {
			t.Fatalf("%s: %v", tool.Name, err)
		}
		for _, field := range newForm(tool).fields {
			if root.PersistentFlags().Lookup(field.Name) != nil {
				t.Errorf("%s: the argument %s hides a global flag", tool.Name, field.Name)
			}
		}
	}
}

func TestCallReadsArgumentsSavedAsUTF16(t *testing.T) {
	t.Setenv("TENON_STATE_DIR", t.TempDir())
	saved := "\xff\xfe" + strings.Join(strings.Split(`{"action": "list"}`, ""), "\x00") + "\x00"
	var out strings.Builder
	if status := Main([]string{"call", "history", "-", "--workspace", t.TempDir()}, strings.NewReader(saved), &out, &out); status != exitDone || out.String() != "no changes\n" {
		t.Errorf("exit status %d: %s", status, out.String())
	}
}
