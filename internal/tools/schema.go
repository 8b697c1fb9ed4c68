package tools

import "encoding/json"

// Schema is the tool's input schema. It is flat, with one scalar type for each
// argument and no unions or references, because some model APIs reject more.
func (t *Tool) Schema() json.RawMessage {
	args := t.allArgs()
	if t.composed {
		args[len(t.Args)].Name = "workspace_dir" // the name by which such clients know workspace
	}
	return mustEncode(objectSchema(args))
}

type schema struct {
	Type        string   `json:"type"`
	Description string   `json:"description,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	Items       *schema  `json:"items,omitempty"`
	Properties  object   `json:"properties,omitempty"`
	Required    []string `json:"required,omitempty"`
}

func objectSchema(args []Arg) *schema {
	s := &schema{Type: "object"}
	for _, arg := range args {
		if arg.Unlisted {
			continue
		}
		s.Properties = append(s.Properties, member{arg.Name, mustEncode(argSchema(arg))})
		if arg.Required {
			s.Required = append(s.Required, arg.Name)
		}
	}
	return s
}

func argSchema(arg Arg) *schema {
	switch arg.Type {
	case Strings, Pairs:
		return &schema{Type: "array", Description: arg.Brief, Items: &schema{Type: "string", Enum: arg.Enum}}
	case Ints:
		return &schema{Type: "array", Description: arg.Brief, Items: &schema{Type: "integer"}}
	case Object:
		return objectSchema(arg.Fields)
	case Objects:
		return &schema{Type: "array", Description: arg.Brief, Items: objectSchema(arg.Fields)}
	default:
		return &schema{Type: arg.Type.String(), Description: arg.Brief, Enum: arg.Enum}
	}
}
