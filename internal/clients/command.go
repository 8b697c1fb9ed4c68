package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/clients/entry"
	"tenon/internal/failure"
	"tenon/internal/lazy"
)

// throwaway matches the folders where go run, npx, pnpm dlx, yarn dlx and bunx keep a program for a while.
var throwaway = lazy.Regexp(`/(go-build\d+|[0-9a-f]{64}-d|_npx|pnpm(-cache)?/dlx|dlx-\d+|bunx-[^/]+)/`)

// OwnPath returns the running binary's path for an entry: the link that it was started by, if
// any, since that outlives an upgrade. Under the npm launcher it is the binary's own, which
// needs no Node.js on the client's PATH.
func OwnPath() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", failure.New(failure.Unavailable, "Tenon cannot find its own binary (%w); name it with --command", err)
	}
	if throwaway().MatchString(filepath.ToSlash(binary)) {
		return "", failure.New(failure.Unsupported,
			"%s is a temporary copy, as go run and npx make; install Tenon first, or name a lasting binary with --command", binary)
	}
	if started, err := exec.LookPath(os.Args[0]); err == nil && sameFile(started, binary) {
		return filepath.Abs(started)
	}
	return binary, nil
}

// IsThisProgram reports whether starting a program would run this very binary.
func IsThisProgram(program string) bool {
	binary, ownErr := os.Executable()
	found, err := exec.LookPath(program)
	return ownErr == nil && err == nil && sameFile(found, binary)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// fieldsFor spells a command line as the client wants it.
func (c *Client) fieldsFor(line []string) []entry.Field {
	if c.oneList {
		return []entry.Field{{Key: "command", Value: line}}
	}
	return []entry.Field{{Key: "command", Value: line[0]}, {Key: "args", Value: line[1:]}}
}

// commandLine returns an entry's program and arguments, or nil if it has none.
func commandLine(values entry.Values) []string {
	line, ok := values.Words("command")
	if args, _ := values.Words("args"); ok && len(line) > 0 {
		return append(line, args...)
	}
	return nil
}

// sameSetting maps a flag to the one that it replaces and is replaced by.
var sameSetting = map[string]string{"--workspace-root": "--workspace", "--tool-profile": "--profile"}

func settingOf(flag string) string {
	name, _, _ := strings.Cut(strings.ReplaceAll(flag, "_", "-"), "=")
	if other, ok := sameSetting[name]; ok {
		return other
	}
	return name
}

// mergeFlags puts the given flags where the old ones of their names stood, and else last. The
// others stay, so that mending an entry's path never lifts its --profile.
func mergeFlags(old, given []string) (merged []string) {
	fresh := groupFlags(given)
	placed := map[string]bool{}
	for _, group := range slices.Concat(groupFlags(old), fresh) {
		setting := settingOf(group[0])
		replacements := slices.DeleteFunc(slices.Clone(fresh), func(g []string) bool { return settingOf(g[0]) != setting })
		if len(replacements) == 0 {
			merged = append(merged, group...)
		} else if !placed[setting] {
			merged, placed[setting] = append(merged, slices.Concat(replacements...)...), true
		}
	}
	return merged
}

// groupFlags joins each flag with the values that follow it.
func groupFlags(words []string) (groups [][]string) {
	for _, word := range words {
		if strings.HasPrefix(word, "--") || groups == nil {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], word)
	}
	return groups
}
