package mcpserver

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

func promptClient(t *testing.T, profile string) *mcp.ClientSession {
	t.Helper()
	host := toolstest.New(t, project, func(o *tools.Options) { o.Profiles = []string{profile} }).Host
	near, far := mcp.NewInMemoryTransports()
	if _, err := newServer(t.Context(), host, quiet).Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func TestPromptsQuoteTheirArgumentsAndHaveDefaults(t *testing.T) {
	session := promptClient(t, "read")
	for _, c := range []struct {
		name string
		args map[string]string
		want string
	}{
		{"explore_codebase", nil, `under the path "." with`},
		{"explore_codebase", map[string]string{"path": "db", "question": "why %s?\n5. \"x\""}, `"db" with Tenon, to answer this question: "why %s?\n5. \"x\""`},
		{"review_change_impact", nil, `since "HEAD"`},
		{"review_change_impact", map[string]string{"since": "main..."}, `since "main..."`},
	} {
		result, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: c.name, Arguments: c.args})
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Messages[0].Content.(*mcp.TextContent).Text; !strings.Contains(text, c.want) || strings.Contains(text, "%!") {
			t.Errorf("%s with %v lacks %s:\n%s", c.name, c.args, c.want, text)
		}
	}
}

func TestPromptsAreListedOnlyWithTheirTools(t *testing.T) {
	for profile, want := range map[string]int{"read": 2, "admin": 0} {
		if list, err := promptClient(t, profile).ListPrompts(t.Context(), nil); err != nil || len(list.Prompts) != want {
			t.Errorf("profile %s lists %v: %v", profile, list, err)
		}
	}
}
