package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/target"
)

var graphTool = define(Tool{
	Name: "graph", Profile: ProfileRead, Effect: Reads,
	Summary: "What is connected to a symbol, resolved through scopes, imports and types. A site is certain, dispatch (via an interface or base method) or possible (receiver unknown). " +
		"impact: what a change reaches, with tests and risk. path: how target calls to. changes: the same for a git diff or a change.",
	Help: "- `references`: every use but the declaration: calls, values, types, imports, writes. `callers` keeps the calls.\n" +
		"- `callees`: the calls in a symbol's code, with the overrides that they may run.\n" +
		"- `implementations`: the subtypes of a type, or the overrides of a method.\n" +
		"- `impact`: the users of a symbol, file or folder, and theirs; the tests among them; its importers; and a risk level.\n" +
		"- `path`: a shortest chain of calls from `target` to `to`.\n" +
		"- `imports`: the graph around a file, or between the folders under a folder (by default the root), with its cycles. Test files are left out of a folder's.\n" +
		"- `constant`: a value, its readers, and the literals that repeat it.\n" +
		"- `changes`: the symbols that differ from a git revision (by default `HEAD`; `main...` is where HEAD branched from main) or from before a change, and their impact.\n" +
		fmt.Sprintf("- `sql`: one SELECT, for at most %v and %d rows, over these tables. An `edges` row is a use; `from_id` is null in a file's top-level code, ", graph.QueryTime, graph.MaxRows) +
		"and `kind` is that of a reference, or `overrides`.\n\n```sql\n" + graph.Schema + "\n```",
	Args: []Arg{
		{Name: "relation", Required: true, Positional: true, Help: "What to ask",
			Enum: []string{"references", "callers", "callees", "implementations", "impact", "path", "imports", "constant", "changes", "sql"}},
		{Name: "target", Positional: true, Path: true, Aliases: []string{"symbol"}, Help: "The symbol, file or folder to ask about"},
		{Name: "to", Positional: true, Path: true, Help: "For path: the symbol to reach"},
		{Name: "depth", Type: Int, Help: fmt.Sprintf("Steps to follow (default: 1; for impact and changes, %d; for path, any)", impactDepth)},
		{Name: "since", Aliases: []string{"change", "base"}, Brief: "git revision or change id", Help: "For changes: a git revision, or the id of a change or transaction in the history"},
		{Name: "query", Multiline: true, Brief: "SELECT over files, symbols, edges", Help: "For sql: the statement"},
		{Name: "as", Enum: []string{"mermaid", "dot"}, Aliases: []string{"diagram"}, Help: "For imports: give the graph as a diagram's source"},
		{Name: "level", Enum: []string{"file", "package"}, Unlisted: true, Help: "For imports: whether nodes are files (the default for a file) or folders (for a folder)"},
		{Name: "certainty", Enum: []string{"certain", "dispatch", "possible"}, Unlisted: true, Help: "The weakest certainty of the references, callers or callees to list"},
		{Name: "kinds", Type: Strings, Enum: []string{"call", "value", "type", "import", "write", "extends"}, Unlisted: true, Help: "For references: the kinds of use to list"},
		{Name: "within", Path: true, Unlisted: true, Help: "For references: only the uses in this file or folder"},
	},
	Examples: []string{"graph callers Client.Close", "graph impact db/client.go", "graph path main Client.Close", "graph changes --since main...",
		`graph sql --query "SELECT target, cognitive FROM symbols ORDER BY 2 DESC LIMIT 10"`},
}, runGraph)

type graphArgs struct {
	Relation  string   `json:"relation"`
	Target    string   `json:"target"`
	To        string   `json:"to"`
	Depth     int      `json:"depth"`
	Since     string   `json:"since"`
	Query     string   `json:"query"`
	As        string   `json:"as"`
	Level     string   `json:"level"`
	Certainty string   `json:"certainty"`
	Kinds     []string `json:"kinds"`
	Within    string   `json:"within"`
}

const impactDepth = 3

// asking is one call of graph.
type asking struct {
	*describer
	graphArgs
	graph *graph.Graph
}

func runGraph(ctx context.Context, c *Call, args graphArgs) (*Reply, error) {
	switch {
	case args.Depth < 0:
		return nil, invalid("depth cannot be negative")
	case (args.To != "") != (args.Relation == "path"):
		return nil, invalid("relation path needs target and to; no other takes to")
	case (args.Within != "" || len(args.Kinds) > 0) && args.Relation != "references":
		return nil, invalid("kinds and within are for relation references")
	case args.Target == "" && args.Relation != "imports" && args.Relation != "changes" && args.Relation != "sql":
		return nil, invalid("relation %s needs a target, such as db/client.go#Client.Close", args.Relation)
	}
	snapshot, err := c.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	a := &asking{c.describing(snapshot), args, graph.New(snapshot)}
	switch args.Relation {
	case "impact":
		return a.impact(ctx)
	case "imports":
		return a.imports(ctx)
	case "changes":
		return a.changes(ctx)
	case "sql":
		return a.sql(ctx)
	}
	subject, err := target.Subject(ctx, snapshot, args.Target)
	if err != nil {
		return nil, err
	}
	switch args.Relation {
	case "references":
		return a.references(ctx, subject)
	case "implementations":
		return a.implementations(subject)
	case "path":
		return a.path(ctx, subject)
	case "constant":
		return a.constant(ctx, subject)
	}
	return a.calls(ctx, subject)
}

func (a *asking) depth(otherwise int) int { return cmp.Or(a.Depth, otherwise) }

// warnOfHiding says which files may use s without that being known.
func (c *Call) warnOfHiding(g *graph.Graph, s lang.Symbol) {
	if language := s.Unit.Language; language.ByNameAlone {
		c.Limit("uses in %s are matched by name alone, and only where its outline file marks them", language.Name)
	}
	var unread, guests []*index.File
	for _, f := range g.Hiding(s) {
		if f.Status == index.Parsed {
			guests = append(guests, f)
		} else {
			unread = append(unread, f)
		}
	}
	if len(unread) > 0 {
		c.Limit("%s also occurs in code that was not parsed in full: %s", s.Name(), describeGaps(unread))
	}
	if skipped := g.Snapshot.UnreadCode(); len(skipped) > 0 && (s.Listed() != nil || s.IsMember()) {
		c.Limit("not searched for uses: %v", skipped)
	}
	if len(guests) > 0 {
		names := strings.Join(s.Unit.Language.Editing.Naming.ForGuests(s), " or ")
		c.Limit("uses from other languages are not followed, and %s occurs in: %s", names, describeGaps(guests))
	}
}

// warnOfGaps says how much code an answer about the whole workspace lacks.
func (c *Call) warnOfGaps(s *index.Snapshot) {
	for _, language := range languages.Known() {
		if language.ByNameAlone && !language.Data && slices.ContainsFunc(s.Files(), func(f *index.File) bool { return f.Language == language.Name }) {
			c.Limit("the imports of %s files are not known, and their uses are matched by name alone", language.Name)
		}
	}
	gaps := 0
	for _, f := range s.Files() {
		if f.IsCode() && f.Status != index.Parsed && f.Status != index.Pending {
			gaps++
		}
	}
	if gaps > 0 {
		c.Limit("%s parsed in part or not at all; admin's coverage lists them", Count(gaps, "file"))
	}
}

// startsOf returns the nodes that a target stands for, and its name: a symbol,
// or all of a file or folder.
func (c *Call) startsOf(ctx context.Context, g *graph.Graph, written string) (starts []graph.Node, name string, err error) {
	if place, err := target.Locate(ctx, g.Snapshot, written); err == nil && (place.Kind == target.File || place.Kind == target.Folder) {
		if starts = g.Inside(place.Path); len(starts) > 0 {
			c.warnOfGaps(g.Snapshot)
			return starts, place.Path, nil
		}
		return nil, "", noCodeIn(ctx, place)
	}
	subject, err := target.Subject(ctx, g.Snapshot, written)
	if err != nil {
		return nil, "", err
	}
	c.warnOfHiding(g, subject)
	return []graph.Node{g.NodeOf(subject)}, target.Of(g.Snapshot, subject), nil
}

// noCodeIn says why a file or folder has no place in the graph.
func noCodeIn(ctx context.Context, place *target.Place) error {
	if place.Kind == target.File && (place.File == nil || !place.File.Data) {
		if _, err := place.Outline(ctx); err != nil {
			return err
		}
	}
	return failure.New(failure.NotParsed, "%s holds no indexed code; admin's coverage lists what is left out", place.Path)
}
