package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/internal/tools"
)

// prompt is a way of using the tools that only read. Its arguments are optional, and
// stand in its text in order, quoted.
type prompt struct {
	name, title, description, text string
	args                           []promptArg
}

type promptArg struct{ name, description, otherwise string }

var prompts = []prompt{{
	name: "explore_codebase", title: "Explore a code base", description: "Learn how a code base, or one folder of it, is put together.",
	args: []promptArg{{"path", "The folder to explore (default: the root)", "."}, {"question", "What you want to know about it", "What does it do, and how is it put together?"}},
	text: `Explore the code under the path %[1]q with Tenon, to answer this question: %[2]q

1. Call overview with that path for the map. If the question names a topic, call it again with that as focus.
2. Call overview with view "architecture" for the layers, entry points and routes, and with view "project" for how it is built and tested.
3. Read the few symbols that matter, by their targets. Use find for what the map does not show.
4. Follow one real flow from an entry point with graph: callees, callers, path.

Answer with the targets that show each point. Keep what you read apart from what you infer, and pass on any "note:" that bears on the answer. Change nothing.`,
}, {
	name: "review_change_impact", title: "Review a change's impact", description: "Work out what a change affects, what may break, and which tests cover it.",
	args: []promptArg{{"since", `A git revision such as "main...", or the id of a change (default: HEAD)`, "HEAD"}},
	text: `Review the impact of the changes since %[1]q with Tenon.

1. Call graph with relation "changes" and that as since, for the changed symbols, what they reach, the tests and the risk.
2. Read each changed symbol. For one that was removed or has a new signature, read its users too; graph's references lists those of any that still exists.
3. Read the code behind every "possible" use before you rely on it or rule it out.
4. Call graph with relation "implementations" for a changed interface or base method.

Report what will break, then what may, each with its target; the tests to run; and the changed code that no test reaches. Pass on any "note:" about code that was not seen. Change nothing.`,
}}

// addPrompts offers the prompts, unless the tools that they call for are hidden.
func addPrompts(server *mcp.Server, host *tools.Host) {
	if !slices.ContainsFunc(host.Tools(), func(tool *tools.Tool) bool { return tool.Name == "graph" }) {
		return
	}
	for _, p := range prompts {
		described := &mcp.Prompt{Name: p.name, Title: p.title, Description: p.description}
		for _, arg := range p.args {
			described.Arguments = append(described.Arguments, &mcp.PromptArgument{Name: arg.name, Description: arg.description})
		}
		server.AddPrompt(described, p.get)
	}
}

func (p prompt) get(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	values := make([]any, len(p.args))
	for i, arg := range p.args {
		values[i] = cmp.Or(request.Params.Arguments[arg.name], arg.otherwise)
	}
	message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: fmt.Sprintf(p.text, values...)}}
	return &mcp.GetPromptResult{Description: p.description, Messages: []*mcp.PromptMessage{message}}, nil
}
