package edit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tenon/internal/failure"
	"tenon/internal/journal"
	"tenon/internal/lazy"
	"tenon/internal/workspace"
)

// planLife is how long the edits of a dry run are kept. With its edits, a plan
// is good for as long as it is true.
const planLife = 24 * time.Hour

var planForm = lazy.Regexp(`^p[0-9a-f]{16}$`)

// planOf identifies a change by all that it replaces and leaves. Applying a plan
// works the edits out again, so whatever would alter the outcome alters this.
func planOf(root *workspace.Root, steps []journal.Step) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", root.Path())
	for _, step := range steps {
		for _, state := range []journal.State{step.Old, step.New} {
			fmt.Fprintf(hash, "%q %q %d %d\n", step.Path, state.Kind, state.Mode, len(state.Content))
			hash.Write(state.Content)
		}
	}
	return "p" + hex.EncodeToString(hash.Sum(nil)[:8])
}

// remember stores a dry run's edits, so that its plan alone can apply them.
func (e *Editor) remember(plan string, request Request) error {
	if err := os.MkdirAll(e.PlanDir, 0o700); err != nil {
		return err
	}
	stored, _ := os.ReadDir(e.PlanDir) // Old plans that stay only take room.
	for _, old := range stored {
		if info, err := old.Info(); err == nil && time.Since(info.ModTime()) > planLife {
			_ = os.Remove(filepath.Join(e.PlanDir, old.Name()))
		}
	}
	encoded, err := json.Marshal(Request{Edits: request.Edits, Allow: request.Allow, Transaction: request.Transaction, Task: request.Task})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(e.PlanDir, plan), encoded, 0o600)
}

// recall fills in a request from the dry run of its plan.
func (e *Editor) recall(request Request) (Request, error) {
	if !planForm().MatchString(request.Plan) {
		return request, invalid("%q is not a plan; a dry run gives one", request.Plan)
	}
	var stored Request
	encoded, err := os.ReadFile(filepath.Join(e.PlanDir, request.Plan))
	if err != nil || json.Unmarshal(encoded, &stored) != nil {
		return request, failure.New(failure.NotFound, "plan %s is not known in %s; pass its edits with it", request.Plan, e.Root.Path())
	}
	request.Edits, request.Allow = stored.Edits, slices.Concat(stored.Allow, request.Allow)
	if request.Transaction == "" {
		request.Transaction = stored.Transaction
	}
	if request.Task == "" {
		request.Task = stored.Task
	}
	return request, nil
}

// TaskOf returns the task that the dry run of a plan was made for, or "".
func (e *Editor) TaskOf(plan string) string {
	stored, _ := e.recall(Request{Plan: plan}) // Applying the plan says what is wrong with it.
	return stored.Task
}

func stalePlan(request Request) error {
	return dryRunNext(failure.New(failure.VersionConflict,
		"plan %s is not what these edits would do now, because they or the files have changed; run the dry run again", request.Plan).With("changed", "plan"), request)
}

// dryRunNext offers the request as a dry run, unless repeating it would be long.
func dryRunNext(refusal *failure.Error, request Request) error {
	const maxRepeated = 1000
	if encoded, err := json.Marshal(request.Edits); err != nil || len(encoded) > maxRepeated {
		refusal.Next = &failure.Action{Tool: "edit", Args: map[string]any{"dry_run": true}, Fill: []string{"edits"}}
		return refusal
	}
	return refusal.Then("edit", map[string]any{"edits": request.Edits, "dry_run": true})
}
