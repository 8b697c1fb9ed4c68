package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// args are the arguments of a tool.
type args = map[string]any

// server is `tenon serve` behind the official client.
type server struct {
	session *mcp.ClientSession
	command *exec.Cmd
	cap     int64
	// peak is the most resident memory that the system has reported for it.
	peak atomic.Int64
	// reported is the processor time that earlier steps have been charged with.
	reported time.Duration
}

func (s *soak) serve(ctx context.Context) (v *server, err error) {
	v = &server{command: exec.Command(s.tenon, "serve", "--workspace", s.root), cap: s.cap}
	// GOGC would replace the pace of collection that users get.
	v.command.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GOGC=") }), "TENON_STATE_DIR="+s.state)
	v.command.Stderr = alarms{}
	v.session, err = mcp.NewClient(&mcp.Implementation{Name: "soak"}, nil).Connect(ctx, &mcp.CommandTransport{Command: v.command}, nil)
	if err != nil {
		return nil, err
	}
	go func() {
		for v.watch() {
			time.Sleep(100 * time.Millisecond)
		}
	}()
	return v, nil
}

// alarms passes on a server's log, but for its routine lines.
type alarms struct{}

// Write implements io.Writer.
func (alarms) Write(log []byte) (int, error) {
	for line := range strings.Lines(string(log)) {
		if !strings.Contains(line, "INFO") {
			fmt.Fprint(os.Stderr, line)
		}
	}
	return len(log), nil
}

// watch notes the peak, kills a server that has passed its cap, and reports whether it still runs.
func (v *server) watch() bool {
	peak := v.memory("VmHWM")
	v.peak.Store(max(peak, v.peak.Load()))
	if peak > v.cap {
		_ = v.command.Process.Kill() // it may have ended already
	}
	return peak > 0
}

// memory returns the bytes in a field of /proc/PID/status, or 0 once the process has ended.
func (v *server) memory(field string) (bytes int64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", v.command.Process.Pid)) // unreadable means ended
	_, value, _ := strings.Cut(string(status), field+":")
	_, _ = fmt.Sscan(value, &bytes)
	return bytes << 10
}

// lap returns the processor time used since it was last called. Unlike the clock's, it hardly depends on other load.
func (v *server) lap() time.Duration {
	const tick, userTimeField = 10 * time.Millisecond, 11
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", v.command.Process.Pid)) // unreadable means ended
	_, afterName, _ := strings.Cut(string(stat), ") ")
	var user, system time.Duration
	if fields := strings.Fields(afterName); len(fields) > userTimeField {
		_, _ = fmt.Sscan(strings.Join(fields[userTimeField:], " "), &user, &system)
	}
	lap := (user+system)*tick - v.reported
	v.reported += lap
	return lap
}

// kill ends the server without warning, and returns the processor time that it has used.
func (v *server) kill() time.Duration {
	v.watch()
	_ = v.command.Process.Kill() // it may have ended already
	_ = v.session.Close()        // it reports the kill
	if state := v.command.ProcessState; state != nil {
		return state.UserTime() + state.SystemTime()
	}
	return 0
}

// refusal is a tool's error.
type refusal struct{ Code, Message string }

// Error implements error.
func (r *refusal) Error() string { return r.Code + ": " + r.Message }

// call decodes a tool's whole reply.
func (v *server) call(ctx context.Context, tool string, arguments args, reply any) error {
	if arguments["format"] = "json"; arguments["budget"] == nil {
		arguments["budget"] = 8 * megabyte
	}
	result, err := v.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if v.watch(); v.peak.Load() > v.cap {
		err = fmt.Errorf("the server took %d MB, which is over the cap", v.peak.Load()/megabyte)
	}
	if err == nil {
		err = decodeReply(result, reply)
	}
	if err != nil {
		return fmt.Errorf("%s %v: %w", tool, arguments, err)
	}
	return nil
}

// insist repeats a call that times out, as one may on a busy machine. The server keeps its headway.
func (v *server) insist(ctx context.Context, tool string, arguments args, reply any) (err error) {
	for range 5 {
		err = v.call(ctx, tool, arguments, reply)
		if refused, ok := errors.AsType[*refusal](err); !ok || refused.Code != "timeout" {
			break
		}
	}
	return err
}

func decodeReply(result *mcp.CallToolResult, reply any) error {
	text := []byte(result.Content[0].(*mcp.TextContent).Text)
	if !result.IsError {
		return json.Unmarshal(text, reply)
	}
	var failed struct{ Error refusal }
	if err := json.Unmarshal(text, &failed); err != nil {
		return err
	}
	return &failed.Error
}

// indexStatus is how far a server has got.
type indexStatus struct {
	Parsed, Pending, Parses int
	Bytes                   int64
	Database, Error         string
}

func (v *server) status(ctx context.Context) (indexStatus, error) {
	var reply struct{ Index indexStatus }
	err := v.call(ctx, "admin", args{"action": "status"}, &reply)
	if err == nil && reply.Index.Error != "" {
		err = fmt.Errorf("the index is not being saved: %s", reply.Index.Error)
	}
	return reply.Index, err
}
