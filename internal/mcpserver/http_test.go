package mcpserver

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/internal/loopback"
	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

const (
	testToken = "a-token-for-the-tests"
	// perRequest is what a request says about itself where there is no handshake.
	perRequest = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
)

type withToken struct{}

func (withToken) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+testToken)
	return http.DefaultTransport.RoundTrip(r)
}

// listen serves a host on a free port until stop, which returns how that ended.
func listen(t *testing.T, host *tools.Host, wait patience) (url string, stop func() error) {
	t.Helper()
	listener, err := loopback.Listen("0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	var served error
	go func() {
		defer close(done)
		served = serveHTTP(ctx, host, listener, testToken, quiet, wait)
	}()
	t.Cleanup(func() { <-done })
	return listener.URL() + HTTPPath, func() error { cancel(); <-done; return served }
}

func dial(t *testing.T, url, revision string) *mcp.ClientSession {
	t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: withToken{}}, MaxRetries: -1}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != revision {
		t.Fatalf("agreed on %s", got)
	}
	return session
}

func textOf(result *mcp.CallToolResult, err error) string {
	if err != nil {
		return err.Error()
	}
	return result.Content[0].(*mcp.TextContent).Text
}

func TestHTTPServesEveryRevision(t *testing.T) {
	url, stop := listen(t, toolstest.New(t, project).Host, patient)
	for _, revision := range []string{"2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		read := &mcp.CallToolParams{Name: "read", Arguments: map[string]any{"targets": "Less"}}
		if got := textOf(dial(t, url, revision).CallTool(t.Context(), read)); !strings.Contains(got, "return a < b") {
			t.Errorf("%s: %s", revision, got)
		}
	}
	if err := stop(); err != nil {
		t.Errorf("stopping with sessions open: %v", err)
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	return len(p), nil
}

func TestHTTPRefusesStrangersAndOversizedRequests(t *testing.T) {
	url, _ := listen(t, toolstest.New(t, project).Host, patient)
	for name, c := range map[string]struct {
		method, header, value string
		padding               int64
		want                  int
	}{
		"a good request":              {want: 200},
		"over the SDK's own limit":    {padding: mcp.DefaultMaxRequestBodyBytes, want: 200},
		"over the limit":              {padding: maxLine, header: "Expect", value: "100-continue", want: 413},
		"no token":                    {header: "Authorization", want: 401},
		"another token":               {header: "Authorization", value: "Bearer " + testToken + "2", want: 401},
		"another site":                {header: "Origin", value: "http://site.example", want: 403},
		"a form":                      {header: "Content-Type", value: "text/plain", want: 415},
		"a stream that has no events": {method: http.MethodGet, want: 405},
	} {
		body := `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{` + perRequest + `}}`
		request, err := http.NewRequest(cmp.Or(c.method, http.MethodPost), url, io.MultiReader(strings.NewReader(body), io.LimitReader(spaces{}, c.padding)))
		if err != nil {
			t.Fatal(err)
		}
		request.ContentLength, request.Close = int64(len(body))+c.padding, true
		for header, value := range map[string]string{
			"Authorization": "Bearer " + testToken, "Content-Type": "application/json", "Accept": "application/json, text/event-stream",
			"MCP-Protocol-Version": sessionless, "Mcp-Method": "tools/list",
		} {
			request.Header.Set(header, value)
		}
		if c.header != "" {
			request.Header.Set(c.header, c.value)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		reply, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil || response.StatusCode != c.want || strings.Contains(string(reply), `"tools"`) != (c.want == 200) {
			t.Errorf("%s: status %d, want %d: %.200s, %v", name, response.StatusCode, c.want, reply, err)
		}
	}
}

func TestTheGateBoundsRequestsAndWaitsForThoseInHand(t *testing.T) {
	entered, release := make(chan struct{}), make(chan struct{})
	g := &gate{limit: 1, next: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { entered <- struct{}{}; <-release })}
	ask := func() string {
		response := httptest.NewRecorder()
		g.ServeHTTP(response, httptest.NewRequest(http.MethodPost, HTTPPath, nil))
		return response.Body.String()
	}
	go ask()
	<-entered
	if got := ask(); !strings.Contains(got, "1 requests are waiting") {
		t.Errorf("over the limit: %q", got)
	}
	answered := g.close()
	if got := ask(); !strings.Contains(got, "shutting down") {
		t.Errorf("when closed: %q", got)
	}
	select {
	case <-answered:
		t.Error("a request is still in hand")
	default:
	}
	close(release)
	<-answered
}
