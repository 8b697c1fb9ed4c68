package tools_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

const (
	referenceFile = "../../docs/tools.md"
	// generatedMark ends the part of the reference that is written by hand.
	generatedMark = "<!-- The rest is generated: go test ./internal/tools -run Reference -update -->\n"
)

func TestReferenceMatchesTheDefinitions(t *testing.T) {
	stored, err := os.ReadFile(referenceFile)
	if err != nil {
		t.Fatal(err)
	}
	introduction, got, _ := strings.Cut(string(stored), generatedMark)
	if want := reference(); toolstest.Updating() {
		if err := os.WriteFile(referenceFile, []byte(introduction+generatedMark+want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if got != want {
		t.Error("docs/tools.md is out of date; run go test ./internal/tools -run Reference -update")
	}
}

func reference() string {
	var page strings.Builder
	page.WriteString("\n## Arguments of every tool\n")
	writeArgs(&page, tools.CommonArgs)
	for _, tool := range tools.Catalogue() {
		fmt.Fprintf(&page, "\n## %s\n\n%s Profile: `%s`.\n", tool.Name, tool.Summary, tool.Profile)
		if tool.Help != "" {
			fmt.Fprintf(&page, "\n%s\n", strings.TrimSpace(tool.Help))
		}
		writeArgs(&page, tool.Args)
		if len(tool.Examples) > 0 {
			fmt.Fprintf(&page, "\n```sh\ntenon %s\n```\n", strings.Join(tool.Examples, "\ntenon "))
		}
	}
	return page.String()
}

func writeArgs(page *strings.Builder, args []tools.Arg) {
	page.WriteString("\n| Argument | Type | Meaning |\n|---|---|---|\n")
	for _, arg := range args {
		kind := arg.Type.String()
		if arg.Enum != nil {
			kind = "`" + strings.Join(arg.Enum, "`, `") + "`"
			if arg.Type.IsList() {
				kind = "any of " + kind
			}
		}
		var meaning []string
		if doc := arg.Doc(); doc != "" {
			meaning = append(meaning, strings.ToUpper(doc[:1])+strings.TrimSuffix(doc[1:], ".")+".")
		}
		if arg.Required {
			meaning = append(meaning, "Required.")
		}
		if arg.Default != nil {
			meaning = append(meaning, fmt.Sprintf("Default: `%v`.", arg.Default))
		}
		if arg.Aliases != nil {
			meaning = append(meaning, "Also accepted as `"+strings.Join(arg.Aliases, "`, `")+"`.")
		}
		cell := strings.NewReplacer("|", `\|`, "\n", " ").Replace(strings.Join(meaning, " "))
		fmt.Fprintf(page, "| `%s` | %s | %s |\n", arg.Name, kind, cell)
	}
	for _, arg := range args {
		if arg.Fields != nil {
			fmt.Fprintf(page, "\nEach entry of `%s`:\n", arg.Name)
			writeArgs(page, arg.Fields)
		}
	}
}
