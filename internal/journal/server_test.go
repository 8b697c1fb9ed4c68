//go:build unix

package journal_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/internal/cli"
	"tenon/internal/journal"
	"tenon/internal/sandbox/sandboxtest"
)

var kills = flag.Int("kills", 8, "how often to kill a server at a random moment of a large batch")

// fateVariable makes the test binary a real server, which is killed "at:N", the
// Nth step of the write path, or "after:DURATION" from the first, or "never".
const fateVariable = "TENON_TEST_FATE"

func TestMain(m *testing.M) {
	fate, isServer := os.LookupEnv(fateVariable)
	if !isServer {
		os.Exit(m.Run())
	}
	die := func() {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
	how, when, _ := strings.Cut(fate, ":")
	var steps atomic.Int64
	journal.Intercept(func(string, string) error {
		step := steps.Add(1)
		if how == "at" && when == strconv.FormatInt(step, 10) {
			die()
		}
		if delay, _ := time.ParseDuration(when); how == "after" && step == 1 {
			time.AfterFunc(delay, die)
		}
		return nil
	})
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

type server struct {
	*mcp.ClientSession
	site *site
}

type args = map[string]any

// serve returns nil if the server meets its fate before it has shaken hands.
func (s *site) serve(fate string) *server {
	s.t.Helper()
	command := exec.Command(os.Args[0], "serve", "--workspace", s.root.Path())
	command.Env = append(os.Environ(), fateVariable+"="+fate, "TENON_STATE_DIR="+filepath.Dir(s.dirs.Data))
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(s.t.Context(), &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		if fate == "never" {
			s.t.Fatal(err)
		}
		return nil
	}
	return &server{session, s}
}

type reply struct {
	Change string
	Total  int
	Limits []string
	Items  []struct{ Text, Version string }
	Error  struct{ Code, Message string }

	Now       []struct{ File, Holds string }
	OtherDiff string `json:"other_diff"`
}

// call reports whether the server lived to answer.
func (s *server) call(tool string, arguments args) (r reply, answered bool) {
	if s == nil {
		return r, false
	}
	arguments = maps.Clone(arguments)
	arguments["format"], arguments["budget"] = "json", 100_000
	result, err := s.CallTool(s.site.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return r, false
	}
	if err := json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &r); err != nil {
		s.site.t.Error(err)
	}
	return r, true
}

func (s *server) succeed(tool string, arguments args) reply {
	s.site.t.Helper()
	r, answered := s.call(tool, arguments)
	if !answered || r.Error.Code != "" || r.Limits != nil {
		s.site.t.Fatalf("%s: answered %v with %+v", tool, answered, r)
	}
	return r
}

func (s *server) stop() {
	if s != nil {
		_ = s.Close() // It reports the kill.
	}
}

// once makes one call on a server of its own.
func (s *site) once(fate, tool string, arguments args) (answered bool) {
	s.t.Helper()
	server := s.serve(fate)
	defer server.stop()
	r, answered := server.call(tool, arguments)
	if r.Error.Code != "" {
		s.t.Fatalf("%s: %+v", tool, r.Error)
	}
	return answered
}

// wantAllOrNothing restarts, and checks the first answer and the disk. Each of
// the edited files says "new" in after. It leaves the root as before.
func (s *site) wantAllOrNothing(before, after tree, edited int, when string) (landed bool) {
	s.t.Helper()
	server := s.serve("never")
	defer server.stop()
	found := server.succeed("find", args{"kind": "text", "query": "new"}).Total
	if found == 0 {
		s.wantTree(before, when)
		return false
	}
	if found != edited {
		s.t.Fatalf("%s: the first answer shows %d of %d files changed", when, found, edited)
	}
	s.wantTree(after, when)
	server.succeed("history", args{"action": "undo"})
	s.wantTree(before, when+", and undone")
	return true
}

// rehearse makes and undoes an edit, and returns what it leaves and how long it took.
func (s *site) rehearse(edit args) (after tree, took time.Duration) {
	server := s.serve("never")
	defer server.stop()
	start := time.Now()
	server.succeed("edit", edit)
	after, took = s.tree(), time.Since(start)
	server.succeed("history", args{"action": "undo"})
	return after, took
}

func TestServerKilledAtEveryStep(t *testing.T) {
	s := newSite(t, map[string]string{"a.txt": "old", "dir/b.txt": "old", "from/c.txt": "cargo"})
	must(t, os.Chmod(s.root.Abs("a.txt"), 0o750))
	edit := args{"edits": []args{
		{"op": "patch", "target": "a.txt", "old": "old", "text": "new"},
		{"op": "patch", "target": "dir/b.txt", "old": "old", "text": "new"},
		{"op": "create", "target": "made/d.txt", "text": "new"},
		{"op": "move", "target": "from", "to": "to"},
	}}
	before := s.tree()
	after, _ := s.rehearse(edit)
	outcomes, torn := map[bool]int{}, 0
	for step := 1; !s.once(fmt.Sprint("at:", step), "edit", edit); step++ {
		if now := s.tree(); now["a.txt"] == after["a.txt"] && !maps.Equal(now, after) {
			torn++
			// Recovery must bear being killed too.
			s.once(fmt.Sprint("at:", 2*torn), "history", args{})
		}
		outcomes[s.wantAllOrNothing(before, after, 3, fmt.Sprint("killed at step ", step))]++
	}
	t.Logf("%d kills left nothing and %d all; %d had torn the change", outcomes[false], outcomes[true], torn)
	if outcomes[false] == 0 || outcomes[true] == 0 || torn == 0 {
		t.Error("the kills did not cover the write path")
	}
}

func TestServerKilledAtRandomMomentsOfABatch(t *testing.T) {
	const count = 200
	files := map[string]string{}
	var edits []args
	for i := range count {
		name := fmt.Sprintf("dir%d/file%d.txt", i%10, i)
		files[name] = fmt.Sprintf("file %d is old\n", i)
		edits = append(edits, args{"op": "patch", "target": name, "old": "old", "text": "new"})
	}
	s := newSite(t, files)
	before := s.tree()
	after, took := s.rehearse(args{"edits": edits})
	random := rand.New(rand.NewPCG(1, 2))
	landed, torn := 0, 0
	for range *kills {
		delay := time.Duration(random.Float64() * float64(took))
		s.once("after:"+delay.String(), "edit", args{"edits": edits})
		if now := s.tree(); now["dir0/file0.txt"] == after["dir0/file0.txt"] && !maps.Equal(now, after) {
			torn++
		}
		if s.wantAllOrNothing(before, after, count, "killed after "+delay.String()) {
			landed++
		}
	}
	t.Logf("of %d kills within %v, %d left all and the rest nothing; %d had torn the batch", *kills, took, landed, torn)
}

func TestRetryAfterAKillLandsOnce(t *testing.T) {
	s := newSite(t, nil)
	for step, answered := 1, false; !answered; step++ {
		s.put("log.txt", "start\n")
		edit := args{"request_id": fmt.Sprint("request ", step), "edits": []args{{"op": "insert", "target": "log.txt", "text": "once"}}}
		answered = s.once(fmt.Sprint("at:", step), "edit", edit)
		s.once("never", "edit", edit)
		s.wantFile("log.txt", "start\nonce\n")
	}
}

func TestReviewAfterAKill(t *testing.T) {
	s := newSite(t, map[string]string{"a": "0", "b": "0\n", "c": "0"})
	id := s.strand(journal.Entry{})
	s.put("b", "theirs\n")
	server := s.serve("never")
	defer server.stop()
	if r, _ := server.call("read", args{"targets": []string{"a"}}); r.Items[0].Text != "0" || len(r.Limits) != 1 || !strings.Contains(r.Limits[0], "needs_review") {
		t.Fatalf("the first answer is %+v", r)
	}
	shown, _ := server.call("history", args{"action": "show", "change": id})
	if got := fmt.Sprint(shown.Now); got != "[{a before} {b other} {c before}]" || !strings.Contains(shown.OtherDiff, "-0\n+theirs\n") {
		t.Errorf("the review shows %+v", shown)
	}
	server.call("history", args{"action": "resolve", "change": id, "keep": "after"})
	s.wantFile("b", "1")
	server.succeed("history", args{"action": "undo"})
	s.wantFile("b", "theirs\n")
}

func TestSixteenWritersFromFourProcesses(t *testing.T) {
	const writers = 16
	source := "package p\n"
	for i := range writers {
		source += fmt.Sprintf("\nfunc F%d() int { return -1 }\n", i)
	}
	s := newSite(t, map[string]string{"p.go": source})
	must(t, os.MkdirAll(s.dirs.Cache, 0o700))
	must(t, os.MkdirAll(sandboxtest.CacheDir(), 0o700))
	must(t, os.Symlink(sandboxtest.CacheDir(), filepath.Join(s.dirs.Cache, "modules")))
	var servers [4]*server
	for i := range servers {
		servers[i] = s.serve("never")
		defer servers[i].stop()
	}
	// race lets writer i replace function of(i), from the same read, with one that returns i.
	race := func(of func(int) int) (winners []int) {
		var edits [writers]args
		for i := range edits {
			name := fmt.Sprint("F", of(i))
			version := servers[0].succeed("read", args{"targets": []string{"p.go#" + name}}).Items[0].Version
			edits[i] = args{"op": "replace", "target": "p.go#" + name, "version": version, "text": fmt.Sprintf("func %s() int { return %d }", name, i)}
		}
		var replies [writers]reply
		var group sync.WaitGroup
		for i := range edits {
			group.Go(func() { replies[i], _ = servers[i%len(servers)].call("edit", args{"edits": []args{edits[i]}}) })
		}
		group.Wait()
		for i, r := range replies {
			if r.Change != "" {
				winners = append(winners, i)
			} else if r.Error.Code != "version_conflict" {
				t.Errorf("writer %d: %+v", i, r)
			}
		}
		return winners
	}

	winners := race(func(int) int { return 0 })
	if len(winners) != 1 {
		t.Fatalf("the writers of one symbol that won: %v", winners)
	}
	s.wantFile("p.go", strings.Replace(source, "-1", strconv.Itoa(winners[0]), 1))

	s.put("p.go", source)
	if winners := race(func(i int) int { return i }); len(winners) != writers {
		t.Fatalf("the writers of different symbols that won: %v", winners)
	}
	for i := range writers {
		source = strings.Replace(source, "-1", strconv.Itoa(i), 1)
	}
	s.wantFile("p.go", source)
}
