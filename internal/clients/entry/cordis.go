package entry

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"tenon/internal/lazy"
	"tenon/internal/text"
)

// Cordis is DeepSeek Harness's YAML list of patches. A server is a row that a patch
// inserts, and the entry is that row's config. Only block style can be changed.
type Cordis struct{}

const mcpPlugin = "@deepseek-ai/dsh-mcp-client"

var yamlPosition = lazy.Regexp(`(?s)^.*?line (\d+): (.*)`)

// parsePatches returns the list, or nil for a file that holds none yet.
func parsePatches(doc *text.Document) (*yaml.Node, error) {
	var file, second yaml.Node
	// With CRLF the parser gives comments to the wrong nodes.
	decoder := yaml.NewDecoder(strings.NewReader(strings.ReplaceAll(string(doc.Text), "\r\n", "\n")))
	err := decoder.Decode(&file)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err == nil {
		err = file.Decode(new(any)) // finds repeated keys
	}
	if err != nil {
		line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
		if match := yamlPosition().FindStringSubmatch(message); match != nil {
			line, _ = strconv.Atoi(match[1]) // only digits match
			message = match[2]
		}
		return nil, malformed(line, "not valid YAML: %s", message)
	}
	switch list := file.Content[0]; {
	case !errors.Is(decoder.Decode(&second), io.EOF):
		return nil, malformed(max(second.Line, 1), "it must be one YAML document")
	case list.Kind == yaml.SequenceNode:
		return list, nil
	case list.Tag == "!!null" && list.Value == "":
		return nil, nil
	default:
		return nil, malformed(list.Line, "it must be a YAML list of patches")
	}
}

// pairIn returns a mapping's key and value, or two empty nodes.
func pairIn(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return &yaml.Node{}, &yaml.Node{}
}

func valueIn(mapping *yaml.Node, name string) *yaml.Node {
	_, value := pairIn(mapping, name)
	return value
}

// tenonRow is the row of Tenon's server, with its place in the list.
type tenonRow struct {
	config *yaml.Node
	// item is the row, or its patch if that does nothing else, and holder the list that it is in.
	item, holder *yaml.Node
}

func findRow(list *yaml.Node) *tenonRow {
	for _, patch := range list.Content {
		rows := valueIn(patch, "insert")
		for _, row := range rows.Content {
			config := valueIn(row, "config")
			switch {
			case valueIn(row, "name").Value != mcpPlugin || valueIn(config, "serverName").Value != Name:
			case len(rows.Content) == 1:
				return &tenonRow{config, patch, list}
			default:
				return &tenonRow{config, row, rows}
			}
		}
	}
	return nil
}

func (Cordis) read(doc *text.Document) (Values, any, error) {
	list, err := parsePatches(doc)
	rest := []any{}
	if list == nil {
		return nil, rest, err
	}
	var entry map[string]any
	if row := findRow(list); row != nil {
		err = row.config.Decode(&entry)
		row.holder.Content = slices.DeleteFunc(row.holder.Content, func(item *yaml.Node) bool { return item == row.item })
	}
	err = errors.Join(err, list.Decode(&rest))
	return entry, rest, err
}

func (Cordis) add(doc *text.Document, fields []Field) ([]text.Splice, error) {
	lines := []string{"- insert:", "    - id: mcp-" + Name, "      name: " + literal(mcpPlugin), "      config:"}
	for _, field := range fields {
		lines = append(lines, "        "+field.Key+": "+literal(field.Value))
	}
	list, _ := parsePatches(doc)
	if list == nil {
		return appendLines(doc, strings.Join(lines, "\n")+"\n"), nil
	}
	start, _ := doc.Offset(list.Line, list.Column)
	indent := indentAt(doc, start)
	patch := strings.Join(lines, "\n"+indent)
	appended := appendLines(doc, indent+patch+"\n")
	rest, isEmpty := bytes.CutPrefix(doc.Text[start:], []byte("[]"))
	switch rest = bytes.TrimLeft(rest, " \t"); {
	case !isEmpty:
		return appended, nil
	case bytes.HasPrefix(rest, []byte("#")): // inside the patch it would be removed with it
		return append(appended, text.Splice{Start: start, End: len(doc.Text) - len(rest)}), nil
	}
	return []text.Splice{{Start: start, End: start + len("[]"), Text: patch}}, nil
}

// lastLineUnder returns the last line, not blank or a comment, of those after first that are indented by more than depth.
func lastLineUnder(doc *text.Document, first, depth int) int {
	last := first
	for line := first + 1; line <= doc.LineCount(); line++ {
		content := bytes.TrimSpace(doc.LineText(line))
		if len(content) == 0 || content[0] == '#' {
			continue
		}
		if len(indentAt(doc, doc.LineStart(line))) <= depth {
			break
		}
		last = line
	}
	return last
}

func (Cordis) replace(doc *text.Document, field Field) (text.Splice, error) {
	list, _ := parsePatches(doc)
	config := findRow(list).config
	key, value := pairIn(config, field.Key)
	if key.Line == 0 || config.Style&yaml.FlowStyle != 0 {
		return text.Splice{}, errLayout
	}
	first := key.Line
	for _, item := range value.Content {
		if item.HeadComment+item.LineComment+item.FootComment != "" {
			return text.Splice{}, errComments
		}
		first = item.Line // a list may stand at its key's own depth
	}
	start, _ := doc.Offset(key.Line, key.Column)
	last := lastLineUnder(doc, first, key.Column-1)
	end := doc.LineStart(last) + len(bytes.TrimRight(doc.LineText(last), "\r\n"))
	pair := strings.TrimSpace(field.Key + ": " + literal(field.Value) + " " + key.LineComment + value.LineComment)
	return text.Splice{Start: start, End: end, Text: pair}, nil
}

func (Cordis) remove(doc *text.Document) ([]text.Splice, error) {
	list, _ := parsePatches(doc)
	row := findRow(list)
	first := row.item.Line
	indent := indentAt(doc, doc.LineStart(first))
	if row.holder.Style&yaml.FlowStyle != 0 || !bytes.HasPrefix(doc.LineText(first), []byte(indent+"-")) {
		return nil, errLayout
	}
	splice := deleteLines(doc, first, lastLineUnder(doc, first, len(indent)))
	if len(row.holder.Content) == 1 {
		splice.Text = indent + "[]\n" // the client does not start with a file that holds no list
	}
	return []text.Splice{splice}, nil
}
