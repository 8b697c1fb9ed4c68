package task

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var folders = []string{"a", "b"}

// world is a workspace whose truth is known: each folder has one file, whose
// content says whether its checks fail and whether it has a finding. It records
// evidence as the tools do, and keeps an account of its own to judge Done by.
type world struct {
	rng   *rand.Rand
	task  *Task
	files Files
	log   []string

	// failing and unknown hold "kind folder" for what has not passed since it failed or was cut off.
	failing, unknown map[string]bool
	// tested and audited hold the states in which a folder's tests passed, or all was audited.
	tested, audited map[string]bool
	running         []func(Status)
}

func newWorld(seed uint64) *world {
	files := Files{"a/f": "good", "b/f": "good"}
	return &world{
		rng: rand.New(rand.NewPCG(seed, 7)), files: files,
		task:    &Task{ID: "k", Plan: Plan{Route: Change}, Revision: 1, Base: maps.Clone(files), Accepted: map[string]string{}},
		failing: map[string]bool{}, unknown: map[string]bool{}, tested: map[string]bool{}, audited: map[string]bool{},
	}
}

func pick[T any](w *world, choices ...T) T { return choices[w.rng.IntN(len(choices))] }

func (w *world) state() string { return fmt.Sprint(w.task.Revision, w.files) }

func (w *world) write(folder, content string) {
	w.log = append(w.log, "write "+folder+" "+content)
	w.files[folder+"/f"] = content
}

// begin starts a check. Ending it as Passed gives the true verdict on the files that it began with.
func (w *world) begin(kind string, targets []string) func(Status) {
	w.log = append(w.log, fmt.Sprint("begin ", kind, targets))
	at, began, files := len(w.task.Evidence), w.state(), maps.Clone(w.files)
	w.task.Evidence = append(w.task.Evidence, Evidence{Kind: kind, Scope: Scope{Targets: targets}, Status: Running, Revision: w.task.Revision, Before: files.Stamp()})
	if targets == nil {
		targets = folders
	}
	return func(status Status) {
		if status == Passed && slices.ContainsFunc(targets, func(folder string) bool { return files[folder+"/f"] == "broken" }) {
			status = Failed
		}
		w.log = append(w.log, fmt.Sprint("end ", at, " ", status))
		w.task.Evidence[at].Status, w.task.Evidence[at].After = status, w.files.Stamp()
		for _, folder := range targets {
			key := kind + " " + folder
			switch {
			case status == Interrupted:
				w.unknown[key] = true
			case status == Failed:
				w.failing[key] = true
			case status == Passed && maps.Equal(files, w.files):
				delete(w.failing, key)
				w.tested[key+began] = true
			}
			if status != Interrupted && status != Unavailable {
				delete(w.unknown, key)
			}
		}
	}
}

func (w *world) audit(narrowed bool) {
	w.log = append(w.log, fmt.Sprint("audit ", narrowed))
	e := Evidence{Kind: auditKind, Scope: Scope{Narrowed: narrowed}, Status: Passed, Revision: w.task.Revision, Before: w.files.Stamp(), After: w.files.Stamp()}
	for _, folder := range folders {
		if !narrowed && w.files[folder+"/f"] == "unsafe" {
			e.Problems = append(e.Problems, Problem{Fingerprint: folder})
		}
	}
	w.audited[w.state()] = w.audited[w.state()] || !narrowed
	w.task.Evidence = append(w.task.Evidence, e)
}

func (w *world) endRuns() {
	for _, end := range w.running {
		end(pick(w, Passed, Passed, Passed, Passed, Skipped, Unavailable, Interrupted))
	}
	w.running = nil
}

// stray does something at random.
func (w *world) stray() {
	switch n := w.rng.IntN(20); {
	case n < 4:
		w.write(pick(w, folders...), pick(w, "good", "better", "better", "broken", "unsafe"))
	case n < 11:
		w.endRuns()
		w.running = append(w.running, w.begin(pick(w, "test", "test", "lint"), pick(w, nil, nil, []string{"a"}, []string{"b"})))
		if n < 10 {
			w.endRuns()
		}
	case n < 15:
		w.audit(n == 11)
	case n < 16:
		w.task.Accepted[pick(w, folders...)] = "reason"
	case n < 17:
		w.task.Revision++
	case n < 18:
		w.task.Cancelled = !w.task.Cancelled && w.rng.IntN(2) == 0
	default:
		w.endRuns()
	}
}

// follow does what the next action says, and does it well.
func (w *world) follow(t *testing.T, a Assessment) {
	switch a.Next.Tool {
	case "task":
		w.task.Cancelled = false
	case "run":
		w.endRuns()
	case "read":
		w.task.Operations = append(w.task.Operations, Operation{Kind: readKind, Revision: w.task.Revision})
	case "edit":
		for _, folder := range folders {
			w.write(folder, fmt.Sprint("fixed ", len(w.log)))
		}
	case "audit":
		w.audit(false)
	case "check":
		targets, _ := a.Next.Args["targets"].([]string)
		for _, kind := range a.Next.Args["checks"].([]string) {
			w.begin(kind, targets)(Passed)
		}
	default:
		t.Fatalf("next: %+v", a.Next)
	}
}

// unearned says why the task may not be done, or returns "".
func (w *world) unearned() string {
	changed := w.files.Since(w.task.Base)
	switch {
	case w.task.Cancelled, len(w.running) > 0, len(changed) == 0:
		return "cancelled, running or unchanged"
	case len(w.failing)+len(w.unknown) > 0:
		return fmt.Sprint("failing or unknown: ", w.failing, w.unknown)
	case !w.audited[w.state()]:
		return "not audited"
	}
	hasNoTests := slices.ContainsFunc(w.task.Evidence, func(e Evidence) bool {
		return e.Kind == "test" && e.Status == Skipped && e.Scope.Targets == nil && e.After == w.files.Stamp()
	})
	for _, path := range changed {
		folder, _, _ := strings.Cut(path, "/")
		vouched := hasNoTests && (w.tested["lint "+folder+w.state()] || w.tested["build "+folder+w.state()])
		switch {
		case w.files[path] == "broken", !w.tested["test "+folder+w.state()] && !vouched:
			return path + " has not passed as it is"
		case w.files[path] == "unsafe" && w.task.Accepted[folder] == "":
			return path + " has an open finding"
		}
	}
	return ""
}

func TestDoneIsEarnedAndCanBeReached(t *testing.T) {
	seen := map[Progress]int{}
	for seed := range uint64(1500) {
		w := newWorld(seed)
		assess := func() Assessment {
			a := Assess(w.task, w.files)
			seen[a.Progress]++
			if why := w.unearned(); a.Progress == Done && why != "" {
				t.Fatalf("seed %d is done, but %s:\n%s", seed, why, strings.Join(w.log, "\n"))
			}
			if (a.Next == nil) != (a.Progress == Done) || a.Reason == "" {
				t.Fatalf("seed %d: %+v", seed, a)
			}
			return a
		}
		for range 30 {
			if a := assess(); a.Next != nil && w.rng.IntN(4) == 0 {
				if a.Next.Tool == "check" {
					w.endRuns()
				}
				w.follow(t, a)
			} else {
				w.stray()
			}
		}
		for steps := 0; ; steps++ {
			a := assess()
			if a.Progress == Done {
				break
			}
			if steps == 20 {
				t.Fatalf("seed %d does not get past %+v:\n%s", seed, a, strings.Join(w.log, "\n"))
			}
			w.follow(t, a)
		}
	}
	for _, progress := range []Progress{Cancelled, InFlight, Indeterminate, Stale, Partial, Open} {
		if seen[progress] == 0 {
			t.Errorf("no sequence was ever %s", progress)
		}
	}
	if seen[Done] < 2000 {
		t.Errorf("too few random sequences pass through done: %v", seen)
	}
	t.Log(seen)
}
