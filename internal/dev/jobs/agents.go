package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The agents panic where a script cannot go on, so that scripts read as plain steps.

type args = map[string]any

type cost struct{ calls, sent, received int }

func (c cost) bytes() int { return c.sent + c.received }

func (c *cost) add(more cost) {
	*c = cost{c.calls + more.calls, c.sent + more.sent, c.received + more.received}
}

// meter counts an agent's calls.
type meter struct {
	cost
	transcript io.Writer
}

func (m *meter) count(tool string, arguments args, reply string) string {
	request := tool + encode(arguments)
	m.add(cost{1, len(request), len(reply)})
	fmt.Fprintf(m.transcript, "> %s\n%s\n", request, reply)
	return reply
}

func encode(value any) string {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	check(encoder.Encode(value))
	return strings.TrimSpace(encoded.String())
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// tenonAgent has Tenon's tools and no others.
type tenonAgent struct {
	meter
	session *mcp.ClientSession
}

// connect starts a server, and returns how many bytes it takes to describe itself.
func connect(ctx context.Context, binary string, m *module) (session *mcp.ClientSession, catalogue int, err error) {
	server := exec.Command(binary, "serve", "--workspace", m.dir)
	server.Env = append(os.Environ(), "TENON_STATE_DIR="+m.state)
	if session, err = mcp.NewClient(&mcp.Implementation{Name: "jobs"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil); err != nil {
		return nil, 0, err
	}
	tools, err := session.ListTools(ctx, nil)
	if err != nil {
		return nil, 0, errors.Join(err, session.Close())
	}
	return session, len(encode(tools.Tools)) + len(session.InitializeResult().Instructions), nil
}

var runningJob = regexp.MustCompile(`next: run (\{"action":"wait".*\})`)

// call returns a tool's reply, after waiting for a check that has become a job.
func (a *tenonAgent) call(tool string, arguments args) string {
	result, err := a.session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	check(err)
	reply := a.count(tool, arguments, result.Content[0].(*mcp.TextContent).Text)
	if next := runningJob.FindStringSubmatch(reply); next != nil {
		var wait args
		check(json.Unmarshal([]byte(next[1]), &wait))
		return a.call("run", wait)
	}
	return reply
}

// editAndTest makes edits, and insists that their tests pass.
func (a *tenonAgent) editAndTest(edits ...args) {
	first(`(?m)^passed`, a.call("edit", args{"edits": edits, "verify": []string{"test"}}))
}

// shellAgent has a shell, ranged reads and a string-replace editor. Its reads carry no
// line numbers and its editor echoes nothing, which is less than most agents' tools send.
type shellAgent struct {
	meter
	module *module
}

func (a *shellAgent) shell(command string) string {
	output, _ := a.module.shell(command) // A failure shows in the output.
	return a.count("shell", args{"command": command}, output)
}

// test runs a package's tests, after a command if there is one, and insists that they pass.
func (a *shellAgent) test(before, dir string) {
	if before != "" {
		before += " && "
	}
	first(`^ok`, a.shell(before+"go test ./"+dir))
}

func (a *shellAgent) read(file string, offset, limit int) string {
	content, err := os.ReadFile(filepath.Join(a.module.dir, file))
	check(err)
	lines := strings.SplitAfter(string(content), "\n")
	return a.count("read", args{"path": file, "offset": offset, "limit": limit}, strings.Join(lines[offset-1:min(offset-1+limit, len(lines))], ""))
}

func (a *shellAgent) edit(file, old, text string) {
	content, err := os.ReadFile(filepath.Join(a.module.dir, file))
	check(err)
	if n := strings.Count(string(content), old); n != 1 {
		panic(fmt.Sprintf("%q occurs %d times in %s", old, n, file))
	}
	check(os.WriteFile(filepath.Join(a.module.dir, file), []byte(strings.Replace(string(content), old, text, 1)), 0o600))
	a.count("edit", args{"path": file, "old": old, "new": text}, "ok")
}

// function is a declaration as the shell agent has seen it, with its comment as far as that was read.
type function struct {
	file, text  string
	first, last int
}

// function greps for a declaration, and reads from 5 lines above it, 50 lines at a time, to its end.
func (a *shellAgent) function(name, dir string) function {
	const above, window = 5, 50
	hit := first(`(?m)^(?:\./)?([^:]+):(\d+):`, a.shell(fmt.Sprintf(`grep -rn '^func.* %s(' %s`, name, dir)))
	f := function{file: hit[1], first: number(hit[2]) - above}
	declaration := regexp.MustCompile(`(?m)(?:^//.*\n)*^func.* ` + name + `\((?s:.*?)^}\n`)
	for seen, offset := "", f.first; f.text == ""; offset += window {
		seen += a.read(f.file, offset, window)
		if at := declaration.FindStringIndex(seen); at != nil {
			f.text, f.first = seen[at[0]:at[1]], f.first+strings.Count(seen[:at[0]], "\n")
		}
	}
	f.last = f.first + strings.Count(f.text, "\n") - 1
	return f
}

// hit is a line that git grep -n -p found, with the heading of the function around it.
type hit struct{ file, line, text, heading string }

func (a *shellAgent) grepInFunctions(arguments string) (hits []hit) {
	heading := ""
	for _, line := range all(`(?m)^([^:=]+)([:=])(\d+)[:=](.*)$`, a.shell("git grep -np "+arguments)) {
		if line[2] == "=" || strings.HasPrefix(line[4], "func ") {
			heading = line[4]
		}
		if line[2] == ":" {
			hits = append(hits, hit{line[1], line[3], line[4], heading})
		}
	}
	return hits
}

func (h hit) function() string { return first(`^func (?:\(.*?\) )?(\w+)`, h.heading)[1] }

// all returns the matches of a pattern in a reply, of which there must be one at least.
func all(pattern, reply string) [][]string {
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(reply, -1)
	if matches == nil {
		panic(fmt.Sprintf("nothing matches %s in:\n%s", pattern, reply))
	}
	return matches
}

func first(pattern, reply string) []string { return all(pattern, reply)[0] }

// each returns the first group of every match.
func each(pattern, reply string) (groups []string) {
	for _, match := range all(pattern, reply) {
		groups = append(groups, match[1])
	}
	return groups
}

func number(digits string) int {
	n, err := strconv.Atoi(digits)
	check(err)
	return n
}
