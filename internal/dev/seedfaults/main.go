// Seedfaults measures check's selection of affected tests. It puts one fault at a
// time into a copy of a Go module, and compares the selection with the whole suite.
//
//	go run ./internal/dev/seedfaults [-faults 30] [-seed 1] DIR
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/check"
	"tenon/internal/config"
	"tenon/internal/tools"
)

func main() {
	count := flag.Int("faults", 30, "how many faults to seed")
	seed := flag.Uint64("seed", 1, "chooses the faults")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: seedfaults [-faults N] [-seed N] DIR")
	}
	if err := measure(flag.Arg(0), *count, *seed); err != nil {
		log.Fatal(err)
	}
}

// fault swaps one operator for another.
type fault struct {
	token.Position
	from, to token.Token
}

var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
	token.LAND: token.LOR, token.LOR: token.LAND, token.SUB: token.ADD,
}

func faultsIn(dir string) (faults []fault, err error) {
	err = filepath.WalkDir(dir, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		positions := token.NewFileSet()
		source, err := parser.ParseFile(positions, file, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(source) {
			if e, ok := node.(*ast.BinaryExpr); ok && opposites[e.Op] != token.ILLEGAL {
				faults = append(faults, fault{positions.Position(e.OpPos), e.Op, opposites[e.Op]})
			}
		}
		return nil
	})
	return faults, err
}

func copyUnderGit(from, to string) error {
	if err := errors.Join(os.CopyFS(to, os.DirFS(from)), os.RemoveAll(filepath.Join(to, ".git"))); err != nil {
		return err
	}
	for _, args := range []string{"init -q", "add -A", "-c user.name=seed -c user.email=seed@example.com -c commit.gpgSign=false commit -qm base"} {
		if out, err := exec.Command("git", append([]string{"-C", to}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			return fmt.Errorf("git: %w: %s", err, out)
		}
	}
	return nil
}

func run(host *tools.Host, affected bool) (result check.Result, err error) {
	// A fault may loop for ever, so go test gets a limit of its own.
	args, _ := json.Marshal(map[string]any{"affected": affected, "env": []string{"GOFLAGS=-timeout=3s -vet=off -ldflags=-w"}})
	response := host.Call(context.Background(), tools.Request{Tool: "check", Args: args, JSON: true})
	if response.IsError() {
		return result, errors.New(response.Text)
	}
	err = json.Unmarshal([]byte(response.Text), &result)
	return result, err
}

func total(c check.Counts) int { return c.Passed + c.Failed + c.Skipped }

func measure(source string, count int, seed uint64) error {
	scratch, err := os.MkdirTemp("", "seedfaults-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	dir := filepath.Join(scratch, "module")
	if err := copyUnderGit(source, dir); err != nil {
		return err
	}
	faults, err := faultsIn(dir)
	if err != nil {
		return err
	}
	host, err := tools.NewHost(tools.Options{Workspaces: []string{dir}, Dirs: config.DirsUnder(scratch), Once: true})
	if err != nil {
		return err
	}
	defer host.Close()
	clean, err := run(host, false)
	if err != nil || clean.Status != check.Passed {
		return errors.Join(fmt.Errorf("without a fault the suite is %q", clean.Status), err)
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	return compareSelection(host, dir, faults[:min(count, len(faults))], total(clean.Tests))
}

// compareSelection prints what the suite and the affected tests make of each fault, and fails if the latter miss one.
func compareSelection(host *tools.Host, dir string, faults []fault, suiteSize int) error {
	var caught, missed, selected, ran, suiteRan int
	for _, f := range faults {
		// A fault often ends its package's tests early, so those selected are counted under a harmless change.
		harmless, err := try(host, f, "/**/"+f.from.String(), true)
		if err != nil || harmless.Status == check.Failed {
			return errors.Join(fmt.Errorf("with a comment at %s the tests are %q", f.Position, harmless.Status), err)
		}
		some, err := try(host, f, f.to.String(), true)
		if err != nil {
			return err
		}
		whole, err := try(host, f, f.to.String(), false)
		if err != nil {
			return err
		}
		if whole.Status == check.Failed && some.Status == check.Failed {
			caught++
		} else if whole.Status == check.Failed {
			missed++
		}
		selected, ran, suiteRan = selected+total(harmless.Tests), ran+total(some.Tests), suiteRan+total(whole.Tests)
		fmt.Printf("%s:%d %s to %s: suite %s, affected %s, with %d of %d tests\n", strings.TrimPrefix(f.Filename, dir), f.Line, f.from, f.to,
			whole.Status, some.Status, total(harmless.Tests), suiteSize)
	}
	fmt.Printf("%d faults: the suite catches %d, affected %d of those, running %.1f%% as many tests and selecting %.1f%% of all\n",
		len(faults), caught+missed, caught, 100*float64(ran)/float64(suiteRan), 100*float64(selected)/float64(len(faults)*suiteSize))
	if missed > 0 {
		return fmt.Errorf("affected missed %d", missed)
	}
	return nil
}

// try runs the tests while other text stands for a fault's operator.
func try(host *tools.Host, f fault, text string, affected bool) (result check.Result, err error) {
	original, err := os.ReadFile(f.Filename)
	if err != nil {
		return result, err
	}
	if err = os.WriteFile(f.Filename, slices.Concat(original[:f.Offset], []byte(text), original[f.Offset+len(f.from.String()):]), 0o666); err == nil {
		result, err = run(host, affected)
	}
	return result, errors.Join(err, os.WriteFile(f.Filename, original, 0o666))
}
