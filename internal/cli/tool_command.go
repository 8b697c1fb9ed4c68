package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tenon/internal/tools"
)

// toolCommand makes a tool's command from its definition.
func (a *app) toolCommand(tool *tools.Tool) *cobra.Command {
	form := newForm(tool)
	command := &cobra.Command{
		Use:     strings.Join(append([]string{tool.Name}, form.usage()...), " "),
		GroupID: "tools",
		Short:   firstSentence(tool.Summary),
		Long:    strings.TrimSpace(tool.Summary + "\n\n" + tool.Help),
		RunE: func(command *cobra.Command, words []string) error {
			args, err := form.arguments(a, command, words)
			if err != nil {
				return err
			}
			encoded, err := json.Marshal(args)
			if err != nil {
				return err
			}
			return a.call(command.Context(), tool.Name, encoded)
		},
	}
	for _, example := range tool.Examples {
		command.Example += "\n  tenon " + example
	}
	command.Example = strings.TrimPrefix(command.Example, "\n")
	command.Flags().SortFlags = false
	for _, field := range form.fields {
		addFlag(command, field.Arg)
		for _, name := range []string{field.Name, field.Name + "-file"} {
			if flag := command.Flags().Lookup(flagName(name)); flag != nil && field.inEntry && field.Type == tools.String {
				flag.Value = &entryValue{Value: flag.Value, list: flagName(form.entryOf)}
			}
		}
	}
	command.ValidArgsFunction = func(_ *cobra.Command, words []string, _ string) ([]string, cobra.ShellCompDirective) {
		if positional := form.positional(); len(words) < len(positional) && positional[len(words)].Enum != nil {
			return positional[len(words)].Enum, cobra.ShellCompDirectiveNoFileComp
		}
		return nil, cobra.ShellCompDirectiveDefault
	}
	return command
}

// entryValue is a flag of the single entry. Whoever repeats it means a second entry, and the first would be lost.
type entryValue struct {
	pflag.Value
	list  string
	given bool
}

func (v *entryValue) Set(value string) error {
	if v.given {
		return fmt.Errorf("it is given twice; for several entries, use --%s", v.list)
	}
	v.given = true
	return v.Value.Set(value)
}

func firstSentence(summary string) string {
	sentence, _, _ := strings.Cut(summary, ". ")
	return strings.TrimSuffix(sentence, ".")
}

func flagName(arg string) string { return strings.ReplaceAll(arg, "_", "-") }

func addFlag(command *cobra.Command, arg tools.Arg) {
	flags, name := command.Flags(), flagName(arg.Name)
	// The flag package would take a word in backquotes for the value's name.
	usage := strings.TrimSuffix(strings.ReplaceAll(arg.Doc(), "`", ""), ".")
	var notes []string
	if arg.Enum != nil {
		notes = append(notes, strings.Join(arg.Enum, ", "))
	}
	if arg.Default != nil {
		notes = append(notes, fmt.Sprintf("default %v", arg.Default))
	}
	if arg.Type == tools.Objects {
		notes = append(notes, "as JSON")
	}
	if notes != nil {
		usage = strings.TrimSpace(usage + " (" + strings.Join(notes, "; ") + ")")
	}
	switch {
	case arg.Type == tools.Bool:
		flags.Bool(name, false, usage)
	case arg.Type == tools.Int:
		flags.Int64(name, 0, usage)
	case arg.Type == tools.Number:
		flags.Float64(name, 0, usage)
	case arg.Type == tools.Strings && arg.Enum != nil:
		flags.StringSlice(name, nil, usage)
	case arg.Type == tools.Strings || arg.Type == tools.Pairs:
		flags.StringArray(name, nil, usage)
	default:
		flags.String(name, "", usage)
	}
	if arg.Enum != nil {
		// It fails only for a flag that is missing or has a completion already.
		_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(arg.Enum, cobra.ShellCompDirectiveNoFileComp))
	}
	if arg.Multiline || arg.Type == tools.Objects {
		flags.String(name+"-file", "", "take --"+name+" from this `file`, or - for standard input")
	}
}

// form is the words and flags of a tool's command.
type form struct {
	fields []field
	// entryOf names the list of objects for which a single entry can be typed.
	entryOf string
}

// field is an argument of the tool, or of that single entry.
type field struct {
	tools.Arg
	inEntry bool
}

func newForm(tool *tools.Tool) *form {
	f := &form{}
	args := slices.Concat(tool.Args, tools.CommonArgs)
	for _, arg := range args {
		if arg.Type == tools.Objects && arg.Positional {
			f.entryOf, arg.Positional = arg.Name, false
			for _, inner := range arg.Fields {
				if !slices.ContainsFunc(args, func(outer tools.Arg) bool { return outer.Name == inner.Name }) {
					f.fields = append(f.fields, field{inner, true})
				}
			}
		}
		if arg.Name != "workspace" { // on the command line that flag sets the root
			f.fields = append(f.fields, field{Arg: arg})
		}
	}
	return f
}

func (f *form) positional() []field {
	return slices.DeleteFunc(slices.Clone(f.fields), func(field field) bool { return !field.Positional })
}

func (f *form) usage() []string {
	var words []string
	for _, field := range f.positional() {
		word := strings.ToUpper(field.Name)
		if field.Type.IsList() {
			word = strings.TrimSuffix(word, "S") + "..."
		}
		if !field.Required || field.inEntry {
			word = "[" + word + "]"
		}
		words = append(words, word)
	}
	return words
}
