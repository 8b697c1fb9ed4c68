package mcpserver

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/internal/tools"
)

// catalogueKey is where a client finds the [Catalogue] in the _meta of the handshake's result.
const catalogueKey = "tenon/catalog"

// Catalogue identifies the tools that a server offers. They never change while it runs.
type Catalogue struct {
	Tools int `json:"tools"`
	// SHA256 is over each tool's name, description and input schema, in the order of their names,
	// each followed by a line feed.
	SHA256 string `json:"sha256"`
}

// CatalogueOf counts and hashes a host's tools.
func CatalogueOf(host *tools.Host) Catalogue {
	sum := sha256.New()
	for _, tool := range slices.SortedFunc(slices.Values(host.Tools()), func(a, b *tools.Tool) int { return strings.Compare(a.Name, b.Name) }) {
		fmt.Fprintf(sum, "%s\n%s\n%s\n", tool.Name, tool.Summary, tool.Schema())
	}
	return Catalogue{len(host.Tools()), fmt.Sprintf("%x", sum.Sum(nil))}
}

// publishCatalogue adds the catalogue to the handshake of every revision of the protocol.
func publishCatalogue(host *tools.Host) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if err == nil && (method == "initialize" || method == "server/discover") {
				meta := result.GetMeta()
				if meta == nil {
					meta = map[string]any{}
				}
				meta[catalogueKey] = CatalogueOf(host)
				result.SetMeta(meta)
			}
			return result, err
		}
	}
}

// instructionsFor returns what a client is told about the tools that it sees.
func instructionsFor(host *tools.Host) string {
	if facade := host.Facade(); facade != nil {
		return facade.Instructions
	}
	return instructions
}
