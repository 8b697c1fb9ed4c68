package tools

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// sample is a value of the argument's type, as a client would send it.
func sample(arg Arg) any {
	word := "x"
	if arg.Enum != nil {
		word = arg.Enum[0]
	}
	return map[Type]func() any{
		String:  func() any { return word },
		Int:     func() any { return "1" },
		Number:  func() any { return "1.5" },
		Bool:    func() any { return true },
		Strings: func() any { return []any{word} },
		Pairs:   func() any { return []any{"A=b"} },
		Objects: func() any { return []any{samples(arg.Fields)} },
	}[arg.Type]()
}

func samples(args []Arg) map[string]any {
	values := map[string]any{}
	for _, arg := range args {
		values[arg.Name] = sample(arg)
	}
	return values
}

func TestEveryHandlerTakesAllOfItsArguments(t *testing.T) {
	for _, tool := range Catalogue() {
		args, err := coerce(tool.Args, samples(tool.Args), "")
		if err == nil {
			_, err = tool.decode(mustEncode(args))
		}
		if err != nil {
			t.Errorf("%s: %v", tool.Name, err)
		}
	}
}

func TestDefinitionsAreSound(t *testing.T) {
	var check func(where string, args []Arg)
	check = func(where string, args []Arg) {
		var names []string
		for _, arg := range args {
			for _, name := range append([]string{arg.Name}, arg.Aliases...) {
				if slices.Contains(names, name) {
					t.Errorf("%s: %s is defined twice", where, name)
				}
				names = append(names, name)
			}
			if choice, _ := arg.Default.(string); arg.Enum != nil && choice != "" && !slices.Contains(arg.Enum, choice) {
				t.Errorf("%s: the default of %s is not among its choices", where, arg.Name)
			}
			if arg.Required && arg.Unlisted {
				t.Errorf("%s: %s is required but not in the schema", where, arg.Name)
			}
			check(where+"."+arg.Name, arg.Fields)
		}
	}
	for _, tool := range Catalogue() {
		check(tool.Name, tool.allArgs())
		if (tool.Profile == ProfileRead) != (tool.Effect == Reads) {
			t.Errorf("%s: the read profile must hold exactly the tools that only read", tool.Name)
		}
	}
}

func TestSchemasHaveOneScalarTypeAndNoUnions(t *testing.T) {
	var check func(where string, schema map[string]any)
	check = func(where string, schema map[string]any) {
		for key := range schema {
			if !slices.Contains(strings.Fields("type description enum items properties required"), key) {
				t.Errorf("%s uses %s", where, key)
			}
		}
		items, _ := schema["items"].(map[string]any)
		properties, _ := schema["properties"].(map[string]any)
		switch schema["type"] {
		case "string", "integer", "number", "boolean":
		case "array":
			check(where+"[]", items)
		case "object":
			if len(properties) == 0 {
				t.Errorf("%s is an object without properties", where)
			}
			for name, property := range properties {
				check(where+"."+name, property.(map[string]any))
			}
		default:
			t.Errorf("%s has the type %v", where, schema["type"])
		}
	}
	for _, tool := range append(Catalogue(), &Tool{Name: "every type", Args: everyType}) {
		var schema map[string]any
		if err := json.Unmarshal(tool.Schema(), &schema); err != nil {
			t.Fatal(err)
		}
		check(tool.Name, schema)
	}
}
