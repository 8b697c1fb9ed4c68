package classic

import (
	"cmp"
	"strings"

	"tenon/internal/tools"
)

// args are coerced arguments, or the keys of one object among them. What is absent reads as zero.
type args map[string]any

func (a args) has(name string) bool { return a[name] != nil && a[name] != "" }

func (a args) text(name string) string {
	s, _ := a[name].(string)
	return s
}

func (a args) flag(name string) bool { return a[name] == true }

func (a args) number(name string) int {
	n, _ := a[name].(float64)
	return int(n)
}

func (a args) object(name string) args {
	object, _ := a[name].(map[string]any)
	return object
}

func (a args) texts(name string) (texts []string) {
	list, _ := a[name].([]any)
	for _, entry := range list {
		s, _ := entry.(string)
		texts = append(texts, s)
	}
	return texts
}

func (a args) objects(name string) (objects []args) {
	list, _ := a[name].([]any)
	for _, entry := range list {
		object, _ := entry.(map[string]any)
		objects = append(objects, object)
	}
	return objects
}

// words splits an argument that lists its values with commas.
func (a args) words(name string) []string {
	return strings.FieldsFunc(a.text(name), func(r rune) bool { return r == ',' || r == ' ' })
}

// seconds reads a timeout in milliseconds.
func (a args) seconds(name string, otherwise int) float64 {
	return float64(cmp.Or(a.number(name), otherwise)) / 1000
}

// The arguments' definitions.

func text(name string) tools.Arg   { return tools.Arg{Name: name} }
func path(name string) tools.Arg   { return tools.Arg{Name: name, Path: true} }
func flag(name string) tools.Arg   { return tools.Arg{Name: name, Type: tools.Bool} }
func number(name string) tools.Arg { return tools.Arg{Name: name, Type: tools.Int} }
func texts(name string) tools.Arg  { return tools.Arg{Name: name, Type: tools.Strings} }

func choice(name string, choices ...string) tools.Arg { return tools.Arg{Name: name, Enum: choices} }

func object(name string, fields ...tools.Arg) tools.Arg {
	return tools.Arg{Name: name, Type: tools.Object, Fields: fields}
}

func objects(name string, fields ...tools.Arg) tools.Arg {
	return tools.Arg{Name: name, Type: tools.Objects, Fields: fields}
}

func required(arg tools.Arg) tools.Arg {
	arg.Required = true
	return arg
}

func byDefault(value any, arg tools.Arg) tools.Arg {
	arg.Default = value
	return arg
}

// hidden keeps an argument that does nothing here out of the schema.
func hidden(arg tools.Arg) tools.Arg {
	arg.Unlisted = true
	return arg
}

func brief(brief string, arg tools.Arg) tools.Arg {
	arg.Brief = brief
	return arg
}

func takes(list ...tools.Arg) []tools.Arg { return list }

func file() tools.Arg { return required(path("file")) }
