package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"tenon/internal/doctor"
)

const (
	feeSource = "package shop\n\nfunc Fee() int { return 1 }\n\nfunc Total() int { return Fee() + 1 }\n"
	// denyExecution makes this binary run its arguments with no way to make memory executable.
	denyExecution = "TENON_TEST_DENY_EXECUTION"
	kernelTooOld  = 77
)

func init() {
	if os.Getenv(denyExecution) == "" {
		return
	}
	if unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0) != nil {
		os.Exit(kernelTooOld)
	}
	os.Unsetenv(denyExecution)
	panic(syscall.Exec("/proc/self/exe", os.Args, os.Environ()))
}

// surroundings starts tenon in a small project, with no variables but PATH and its own.
type surroundings struct {
	project    string
	env        []string
	attributes *syscall.SysProcAttr
}

func newSurroundings(t *testing.T, env ...string) *surroundings {
	s := &surroundings{project: t.TempDir(), env: append(env, "PATH="+os.Getenv("PATH"))}
	if err := os.WriteFile(filepath.Join(s.project, "shop.go"), []byte(feeSource), 0o666); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *surroundings) command(words ...string) *exec.Cmd {
	command := exec.Command("tenon", words...)
	command.Dir, command.Env, command.SysProcAttr = s.project, s.env, s.attributes
	return command
}

// degraded returns the checks that doctor calls so. It must find nothing broken.
func (s *surroundings) degraded(t *testing.T) (names []string) {
	t.Helper()
	out, err := s.command("doctor", "--json").Output()
	var report doctor.Report
	if err != nil || json.Unmarshal(out, &report) != nil || report.Status != doctor.Degraded {
		t.Fatalf("doctor: %v\n%s", err, out)
	}
	for _, check := range report.Checks {
		if check.Status == doctor.Degraded {
			names = append(names, check.Name)
		}
	}
	return names
}

var renameFee = args{"edits": []args{{"op": "rename", "target": "Fee", "to": "Charge"}}}

// checkReading calls the five reading tools. Each reply must hold the note, if one is given.
func checkReading(t *testing.T, c *client, note string) {
	t.Helper()
	for _, call := range []struct {
		tool      string
		arguments args
		want      string
	}{
		{"overview", args{}, "func Total() int"},
		{"find", args{"query": "Fee"}, "shop.go#Fee"},
		{"read", args{"targets": []string{"Fee"}}, "func Fee() int { return 1 }"},
		{"graph", args{"relation": "callers", "target": "Fee"}, "1 call, all certain"},
		{"audit", args{"checks": []string{"dead_code"}, "path": "new.go", "text": "package shop\n\nfunc unused() {}\n"}, "unused"},
	} {
		text, failed := c.call(call.tool, call.arguments)
		if failed || !strings.Contains(text, call.want) || !strings.Contains(text, note) || strings.Contains(text, "cannot be read") {
			t.Errorf("%s: %s", call.tool, text)
		}
	}
}

func (s *surroundings) checkWritesAreRefused(t *testing.T, c *client, cause string) {
	t.Helper()
	for tool, arguments := range map[string]args{
		"edit":   renameFee,
		"memory": {"action": "propose", "title": "Fees", "content": "They are whole."},
		"task":   {"action": "open", "goal": "Rename Fee"},
	} {
		text, failed := c.call(tool, arguments)
		if first, _, _ := strings.Cut(text, "\n"); !failed || !strings.Contains(first, "unavailable") || !strings.Contains(first, cause) || !strings.Contains(first, "TENON_STATE_DIR") {
			t.Errorf("%s: %s", tool, text)
		}
	}
	if source, err := os.ReadFile(filepath.Join(s.project, "shop.go")); err != nil || string(source) != feeSource {
		t.Errorf("the file became %q, %v", source, err)
	}
}

func TestReadingWorksWithoutAHome(t *testing.T) {
	t.Parallel()
	for cause, env := range map[string][]string{"there is no home folder": nil, "is not a folder": {"HOME=" + filepath.Join(netSource, "ip.go")}} {
		s := newSurroundings(t, env...)
		c := connect(t, s.command("serve"))
		checkReading(t, c, "")
		s.checkWritesAreRefused(t, c, cause)
		if got := s.degraded(t); !slices.Equal(got, []string{"compile_cache", "cache", "data"}) {
			t.Errorf("degraded: %v", got)
		}
	}
}

// becomeUnprivileged has the program run as a user whom permissions bind. That is this one, in a
// user namespace where it is not root: it owns the same files, and loses its capabilities.
func (s *surroundings) becomeUnprivileged(t *testing.T) {
	if os.Getuid() != 0 {
		return
	}
	ids := []syscall.SysProcIDMap{{ContainerID: 1, HostID: 0, Size: 1}}
	s.attributes = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER, UidMappings: ids, GidMappings: ids}
	if err := s.command("version").Run(); err != nil {
		t.Skipf("permissions do not bind root, and there are no user namespaces: %v", err)
	}
}

func setModes(t *testing.T, dir string, forFolders, forFiles fs.FileMode) {
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return errors.Join(err, os.Chmod(path, forFolders))
		}
		return os.Chmod(path, forFiles)
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestReadingWorksWithAUsedHomeThatTurnedReadOnly(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	s := newSurroundings(t, "HOME="+home)
	s.becomeUnprivileged(t)
	if out, err := s.command("edit", "create", "more.go", "--text", "package shop\n").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	journals, _ := filepath.Glob(filepath.Join(home, ".local/share/tenon/roots/*/journal.db"))
	if len(journals) != 1 {
		t.Fatalf("journals: %v", journals)
	}
	t.Cleanup(func() { setModes(t, home, 0o700, 0o600) })
	setModes(t, home, 0o500, 0o400)
	c := connect(t, s.command("serve"))
	checkReading(t, c, "edits are unavailable")
	s.checkWritesAreRefused(t, c, "cannot be written")
	if got := s.degraded(t); !slices.Equal(got, []string{"compile_cache", "cache", "data", "journal"}) {
		t.Errorf("degraded: %v", got)
	}

	// What a crash in the middle of a change leaves cannot be settled now, and every reply says so.
	setModes(t, home, 0o700, 0o600)
	if err := os.WriteFile(filepath.Join(filepath.Dir(journals[0]), "journal.writing"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	setModes(t, home, 0o500, 0o400)
	checkReading(t, c, "may be half changed")
}

func TestAllWorksWithoutExecutableMemory(t *testing.T) {
	t.Parallel()
	// The shared cache holds machine code, which must not be loaded.
	s := newSurroundings(t, "TENON_STATE_DIR="+newStateDir(t), denyExecution+"=1")
	if exit, ok := errors.AsType[*exec.ExitError](s.command("version").Run()); ok && exit.ExitCode() == kernelTooOld {
		t.Skip("PR_SET_MDWE needs Linux 6.3")
	}
	c := connect(t, s.command("serve"))
	checkReading(t, c, "")
	if text, failed := c.call("edit", renameFee); failed {
		t.Errorf("edit: %s", text)
	}
	if text, _ := c.call("admin", args{}); !strings.Contains(text, "sandbox: interpreter") {
		t.Errorf("admin: %s", text)
	}
	if got := s.degraded(t); !slices.Equal(got, []string{"sandbox"}) {
		t.Errorf("degraded: %v", got)
	}
}
