package clients

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tenon/internal/tools"
)

func TestTheSkillIsShortAndHasItsFrontMatter(t *testing.T) {
	var front struct{ Name, Description string }
	err := yaml.Unmarshal([]byte(strings.Split(Skill, "---")[1]), &front)
	if err != nil || front.Name != "tenon" || front.Description == "" || len(front.Description) > 1024 || len(Skill) > 3000 {
		t.Errorf("%d bytes, %+v, %v", len(Skill), front, err)
	}
}

func TestTheSkillShowsEveryToolWithRealArguments(t *testing.T) {
	unshown := tools.Catalogue()
	for _, code := range regexp.MustCompile("`([^`]*)`").FindAllStringSubmatch(Skill, -1) {
		name, arguments, isCall := strings.Cut(code[1], " ")
		if !isCall {
			checkArguments(t, code[1], tools.CommonArgs, map[string]any{name: ""})
			continue
		}
		isNamed := func(tool *tools.Tool) bool { return tool.Name == name }
		var given map[string]any
		i := slices.IndexFunc(tools.Catalogue(), isNamed)
		if err := json.Unmarshal([]byte(arguments), &given); err != nil || i < 0 {
			t.Fatalf("%s is no call: %v", code[1], err)
		}
		checkArguments(t, code[1], tools.Catalogue()[i].Args, given)
		unshown = slices.DeleteFunc(unshown, isNamed)
	}
	for _, tool := range unshown {
		t.Errorf("%s is not shown", tool.Name)
	}
}

func checkArguments(t *testing.T, call string, defined []tools.Arg, given map[string]any) {
	for name, value := range given {
		i := slices.IndexFunc(defined, func(arg tools.Arg) bool { return arg.Name == name })
		items, isList := value.([]any)
		if i < 0 || defined[i].Type.IsList() != isList {
			t.Fatalf("%s: there is no such %s", call, name)
		}
		if word, _ := value.(string); defined[i].Enum != nil && !isList && !slices.Contains(defined[i].Enum, word) {
			t.Errorf("%s: %s cannot be %v", call, name, value)
		}
		for _, item := range items {
			if fields, ok := item.(map[string]any); ok {
				checkArguments(t, call, defined[i].Fields, fields)
			}
		}
	}
}
