package mcpserver

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"tenon/internal/classic"
	"tenon/internal/tools"
)

// listedUnder returns the first words of the indented lines after a heading.
func listedUnder(heading string) (names []string) {
	_, rest, _ := strings.Cut(instructions, heading+"\n")
	list, _, _ := strings.Cut(rest, "\n\n")
	for line := range strings.Lines(list) {
		names = append(names, strings.Fields(line)[0])
	}
	slices.Sort(names)
	return names
}

func TestInstructionsAreShortAndNameWhatExists(t *testing.T) {
	for _, told := range []string{instructions, classic.Facade().Instructions} {
		if len(told) > 2000 {
			t.Errorf("%d bytes: %s", len(told), told)
		}
	}
	var names, common, arguments []string
	for _, tool := range tools.Catalogue() {
		names = append(names, tool.Name)
		for _, arg := range tool.Args {
			arguments = append(arguments, arg.Name)
		}
	}
	for _, arg := range tools.CommonArgs {
		common = append(common, arg.Name)
	}
	for heading, want := range map[string][]string{"Which tool:": names, "Every tool also takes:": common} {
		if got := listedUnder(heading); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s %v, want %v", heading, got, want)
		}
	}
	for _, word := range regexp.MustCompile(`\w+_\w+`).FindAllString(instructions, -1) {
		if !slices.Contains(arguments, word) {
			t.Errorf("%s is no argument", word)
		}
	}
}
