// Command renames measures rename against a compiler.
//
//	renames [-tenon BINARY] [-n 50] [-seed 1] [-under PATH] -language NAME FOLDER CHECK...
//
// It changes FOLDER, so give it a copy. It draws symbols at random, a third of them
// methods that share their name with another, and renames each through the binary.
// After every ten accepted renames it runs the command CHECK in FOLDER, which must
// print no error line that it did not print at the start. If it does, the renames
// are undone one by one to find the one at fault.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

const renamesPerCheck = 10

type symbol struct{ Target, Name, Kind, File string }

type applied struct {
	symbol
	change string
}

type trial struct {
	binary, folder string
	check          []string
	baseline       map[string]int
	accepted       int
	broken         int
}

func main() {
	binary := flag.String("tenon", "tenon", "the binary")
	n := flag.Int("n", 50, "symbols to rename")
	seed := flag.Uint64("seed", 1, "seed of the draw")
	under := flag.String("under", ".", "draw only from this folder or glob")
	language := flag.String("language", "", "draw only from this language")
	flag.Parse()
	if flag.NArg() < 2 {
		fmt.Fprintln(os.Stderr, "usage: renames [flags] FOLDER CHECK...")
		os.Exit(2)
	}
	t := &trial{binary: *binary, folder: flag.Arg(0), check: flag.Args()[1:]}
	symbols, err := t.draw(*under, *language, *n, *seed)
	if err == nil {
		err = t.run(symbols)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "renames:", err)
		os.Exit(1)
	}
	fmt.Printf("%d symbols, %d accepted, %d of them broke the build\n", len(symbols), t.accepted, t.broken)
	if t.broken > 0 {
		os.Exit(1)
	}
}

// call runs a tool. A refusal is a reply like any other.
func (t *trial) call(tool string, args map[string]any, reply any) error {
	args["format"] = "json"
	encoded, err := json.Marshal(args)
	if err != nil {
		return err
	}
	command := exec.Command(t.binary, "call", tool, string(encoded))
	command.Dir = t.folder
	output, err := command.CombinedOutput()
	if json.Unmarshal(output, reply) != nil {
		return fmt.Errorf("%s %s: %s (%w)", tool, encoded, output, err)
	}
	return nil
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (t *trial) draw(under, language string, n int, seed uint64) ([]symbol, error) {
	var all []symbol
	for cursor, more := "", true; more; {
		var page struct {
			Symbols    []symbol
			NextCursor string `json:"next_cursor"`
		}
		if err := t.call("find", map[string]any{"path": under, "language": language, "budget": 1 << 20, "cursor": cursor}, &page); err != nil {
			return nil, err
		}
		all, cursor, more = append(all, page.Symbols...), page.NextCursor, page.NextCursor != ""
	}
	all = slices.DeleteFunc(all, func(s symbol) bool { return !plainName.MatchString(s.Name) || s.Kind == "constructor" })
	slices.SortFunc(all, func(a, b symbol) int { return strings.Compare(a.Target, b.Target) })
	methods := map[string]int{}
	for _, s := range all {
		if s.Kind == "method" {
			methods[s.Name]++
		}
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	// Names are distinct, so that no rename takes another's symbol along.
	var drawn []symbol
	take := func(upTo int, fits func(symbol) bool) {
		for _, s := range all {
			if len(drawn) < upTo && fits(s) && !slices.ContainsFunc(drawn, func(other symbol) bool { return other.Name == s.Name }) {
				drawn = append(drawn, s)
			}
		}
	}
	take(n/3, func(s symbol) bool { return s.Kind == "method" && methods[s.Name] > 1 })
	take(n, func(symbol) bool { return true })
	if len(drawn) < n {
		return nil, fmt.Errorf("there are only %d names", len(drawn))
	}
	// Members go before their owners and modules last, so that targets stay true.
	rank := func(s symbol) int {
		_, selector, _ := strings.Cut(s.Target, "#")
		qualified, _, _ := strings.Cut(selector, "(")
		if s.Kind == "module" {
			return 1000 - strings.Count(s.File, "/") - strings.Count(qualified, ".")
		}
		return -strings.Count(qualified, ".")
	}
	slices.SortStableFunc(drawn, func(a, b symbol) int { return rank(a) - rank(b) })
	return drawn, nil
}

func (t *trial) run(symbols []symbol) error {
	t.baseline, _ = t.compile()
	fmt.Printf("%d kinds of error line at the start\n", len(t.baseline))
	var batch []applied
	for i, s := range symbols {
		var reply struct {
			Change string
			Error  json.RawMessage
		}
		edits := []map[string]string{{"op": "rename", "target": s.Target, "to": s.Name + suffixFor(s.Name)}}
		if err := t.call("edit", map[string]any{"edits": edits, "budget": 1200}, &reply); err != nil {
			return err
		}
		if reply.Change == "" {
			fmt.Printf("refused %s: %s\n", s.Target, reply.Error)
		} else {
			t.accepted++
			batch = append(batch, applied{s, reply.Change})
		}
		if len(batch) == renamesPerCheck || i == len(symbols)-1 {
			if err := t.judge(batch); err != nil {
				return err
			}
			batch = nil
		}
	}
	return nil
}

const suffix = "Zq"

// suffixFor keeps the case of a name that is all in one case.
func suffixFor(name string) string {
	switch name {
	case strings.ToLower(name):
		return strings.ToLower(suffix)
	case strings.ToUpper(name):
		return strings.ToUpper(suffix)
	}
	return suffix
}

// judge compiles a batch. If that fails, it undoes the batch from its end, and
// blames each rename whose undoing takes errors away.
func (t *trial) judge(batch []applied) error {
	errors := t.newErrors()
	for len(errors) > 0 {
		if len(batch) == 0 {
			return fmt.Errorf("errors remain with all undone: %q", errors)
		}
		last := batch[len(batch)-1]
		batch = batch[:len(batch)-1]
		if err := t.call("history", map[string]any{"action": "undo", "change": last.change}, new(any)); err != nil {
			return err
		}
		before := t.newErrors()
		if !slices.Equal(before, errors) {
			t.broken++
			fmt.Printf("BROKE %s:\n  %s\n", last.Target, strings.Join(errors[:min(6, len(errors))], "\n  "))
		}
		errors = before
	}
	return nil
}

func (t *trial) newErrors() (added []string) {
	counts, originals := t.compile()
	for key, n := range counts {
		if n > t.baseline[key] {
			added = append(added, originals[key])
		}
	}
	slices.Sort(added)
	return added
}

var (
	errorLine  = regexp.MustCompile(`\berror\b|\.go:\d+:\d+: `)
	incidental = regexp.MustCompile(`(?i)\d+|` + suffix)
)

// compile counts the error lines of the check, without their numbers and new names.
// A failure counts as a line, so that one which prints none is seen.
func (t *trial) compile() (counts map[string]int, originals map[string]string) {
	command := exec.Command(t.check[0], t.check[1:]...)
	command.Dir = t.folder
	output, err := command.CombinedOutput()
	counts, originals = map[string]int{}, map[string]string{}
	if err != nil {
		output = fmt.Appendf(output, "\nerror: %v", err)
	}
	for line := range strings.Lines(string(output)) {
		if errorLine.MatchString(line) {
			key := incidental.ReplaceAllString(line, "")
			counts[key]++
			originals[key] = strings.TrimSpace(line)
		}
	}
	return counts, originals
}
