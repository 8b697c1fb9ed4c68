package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"tenon/internal/failure"
)

const (
	maxOutput = 256 << 20
	// timeLimit bounds a command whose context has no deadline.
	timeLimit = 2 * time.Minute
)

// hardening overrides the settings with which a repository makes git start a program or use the network.
var hardening = [][2]string{
	{"core.fsmonitor", ""},
	{"core.hooksPath", os.DevNull},
	{"core.alternateRefsCommand", ""},
	{"core.askPass", ""},
	{"core.quotePath", "false"},
	{"credential.helper", ""},
	{"commit.gpgSign", "false"},
	{"tag.gpgSign", "false"},
	{"merge.verifySignatures", "false"},
	{"log.showSignature", "false"},
	{"gpg.program", ""},
	{"gpg.ssh.program", ""},
	{"gpg.x509.program", ""},
	{"gc.auto", "0"},
	{"maintenance.auto", "false"},
	{"submodule.recurse", "false"},
	{"status.submoduleSummary", "false"},
	{"diff.submodule", "short"},
	{"color.ui", "false"},
}

// safeFlags go after the subcommand. A submodule has settings of its own, which git would obey
// when it looks inside for changes.
var safeFlags = map[string][]string{
	"diff":       diffFlags,
	"diff-files": diffFlags,
	"diff-index": diffFlags,
	"diff-tree":  diffFlags,
	"log":        diffFlags,
	"show":       diffFlags,
	"blame":      {"--no-textconv"},
	"grep":       {"--no-textconv"},
	"status":     {"--ignore-submodules=dirty"},
}

var diffFlags = []string{"--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}

// Installed reports whether there is a git to run.
func Installed() bool {
	_, err := exec.LookPath("git")
	return err == nil
}

// Version returns what git calls itself, such as "git version 2.47.0".
func Version(ctx context.Context) (string, error) {
	if !Installed() {
		return "", failure.New(failure.Unavailable, "git is not installed")
	}
	said, err := (&Repo{Top: "."}).run(ctx, nil, []string{"version"}, "")
	return strings.TrimSpace(string(said)), err
}

// Run runs a git subcommand at the top of the working tree and returns its output. Hooks, the
// file-system monitor, external diffs, signing and the network are off, and so are the filters
// and merge drivers that the repository's own configuration defines. Paths are literal.
//
// Put "--end-of-options" before revisions that come from a caller and "--" before paths.
// When git exits with a failure, the error wraps an *exec.ExitError and the output is still returned.
func (r *Repo) Run(ctx context.Context, subcommand string, args ...string) ([]byte, error) {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeLimit)
		defer cancel()
	}
	drivers, err := r.driverOverrides(ctx)
	if err != nil {
		return nil, err
	}
	return r.run(ctx, slices.Concat(hardening, drivers), slices.Concat([]string{subcommand}, safeFlags[subcommand], args), "")
}

// driverOverrides returns settings that switch off the drivers named by the repository. The
// user's own, such as Git LFS, stay. Listing the settings also needs git 2.26; passing them on, 2.31.
func (r *Repo) driverOverrides(ctx context.Context) ([][2]string, error) {
	const probe = "tenon.hardened"
	listing, err := r.run(ctx, [][2]string{{probe, "true"}}, []string{"config", "--list", "--show-scope", "--name-only", "-z"}, "")
	if err != nil {
		return nil, err
	}
	fields := strings.Split(string(listing), "\x00")
	if !slices.Contains(fields, probe) {
		return nil, failure.New(failure.Unavailable, "this needs git 2.31 or later")
	}
	var overrides [][2]string
	for i := 0; i+1 < len(fields); i += 2 {
		scope, key := fields[i], fields[i+1]
		if scope == "system" || scope == "global" {
			continue
		}
		section, _, _ := strings.Cut(key, ".")
		dot := strings.LastIndexByte(key, '.')
		switch section + key[max(dot, 0):] {
		case "filter.clean", "filter.smudge", "filter.process":
			overrides = append(overrides, [2]string{key, ""}, [2]string{key[:dot] + ".required", "false"})
		case "merge.driver":
			overrides = append(overrides, [2]string{key, "false"})
		case "diff.external", "diff.command", "diff.textconv", "hook.command", "trailer.cmd", "trailer.command":
			overrides = append(overrides, [2]string{key, ""})
		}
	}
	return overrides, nil
}

func (r *Repo) run(ctx context.Context, settings [][2]string, args []string, input string) ([]byte, error) {
	// --work-tree beats a core.worktree that points elsewhere. Git still finds the repository
	// itself, and so still refuses one that belongs to another user.
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-pager", "--work-tree=" + r.Top}, args...)...)
	cmd.Dir, cmd.Stdin = r.Top, strings.NewReader(input)
	cmd.Env = environment(settings)
	cmd.WaitDelay = time.Second
	stdout, stderr := &boundedBuffer{room: maxOutput}, &boundedBuffer{room: 1 << 20}
	cmd.Stdout, cmd.Stderr = stdout, stderr
	err := cmd.Run()
	switch {
	case err == nil:
		return stdout.data, nil
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, exec.ErrDot):
		return nil, failure.New(failure.Unavailable, "this needs git, which is not installed")
	case ctx.Err() != nil:
		return nil, failure.From(ctx.Err())
	case stdout.room < 0:
		return nil, failure.New(failure.TooLarge, "git %s printed more than %d MB", args[0], maxOutput>>20)
	}
	message := bytes.TrimSpace(stderr.data)
	return stdout.data, failure.New(failure.IO, "git %s: %s (%w)", args[0], message[:min(len(message), 2000)], err)
}

// environment drops the variables that would point git at another repository or program.
func environment(settings [][2]string) []string {
	kept := []string{"GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_CONFIG_GLOBAL=", "GIT_CONFIG_SYSTEM=", "GIT_CONFIG_NOSYSTEM=", "GIT_EXEC_PATH="}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		entry = strings.ToUpper(entry)
		return strings.HasPrefix(entry, "GIT_") && !slices.ContainsFunc(kept, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	env = append(env, "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1",
		"GIT_EDITOR=:", "GIT_SEQUENCE_EDITOR=:", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=",
		"GIT_CONFIG_COUNT="+strconv.Itoa(len(settings)))
	// Unlike -c, these carry a driver name that holds "=".
	for i, setting := range settings {
		env = append(env, "GIT_CONFIG_KEY_"+strconv.Itoa(i)+"="+setting[0], "GIT_CONFIG_VALUE_"+strconv.Itoa(i)+"="+setting[1])
	}
	return env
}

type boundedBuffer struct {
	data []byte
	room int
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.room -= len(p); b.room < 0 {
		return 0, errors.New("too much output")
	}
	b.data = append(b.data, p...)
	return len(p), nil
}
