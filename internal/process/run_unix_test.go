//go:build unix

package process

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

func shell(script string, out *Capture) Spec {
	return Spec{Stages: []Command{{"sh", []string{"-c", script}}}, Dir: "/", Env: Environment(false), Stdout: out, Stderr: out, Timeout: time.Minute}
}

func awaitDeath(t *testing.T, printed string) {
	t.Helper()
	pid := strings.TrimSpace(printed)
	if _, err := strconv.Atoi(pid); err != nil {
		t.Fatalf("no process id in %q", printed)
	}
	for range 500 {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		if exec.Command("sh", "-c", "kill -0 "+pid).Run() != nil || err == nil && strings.Contains(string(stat), ") Z") {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	t.Errorf("process %s lives on", pid)
}

func TestNoDescendantOutlivesARun(t *testing.T) {
	scripts := map[string]string{
		"waits on input and leaves a grandchild": `sleep 60 & echo $!; cat`,
		"ignores the request to stop":            `trap "" TERM; sleep 60 & echo $!`,
	}
	if runtime.GOOS == "linux" {
		scripts["leaves the session"] = `setsid sleep 60 & echo $!; sleep 0.2`
	}
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) {
			var out Capture
			if outcome, err := Run(t.Context(), shell(script, &out)); err != nil || !outcome.Succeeded() {
				t.Fatal(outcome, err)
			}
			awaitDeath(t, out.Text())
		})
	}
}

func TestCancellingAndTimingOutKillTheTree(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var pid string
	spec := shell(`sleep 60 & echo $!; wait`, new(Capture))
	spec.Stdout = &Lines{Each: func(line string) { pid = line; cancel() }}
	if outcome, err := Run(ctx, spec); err != nil || !outcome.Cancelled || outcome.TimedOut {
		t.Fatal(outcome, err)
	}
	awaitDeath(t, pid)

	spec = shell(`trap "exit 0" TERM; sleep 60 & wait`, new(Capture))
	spec.Timeout = 200 * time.Millisecond
	if outcome, err := Run(t.Context(), spec); err != nil || !outcome.TimedOut || outcome.Succeeded() {
		t.Fatal(outcome, err)
	}
}

func TestKillingTheServerKillsTheTree(t *testing.T) {
	if os.Getenv("AS_SERVER") != "" {
		spec := shell(`sleep 60 & echo $!; wait`, new(Capture))
		spec.Stdout = os.Stdout
		t.Fatal(Run(t.Context(), spec))
	}
	server := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	server.Env = append(os.Environ(), "AS_SERVER=1")
	out, err := server.StdoutPipe()
	if err != nil || server.Start() != nil {
		t.Fatal("cannot start the server: ", err)
	}
	pid, _ := bufio.NewReader(out).ReadString('\n')
	time.Sleep(300 * time.Millisecond) // the guard starts just after the child
	if server.Process.Kill() != nil || server.Wait() == nil {
		t.Fatal("the server was not killed")
	}
	awaitDeath(t, pid)
}

func TestAGigabyteOfOutputTakesLittleMemory(t *testing.T) {
	var out Capture
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if outcome, err := Run(t.Context(), shell(`echo first; yes 0123456789 | head -c 1073741824; echo last`, &out)); err != nil || !outcome.Succeeded() {
		t.Fatal(outcome, err)
	}
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 64<<20 {
		t.Errorf("allocated %d MB", allocated>>20)
	}
	text := out.Text()
	if out.Size() != 1<<30+11 || len(text) > 2*kept+100 || !strings.HasPrefix(text, "first\n") || !strings.HasSuffix(text, "last\n") || !strings.Contains(text, "bytes left out") {
		t.Errorf("kept %d of %d bytes", len(text), out.Size())
	}
}

func TestRelativeEntriesOfThePathAreIgnored(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "tool"), nil, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	if found := Which("tool", dir, Env{"PATH=.:"}); found != nil {
		t.Errorf("found %v", found)
	}
	if found := Which("./tool", dir, nil); len(found) != 1 {
		t.Errorf("found %v", found)
	}
}
