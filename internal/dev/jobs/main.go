// Command jobs counts the calls and bytes that ten everyday jobs take with Tenon, and
// with grep, ranged reads, a string-replace editor and a shell.
//
//	jobs [-tenon BINARY] [-v]
//
// It works in a scratch module made of packages from GOROOT/src. Each job is scripted
// twice, as a model would do it: a script starts from the job's wording, and takes every
// path, line, name and old text from the replies that it has had. Both must reach the
// expected answer, or leave the same files with passing tests.
//
// A call costs its tool's name, its arguments as JSON, and the text of its reply.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
)

// job is one piece of work. A question has an answer; a change has a diff and a folder to test.
type job struct {
	name string
	// seed, if set, is a shell command that prepares the module.
	seed string
	// Both scripts return what they found out, or nil after a change.
	tenon    func(*tenonAgent) []string
	baseline func(*shellAgent) []string

	answer []string
	diff   *regexp.Regexp
	tested string
}

func main() {
	binary := flag.String("tenon", "tenon", "the binary")
	verbose := flag.Bool("v", false, "print every call and reply")
	flag.Parse()
	transcript := io.Discard
	if *verbose {
		transcript = os.Stderr
	}
	if err := run(context.Background(), *binary, transcript); err != nil {
		fmt.Fprintln(os.Stderr, "jobs:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, binary string, transcript io.Writer) error {
	m, err := newModule()
	if err != nil {
		return err
	}
	defer m.remove()
	session, catalogue, err := connect(ctx, binary, m)
	if err != nil {
		return err
	}
	defer session.Close()
	var tenonTotal, baselineTotal cost
	fmt.Println("| Job | Calls: Tenon | grep | Bytes sent + received: Tenon | grep | Ratio of bytes |\n|---|---|---|---|---|---|")
	for _, j := range slices.Concat(questions, changes) {
		tenon := &tenonAgent{meter: meter{transcript: transcript}, session: session}
		baseline := &shellAgent{meter: meter{transcript: transcript}, module: m}
		fmt.Fprintf(transcript, "\n# %s\n", j.name)
		ours, err := j.attempt(m, func() []string { return j.tenon(tenon) })
		if err != nil {
			return fmt.Errorf("%s, with Tenon: %w", j.name, err)
		}
		theirs, err := j.attempt(m, func() []string { return j.baseline(baseline) })
		if err != nil {
			return fmt.Errorf("%s, with grep: %w", j.name, err)
		}
		if ours != theirs {
			return fmt.Errorf("%s: the results differ\nTenon:\n%s\ngrep:\n%s", j.name, ours, theirs)
		}
		printRow(j.name, tenon.cost, baseline.cost)
		tenonTotal.add(tenon.cost)
		baselineTotal.add(baseline.cost)
	}
	printRow("All", tenonTotal, baselineTotal)
	fmt.Printf("\nTenon takes %.2f of the calls and %.2f of the bytes.\n", ratio(tenonTotal.calls, baselineTotal.calls), ratio(tenonTotal.bytes(), baselineTotal.bytes()))
	fmt.Printf("With its catalogue and instructions (%d bytes) counted once, and nothing for the other tools', it takes %.2f of the bytes.\n",
		catalogue, ratio(tenonTotal.bytes()+catalogue, baselineTotal.bytes()))
	return nil
}

// attempt runs one script on a fresh module, checks its outcome, and returns that.
func (j job) attempt(m *module, script func() []string) (outcome string, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	if err := m.reset(j.seed); err != nil {
		return "", err
	}
	found := script()
	if outcome, err = m.diff(); err != nil {
		return "", err
	}
	if j.diff == nil {
		if found = slices.Compact(slices.Sorted(slices.Values(found))); outcome != "" || !slices.Equal(found, slices.Sorted(slices.Values(j.answer))) {
			return "", fmt.Errorf("the answer is %q, and should be %q with no file changed", found, j.answer)
		}
		return strings.Join(found, "\n"), nil
	}
	if !j.diff.MatchString(outcome) {
		return "", fmt.Errorf("the change does not match %s:\n%s", j.diff, outcome)
	}
	return outcome, m.test(j.tested)
}

func ratio(part, whole int) float64 { return float64(part) / float64(whole) }

func printRow(name string, tenon, baseline cost) {
	fmt.Printf("| %s | %d | %d | %d + %d | %d + %d | %.2f |\n", name, tenon.calls, baseline.calls,
		tenon.sent, tenon.received, baseline.sent, baseline.received, ratio(tenon.bytes(), baseline.bytes()))
}
