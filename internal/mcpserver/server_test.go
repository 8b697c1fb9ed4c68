package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

const (
	project   = "-- a.go --\npackage a\n\nfunc Less(a, b int) bool { return a < b }\n"
	handshake = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}` + "\n" +
		`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"
	testMaxLine = 200 << 10
)

var (
	quiet   = slog.New(slog.DiscardHandler)
	patient = patience{drain: time.Minute, grace: time.Minute, cancelled: time.Minute}
)

type answer struct {
	ID     any
	Result json.RawMessage
	Error  *jsonrpc.Error
}

func call(id int, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":%s}`, id, params)
}

func readLess(id int) string { return call(id, `{"name":"read","arguments":{"targets":"Less"}}`) }

// exchange sends the handshake and lines, ends the input, and returns the output's lines after the handshake's.
func exchange(t *testing.T, host *tools.Host, lines ...string) []string {
	t.Helper()
	var out bytes.Buffer
	if err := serve(t.Context(), host, newLineConn(strings.NewReader(handshake+strings.Join(lines, "\n")), &out, testMaxLine), quiet, patient); err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(slices.Collect(strings.Lines(out.String())), func(line string) bool { return strings.Contains(line, `"id":"hello"`) })
}

func decode[T any](t *testing.T, data string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(data), &value); err != nil {
		t.Fatalf("%v in %.300s", err, data)
	}
	return value
}

// outcomes gives "id:code" for each answer, with code 0 for a result, sorted.
func outcomes(answers []answer) string {
	var all []string
	for _, a := range answers {
		code := int64(0)
		if a.Error != nil {
			code = a.Error.Code
		}
		all = append(all, fmt.Sprint(a.ID, ":", code))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestBadLinesAreAnsweredAndTheServerGoesOn(t *testing.T) {
	var answers []answer
	for _, line := range exchange(t, toolstest.New(t, project).Host,
		"not json", `{"jsonrpc":"2.0","id":1,"meth`, "", "\x00\xff", "[]", "42",
		`{"id":2,"method":"ping"}`,
		`{"jsonrpc":"2.0","id":3,"method":"ping"} `+"\r",
		`{"jsonrpc":"2.0","id":{},"method":"ping"}`,
		`{"jsonrpc":"2.0","id":4,"method":"nothing"}`,
		`{"jsonrpc":"2.0","id":99,"result":{}}`,
		`{"jsonrpc":"2.0","id":null,"method":"ping"}`,
		call(5, `{"name":"read","arguments":{"targets":"`+strings.Repeat("x", testMaxLine)+`"}}`),
		call(6, `{"name":"nothing"}`),
		call(7, `{"name":"admin","arguments":null}`),
		call(8, `{"name":"read"}`),
		readLess(9), // no line end
	) {
		answers = append(answers, decode[answer](t, line))
	}
	want := "2:-32600 3:0 4:-32601 5:-32600 6:-32602 7:0 8:0 9:0 <nil>:-32600 <nil>:-32600 <nil>:-32600 <nil>:-32700 <nil>:-32700 <nil>:-32700"
	if got := outcomes(answers); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTheEndOfInputDrainsEveryCall(t *testing.T) {
	var calls []string
	for id := range 3 * maxRunning {
		calls = append(calls, readLess(id))
	}
	lines := exchange(t, toolstest.New(t, project).Host, calls...)
	if len(lines) != len(calls) {
		t.Fatalf("%d answers to %d calls", len(lines), len(calls))
	}
	for _, line := range lines {
		result := decode[map[string]any](t, string(decode[answer](t, line).Result))
		content, _ := result["content"].([]any)
		if len(result) != 1 || len(content) != 1 || !strings.Contains(content[0].(map[string]any)["text"].(string), "return a < b") {
			t.Fatalf("want one block of text and nothing else: %s", line)
		}
	}
}

func TestABatchGetsOneAnswer(t *testing.T) {
	notification := `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":77}}`
	lines := exchange(t, toolstest.New(t, project).Host, "["+readLess(1)+",7,"+notification+","+readLess(2)+"]", "["+notification+"]")
	if len(lines) != 1 || outcomes(decode[[]answer](t, lines[0])) != "1:0 2:0 <nil>:-32600" {
		t.Errorf("got %q", lines)
	}
}

func TestTheCatalogueIsSmall(t *testing.T) {
	line := exchange(t, toolstest.New(t, "").Host, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)[0]
	list := decode[struct {
		Tools      []json.RawMessage
		NextCursor string
	}](t, string(decode[answer](t, line).Result))
	for _, tool := range list.Tools {
		t.Logf("%4d bytes: %s", len(tool), decode[struct{ Name string }](t, string(tool)).Name)
		if bytes.Contains(tool, []byte("outputSchema")) {
			t.Errorf("an output schema asks for structured content: %s", tool)
		}
	}
	if len(line) > 12_000 || len(list.Tools) != len(tools.Catalogue()) || list.NextCursor != "" {
		t.Errorf("%d tools in %d bytes, cursor %q", len(list.Tools), len(line), list.NextCursor)
	}
}

func TestAnnotationsFollowTheEffect(t *testing.T) {
	for effect, want := range map[tools.Effect]string{
		tools.Reads:    `{"idempotentHint":true,"openWorldHint":false,"readOnlyHint":true}`,
		tools.Records:  `{"destructiveHint":false,"idempotentHint":false,"openWorldHint":false,"readOnlyHint":false}`,
		tools.Changes:  `{"idempotentHint":false,"openWorldHint":false,"readOnlyHint":false}`,
		tools.Executes: `{"idempotentHint":false,"readOnlyHint":false}`,
	} {
		if got, _ := json.Marshal(describe(&tools.Tool{Effect: effect}).Annotations); string(got) != want {
			t.Errorf("effect %d: %s", effect, got)
		}
	}
}

func TestAPanicCostsOneRequest(t *testing.T) {
	handler := containPanics(quiet)(func(context.Context, string, mcp.Request) (mcp.Result, error) { panic("bug") })
	_, err := handler(t.Context(), "tools/list", nil)
	if wire, ok := errors.AsType[*jsonrpc.Error](err); !ok || wire.Code != jsonrpc.CodeInternalError {
		t.Errorf("got %v", err)
	}
}

// stalled starts a server whose one call waits for a writer that holds the
// journal's lock, and returns its output after the handshake.
func stalled(ctx context.Context, t *testing.T, wait patience) (in io.WriteCloser, out *bufio.Reader, served chan error) {
	p := toolstest.New(t, project)
	p.HoldWriteLock()
	inRead, inWrite := io.Pipe()
	outRead, outWrite := io.Pipe()
	t.Cleanup(func() { inWrite.Close(); outRead.Close() })
	served = make(chan error, 1)
	go func() { served <- serve(ctx, p.Host, newLineConn(inRead, outWrite, testMaxLine), quiet, wait) }()
	// The ping is answered only once the call before it has been taken.
	go io.WriteString(inWrite, handshake+call(1, `{"name":"edit","arguments":{"edits":[{"op":"create","target":"b.txt","text":"b"}]}}`)+"\n"+`{"jsonrpc":"2.0","id":2,"method":"ping"}`+"\n") //nolint:errcheck // a failure shows as a missing answer
	out = bufio.NewReader(outRead)
	for range 2 {
		if line, err := out.ReadString('\n'); err != nil || !strings.Contains(line, `"result"`) || strings.Contains(line, `"id":1`) {
			t.Fatalf("%s: %v", line, err)
		}
	}
	return inWrite, out, served
}

func TestNestingAndBatchesAreBounded(t *testing.T) {
	nested := func(id, levels int) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping","params":{"a":"\"%s","b":%s%s}}`, id, strings.Repeat("[", 200), strings.Repeat("[", levels-2), strings.Repeat("]", levels-2))
	}
	var answers []answer
	for _, line := range exchange(t, toolstest.New(t, project).Host, nested(1, maxNesting), nested(2, maxNesting+1), nested(3, 20_000), "["+strings.Repeat("1,", maxPending)+"1]") {
		answers = append(answers, decode[answer](t, line))
	}
	if got := outcomes(answers); got != "1:0 2:-32600 3:-32600 <nil>:-32600" {
		t.Error(got)
	}
}

func TestAFullQueueRefusesAtOnce(t *testing.T) {
	ctx, signal := context.WithCancel(t.Context())
	in, out, served := stalled(ctx, t, patience{cancelled: time.Minute})
	go func() {
		for id := range maxPending {
			fmt.Fprintln(in, call(10+id, `{"name":"edit","arguments":{"edits":[{"op":"mkdir","target":"d"}]}}`))
		}
	}()
	if line, _ := out.ReadString('\n'); !strings.Contains(line, fmt.Sprintf(`"id":%d,`, 9+maxPending)) || !strings.Contains(line, "4096 requests are waiting") {
		t.Errorf("the first answer: %s", line)
	}
	signal()
	go io.Copy(io.Discard, out) //nolint:errcheck // it ends with the test
	if err := <-served; err != nil {
		t.Error(err)
	}
}

func TestAWaitingCallIsCancelledAndStillAnswered(t *testing.T) {
	for _, cause := range []string{"the client", "a signal", "the end of input"} {
		t.Run(cause, func(t *testing.T) {
			ctx, signal := context.WithCancel(t.Context())
			defer signal()
			in, out, served := stalled(ctx, t, patience{drain: time.Millisecond, grace: time.Millisecond, cancelled: time.Minute})
			switch cause {
			case "the client":
				fmt.Fprintln(in, readLess(1))
				if line, _ := out.ReadString('\n'); !strings.Contains(line, `"id":null`) || !strings.Contains(line, "still running") {
					t.Errorf("an id that is in use: %s", line)
				}
				fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
			case "a signal":
				signal()
			default:
				in.Close()
			}
			if line, _ := out.ReadString('\n'); !strings.Contains(line, "error cancelled") || !strings.Contains(line, `"isError":true`) {
				t.Errorf("the answer: %s", line)
			}
			if in.Close(); <-served != nil {
				t.Error("the server did not stop cleanly")
			}
		})
	}
}

type brokenPipe struct{}

func (brokenPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestTheServerStopsWhenItsOutputBreaks(t *testing.T) {
	open, keep := io.Pipe()
	defer keep.Close()
	in := io.MultiReader(strings.NewReader(handshake+readLess(1)+"\n"), open)
	if err := ServeStdio(t.Context(), toolstest.New(t, project).Host, in, brokenPipe{}, quiet); err != nil {
		t.Error(err)
	}
}

// Whatever comes in, only lines of JSON go out, and the next request is answered.
func FuzzLines(f *testing.F) {
	host := toolstest.New(f, project, func(o *tools.Options) { o.Profiles = []string{"read"} }).Host
	f.Add(readLess(1) + "\r\n[" + readLess(2) + `,{"jsonrpc":"2.0","id":"a","method":"ping"},7]`)
	f.Add(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}` + "\n" + `{"jsonrpc":"2.0","id":1.5,"method":"tools/list"}`)
	f.Fuzz(func(t *testing.T, input string) {
		lines := exchange(t, host, input, `{"jsonrpc":"2.0","id":"the very last","method":"ping"}`)
		if i := slices.IndexFunc(lines, func(line string) bool { return !json.Valid([]byte(line)) }); i >= 0 {
			t.Errorf("not JSON: %s", lines[i])
		}
		if !strings.Contains(strings.Join(lines, ""), `"id":"the very last","result"`) {
			t.Errorf("the last request has no result: %q", lines)
		}
	})
}

func TestAnAnswerNeverGoesUnderARoundedID(t *testing.T) {
	host := toolstest.New(t, project).Host
	for id, want := range map[string]string{"1.5": `"id":1.5,"error"`, "9007199254740993": `"id":9007199254740993,"error"`, "2.0": `"id":2,"result"`} {
		if lines := exchange(t, host, `{"jsonrpc":"2.0","id":`+id+`,"method":"ping"}`); len(lines) != 1 || !strings.Contains(lines[0], want) {
			t.Errorf("the id %s is answered with %q", id, lines)
		}
	}
}
