package tools

import (
	"cmp"
	"context"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/target"
)

var overviewTool = define(Tool{
	Name: "overview", Profile: ProfileRead, Effect: Reads,
	Summary: "Start here in unknown code. map: top-ranked signatures. architecture: layers, cycles, entry points, routes. " +
		"project: toolchains, commands. style: conventions. spec: API with examples.",
	Help: "- `map`: what stands directly in `path`, then its symbols, ranked over the reference graph; tests, generated and vendored code last.\n" +
		"- `architecture`: languages, packages by layer with their dependencies, cycles, clusters, entry points, hot spots, and HTTP routes with their handlers and clients.\n" +
		"- `project`: ecosystems, toolchains and commands, the operating system and the roots. It runs nothing.\n" +
		"- `style`: the conventions of each language, and how consistently they are kept.\n" +
		"- `spec`: what a file or package exports, with docs and real uses.",
	Args: []Arg{
		{Name: "view", Positional: true, Default: "map", Enum: []string{"map", "architecture", "project", "style", "spec"}, Help: "What to describe"},
		{Name: "path", Positional: true, Path: true, Aliases: []string{"target", "dir", "file"}, Help: "The folder or file to describe (default: the root)"},
		{Name: "focus", Type: Strings, Brief: "targets or words", Help: "For map: targets or words; what they name comes first, then what is tied to it"},
		{Name: "aspects", Type: Strings, Enum: aspectNames(), Unlisted: true, Help: "For architecture: the parts to give in full, rather than the start of each"},
		{Name: "depth", Type: Int, Help: "For architecture: fold the folders below this level into their parents (default: as needed)"},
		{Name: "level", Enum: []string{"file"}, Unlisted: true, Help: "For architecture: take the files directly in `path` as its packages"},
	},
	Examples: []string{"overview", "overview map internal/db --focus Client.Close", "overview architecture --aspects routes", "overview spec db/client.go"},
}, runOverview)

type overviewArgs struct {
	View    string   `json:"view"`
	Path    string   `json:"path"`
	Focus   []string `json:"focus"`
	Aspects []string `json:"aspects"`
	Depth   int      `json:"depth"`
	Level   string   `json:"level"`
}

// surveying is one call of overview. Its Path is root-relative.
type surveying struct {
	*describer
	overviewArgs
}

// check refuses arguments that do not go together, and notes those that the view ignores.
func (args overviewArgs) check(c *Call) error {
	switch {
	case args.Depth < 0:
		return invalid("depth cannot be negative")
	case args.View != "architecture" && len(args.Aspects) > 0:
		return invalid("only view architecture takes aspects")
	case args.Level != "" && (args.View != "architecture" || args.Depth > 0):
		return invalid("only view architecture takes level, and not with depth")
	case args.View != "architecture" && args.Depth > 0:
		c.Limit("depth bears only on view architecture")
	}
	if args.View != "map" && len(args.Focus) > 0 {
		c.Limit("focus bears only on view map")
	}
	return nil
}

func runOverview(ctx context.Context, c *Call, args overviewArgs) (*Reply, error) {
	if err := args.check(c); err != nil {
		return nil, err
	}
	snapshot, err := c.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	place, err := target.Locate(ctx, snapshot, cmp.Or(args.Path, "."))
	if err != nil {
		return nil, err
	}
	if place.Kind != target.Folder && place.Kind != target.File {
		return nil, invalid("path must be a folder or a file, such as %s", place.Path)
	}
	if args.Path = place.Path; args.Path != "." && len(snapshot.Under(args.Path)) == 0 {
		return nil, failure.New(failure.NotParsed, "%s holds no indexed file; admin's coverage lists what is left out", args.Path)
	}
	s := &surveying{c.describing(snapshot), args}
	if args.View == "project" {
		return s.project()
	}
	if f := snapshot.File(args.Path); f != nil && !f.Status.HasFacts() {
		return nil, noCodeIn(ctx, place)
	}
	c.warnOfGaps(snapshot)
	switch args.View {
	case "architecture":
		return s.architecture(ctx)
	case "style":
		return s.style(ctx)
	case "spec":
		return s.spec(ctx)
	}
	return s.codeMap(ctx)
}

// declared is a symbol with its signature.
type declared struct {
	describedNode
	Signature string `json:"signature"`
	// Role is that of its file, unless that is source.
	Role string `json:"role,omitempty"`
}

func (s *surveying) declared(n graph.Node, longest int) (d declared, err error) {
	if d.describedNode, err = s.node(n); err != nil {
		return d, err
	}
	outline, err := s.snapshot.Outline(n.File)
	if err != nil {
		return d, err
	}
	if d.Signature = Clip(s.Mask(outline.Symbols[n.Symbol].Signature), longest); n.File.Role != index.Source {
		d.Role = n.File.Role.String()
	}
	return d, nil
}

// headline is the signature, after the selector where it does not give that away.
func (d declared) headline() string {
	selector := strings.TrimPrefix(d.Target, d.File+"#")
	start, _, _ := strings.Cut(d.Signature, d.Name+"(")
	if owner, isMember := strings.CutSuffix(selector, "."+d.Name); selector == d.Name && strings.Contains(d.Signature, d.Name) || isMember && start != d.Signature && strings.Contains(start, owner+") ") {
		return d.Signature
	}
	return "#" + selector + " " + d.Signature
}
