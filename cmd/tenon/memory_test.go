package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func (c *client) propose(arguments args) string {
	var proposal struct{ ID string }
	arguments["action"] = "propose"
	c.json("memory", arguments, &proposal)
	return proposal.ID
}

func approval(id string) args { return args{"action": "review", "id": id, "decision": "approve"} }

func TestRivalApprovalsInTwoProcessesHaveOneWinner(t *testing.T) {
	root, state := t.TempDir(), t.TempDir()
	servers := []*client{connect(t, serveCommand(root, state)), connect(t, serveCommand(root, state))}
	id := servers[0].propose(args{"title": "Contested", "content": "first"})
	servers[1].json("memory", approval(id), &struct{}{})
	for round := range 10 {
		var rivals, replies [2]string
		var failed [2]bool
		for i, server := range servers {
			rivals[i] = server.propose(args{"id": id, "content": fmt.Sprint(round, " by ", i)})
		}
		var both sync.WaitGroup
		for i, server := range servers {
			both.Go(func() { replies[i], failed[i] = server.call("memory", approval(rivals[i])) })
		}
		both.Wait()
		winner := 0
		if failed[0] {
			winner = 1
		}
		var record struct {
			Revision int
			Content  string
		}
		servers[1-winner].json("memory", args{"action": "get", "id": id}, &record)
		if failed[0] == failed[1] || !strings.Contains(replies[1-winner], "version_conflict") || record.Revision != round+2 || record.Content != fmt.Sprint(round, " by ", winner) {
			t.Fatalf("round %d: %q leave %+v", round, replies, record)
		}
	}
}

// writeUntilKilled returns the status that the server last acknowledged for each id.
func writeUntilKilled(t *testing.T, server *exec.Cmd, round int, after time.Duration) map[string]string {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	acknowledged := map[string]string{}
	write := func(arguments args) (id string) {
		arguments["format"] = "json"
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "memory", Arguments: arguments})
		if err != nil {
			return ""
		}
		var reply struct{ ID, Status string }
		if text := result.Content[0].(*mcp.TextContent).Text; result.IsError || json.Unmarshal([]byte(text), &reply) != nil {
			t.Fatal(text)
		}
		acknowledged[reply.ID] = reply.Status
		return reply.ID
	}
	for i := 0; ; i++ {
		if i == min(round, 1) { // In the first round the kill may come while the database is created.
			time.AfterFunc(after, func() { _ = server.Process.Kill() })
		}
		if id := write(args{"action": "propose", "title": fmt.Sprint(round, "-", i), "content": "durable"}); id == "" || write(approval(id)) == "" {
			return acknowledged
		}
	}
}

func TestAKillLosesNoAcknowledgedMemory(t *testing.T) {
	root, state, random := t.TempDir(), t.TempDir(), rand.New(rand.NewPCG(5, 6))
	acknowledged := map[string]string{}
	for round := range 12 {
		for id, status := range writeUntilKilled(t, serveCommand(root, state), round, time.Duration(random.IntN(3000*(round+1)))*time.Microsecond) {
			acknowledged[id] = status
		}
	}
	c := connect(t, serveCommand(root, state))
	list := func(arguments args) map[string]bool {
		var reply struct{ Records, Proposals []struct{ ID string } }
		arguments["budget"] = 8 << 20
		c.json("memory", arguments, &reply)
		ids := map[string]bool{}
		for _, item := range append(reply.Records, reply.Proposals...) {
			ids[item.ID] = true
		}
		return ids
	}
	found, pending, approved := list(args{"query": "durable"}), list(args{"action": "pending"}), list(args{"action": "pending", "status": "approved"})
	if len(found) != len(approved) || len(acknowledged) < 11 {
		t.Errorf("%d were acknowledged, %d are approved and %d are found", len(acknowledged), len(approved), len(found))
	}
	for id, status := range acknowledged {
		if !found[id] && (status != "pending" || !pending[id]) {
			t.Errorf("%s was %s, and is lost", id, status)
		}
	}
}

func TestHumanReviewLeavesApprovalToTheCommand(t *testing.T) {
	root, state := t.TempDir(), t.TempDir()
	c := connect(t, serveCommand(root, state, "--memory-review", "human"))
	id := c.propose(args{"title": "Waiting", "content": "word"})
	if text, failed := c.call("memory", approval(id)); !failed || !strings.Contains(text, "needs_review") {
		t.Errorf("the tool approved: %s", text)
	}
	person := serveCommand(root, state)
	person.Args = []string{"tenon", "--memory-review", "human", "memory", "review", id, "approve"}
	if out, err := person.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if text, _ := c.call("memory", args{"query": "word"}); !strings.Contains(text, id+" Waiting") {
		t.Errorf("after approval: %s", text)
	}
}
