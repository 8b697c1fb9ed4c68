package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// maxLine is the longest message accepted, in bytes.
	maxLine = 64 << 20
	// maxPending is how many requests may await an answer.
	maxPending = 4096
	// maxNesting is below that of any JSON decoder behind it, whose refusals would lose the id or quote the message.
	maxNesting = 100
	// codeUnavailable is in JSON-RPC's range for errors that a server defines.
	codeUnavailable = -32000
)

// lineConn is an MCP connection over lines of JSON. Unlike the SDK's own, it
// answers a bad line and carries on, and it keeps the end of the input from the
// SDK, which would drop the replies that are still to come.
type lineConn struct {
	in      *bufio.Reader
	maxLine int

	incoming   chan jsonrpc.Message
	inputEnded chan struct{}
	closed     chan struct{}
	closeOnce  sync.Once

	writing sync.Mutex
	out     io.Writer

	mu sync.Mutex // guards what follows
	// pending holds the requests that await an answer, each with its batch or nil.
	pending map[jsonrpc.ID]*batch
	// unsent counts those, and the answers that are being written.
	unsent   int
	refusing bool
	answered chan struct{} // signalled when unsent drops to zero
}

// batch gathers the answers to the requests of one line.
type batch struct {
	missing int
	answers [][]byte
}

func newLineConn(in io.Reader, out io.Writer, maxLine int) *lineConn {
	return &lineConn{
		in: bufio.NewReaderSize(in, 64<<10), out: out, maxLine: maxLine,
		incoming: make(chan jsonrpc.Message), inputEnded: make(chan struct{}), closed: make(chan struct{}),
		pending: map[jsonrpc.ID]*batch{}, answered: make(chan struct{}, 1),
	}
}

// Connect implements mcp.Transport.
func (c *lineConn) Connect(context.Context) (mcp.Connection, error) {
	go c.readLines()
	return c, nil
}

// SessionID implements mcp.Connection.
func (c *lineConn) SessionID() string { return "" }

// Close implements mcp.Connection.
func (c *lineConn) Close() error {
	c.closeOnce.Do(func() { close(c.closed) })
	return nil
}

// Read implements mcp.Connection.
func (c *lineConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.incoming:
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *lineConn) readLines() {
	defer close(c.inputEnded)
	for {
		line, whole, err := c.readLine()
		if !whole {
			c.send(refusal(line, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is longer than %d bytes", c.maxLine)))
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			c.accept(line)
		}
		if err != nil {
			return
		}
	}
}

// readLine returns the next line, or the start of one that is too long.
func (c *lineConn) readLine() (line []byte, whole bool, err error) {
	for whole = true; ; {
		var chunk []byte
		chunk, err = c.in.ReadSlice('\n')
		whole = whole && len(line)+len(chunk) <= c.maxLine
		if whole || len(line) == 0 {
			line = append(line, chunk...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, whole, err
		}
	}
}

func (c *lineConn) accept(line []byte) {
	var entries []json.RawMessage
	if line[0] != '[' || json.Unmarshal(line, &entries) != nil || len(entries) == 0 {
		if refused := c.deliver(line, nil); refused != nil {
			c.send(refused)
		}
		return
	}
	if len(entries) > maxPending {
		c.send(refusal(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("a batch may hold %d messages, not %d", maxPending, len(entries))))
		return
	}
	b := &batch{missing: 1} // held open until all of its requests are counted
	for _, entry := range entries {
		if refused := c.deliver(entry, b); refused != nil {
			c.mu.Lock()
			b.answers = append(b.answers, refused)
			c.mu.Unlock()
		}
	}
	c.mu.Lock()
	answers := b.add(nil)
	c.mu.Unlock()
	c.send(answers)
}

// add counts one answer, which may be nil, and returns the batch's reply once
// it is complete.
func (b *batch) add(answer []byte) []byte {
	if answer != nil {
		b.answers = append(b.answers, answer)
	}
	if b.missing--; b.missing > 0 || len(b.answers) == 0 {
		return nil
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(b.answers, []byte(",")))
}

// deliver hands one message to the SDK, or returns the error to answer it with.
func (c *lineConn) deliver(data []byte, b *batch) (refused []byte) {
	if nestsTooDeeply(data) {
		return refusal(data, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message nests more than %d levels deep", maxNesting))
	}
	message, err := decodeMessage(data)
	if err != nil && !json.Valid(data) {
		return refusal(nil, jsonrpc.CodeParseError, "the line is not valid JSON")
	} else if err != nil {
		return refusal(data, jsonrpc.CodeInvalidRequest, `not a JSON-RPC message: it needs "jsonrpc": "2.0" and a method`)
	}
	if request, ok := message.(*jsonrpc.Request); ok && isAltered(request.ID, data) {
		return refusal(data, jsonrpc.CodeInvalidRequest, "an id must be a string, or a whole number of at most 2^53")
	}
	// A subscription is answered only when the connection ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.ID.IsValid() && request.Method != "subscriptions/listen" {
		if refused := c.expectAnswer(request.ID, data, b); refused != nil {
			return refused
		}
	}
	select {
	case c.incoming <- message:
	case <-c.closed:
	}
	return nil
}

// isAltered reports whether decoding rounded a request's id, so that its answer would go to another request.
func isAltered(id jsonrpc.ID, data []byte) bool {
	decoded, isNumber := id.Raw().(int64)
	if !isNumber {
		return false
	}
	written := json.Number(requestID(data))
	if whole, err := written.Int64(); err == nil {
		return whole != decoded
	}
	value, err := written.Float64()
	return err == nil && value != float64(decoded)
}

func nestsTooDeeply(data []byte) bool {
	depth, quoted := 0, false
	for i := 0; i < len(data) && depth <= maxNesting; i++ {
		switch c := data[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > maxNesting
}

// decodeMessage is jsonrpc.DecodeMessage, less the 64 KB that that allocates for every tool call.
func decodeMessage(data []byte) (jsonrpc.Message, error) {
	var fields map[string]json.RawMessage
	var given any
	if json.Unmarshal(data, &fields) == nil && string(fields["jsonrpc"]) == `"2.0"` && string(fields["method"]) == `"tools/call"` && json.Unmarshal(fields["id"], &given) == nil {
		if id, err := jsonrpc.MakeID(given); err == nil {
			return &jsonrpc.Request{ID: id, Method: "tools/call", Params: fields["params"]}, nil
		}
	}
	return jsonrpc.DecodeMessage(data)
}

func (c *lineConn) expectAnswer(id jsonrpc.ID, data []byte, b *batch) (refused []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch _, taken := c.pending[id]; {
	case taken: // answering under that id would pass for the answer to the first
		return refusal(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the id %v belongs to a request that is still running", id.Raw()))
	case c.refusing:
		return refusal(data, codeUnavailable, "the server is shutting down")
	case len(c.pending) >= maxPending:
		return refusal(data, codeUnavailable, fmt.Sprintf("%d requests are waiting already; try again later", maxPending))
	}
	c.pending[id] = b
	c.unsent++
	if b != nil {
		b.missing++
	}
	return nil
}

// refusal is an error response to the request that starts with data.
func refusal(data []byte, code int, message string) []byte {
	text, _ := json.Marshal(message) // a string always encodes
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, requestID(data), code, text)
}

// requestID finds the id in a message that may be cut short, or returns null.
func requestID(data []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, _ := decoder.Token(); open == json.Delim('{') {
		for decoder.More() {
			var value json.RawMessage
			key, err := decoder.Token()
			if err != nil || decoder.Decode(&value) != nil {
				break
			}
			if key == "id" && bytes.ContainsAny(value[:1], `"-0123456789`) {
				return value
			}
		}
	}
	return json.RawMessage("null")
}

// Write implements mcp.Connection. When the output breaks, the connection closes.
func (c *lineConn) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	response, isAnswer := message.(*jsonrpc.Response)
	if !isAnswer {
		c.send(data)
		return nil
	}
	c.mu.Lock()
	b, expected := c.pending[response.ID]
	delete(c.pending, response.ID)
	if b != nil {
		data = b.add(data)
	}
	c.mu.Unlock()
	c.send(data)
	if expected {
		c.countSent()
	}
	return nil
}

func (c *lineConn) countSent() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unsent--; c.unsent == 0 {
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
}

func (c *lineConn) send(line []byte) {
	if line == nil {
		return
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.out.Write(append(line, '\n')); err != nil {
		_ = c.Close()
	}
}

// refuseCalls answers all further requests with an error.
func (c *lineConn) refuseCalls() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refusing = true
}

// awaitReplies waits until no reply is owed, none can be sent any more, or time is up.
func (c *lineConn) awaitReplies(ctx context.Context, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for {
		c.mu.Lock()
		owed := c.unsent
		c.mu.Unlock()
		if owed == 0 {
			return
		}
		select {
		case <-c.answered:
		case <-c.closed:
			return
		case <-ctx.Done():
			return
		}
	}
}
