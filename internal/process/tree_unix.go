//go:build unix

package process

import (
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// grace is how long processes get to tidy up, as git does with its locks.
const grace = time.Second

// tree is a process and its descendants. It has a session of its own, and so a
// process group, and no terminal to prompt on.
type tree struct {
	cmd *exec.Cmd
	// mark is an entry of the environment, by which strays are known.
	mark     string
	guard    *exec.Cmd
	lifeline io.Closer
}

func start(cmd *exec.Cmd) (*tree, error) {
	t := &tree{cmd: cmd, mark: "TENON_RUN_" + rand.Text() + "=1"}
	cmd.Env = append(cmd.Env, t.mark)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	t.startGuard()
	return t, nil
}

// startGuard leaves a shell that kills the group when a pipe from this process
// closes, which covers a server that is killed outright. A system without a
// shell goes without.
func (t *tree) startGuard() {
	guard := exec.Command("/bin/sh", "-c", `read -r line; kill -s KILL -- "-$1"`, "tenon-guard", strconv.Itoa(t.cmd.Process.Pid))
	guard.Dir, guard.Env, guard.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Setsid: true}
	if lifeline, err := guard.StdinPipe(); err == nil && guard.Start() == nil {
		t.guard, t.lifeline = guard, lifeline
	}
}

// end asks every process of the tree to stop, and then makes them.
func (t *tree) end() {
	if t.signal(syscall.SIGTERM) {
		for deadline := time.Now().Add(grace); time.Now().Before(deadline) && t.signal(0); {
			time.Sleep(20 * time.Millisecond)
		}
		// A stray may fork while the others are being killed.
		for round := 0; round < 10 && t.signal(syscall.SIGKILL); round++ {
			time.Sleep(10 * time.Millisecond)
		}
	}
	if t.guard != nil {
		// Killed first, since the group's number may soon be another's.
		_ = t.guard.Process.Kill()
		_ = t.guard.Wait()
		_ = t.lifeline.Close()
	}
}

// signal reports whether any process was left to take the signal.
func (t *tree) signal(signal syscall.Signal) bool {
	leader := t.cmd.Process.Pid
	members, listed := living(leader, t.mark)
	reached := syscall.Kill(-leader, signal) == nil
	for _, pid := range members {
		if group, err := unix.Getpgid(pid); err == nil && group != leader {
			_ = syscall.Kill(pid, signal) // it may have ended since
		}
	}
	if listed {
		return len(members) > 0 // a group that only holds zombies still takes signals
	}
	return reached
}

func signalOf(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return unix.SignalName(status.Signal())
	}
	return ""
}
