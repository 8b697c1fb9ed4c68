package edit

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"tenon/internal/failure"
)

// Edit is one entry of a request. Its JSON keys are those of the tool.
type Edit struct {
	Op      string `json:"op"`
	Target  string `json:"target,omitempty"`
	Version string `json:"version,omitempty"`
	Old     string `json:"old,omitempty"`
	// Text is nil when it was left out, which is not the same as empty.
	Text  *string `json:"text,omitempty"`
	All   bool    `json:"all,omitempty"`
	Part  string  `json:"part,omitempty"`
	Where string  `json:"where,omitempty"`
	To    string  `json:"to,omitempty"`
	// Include picks among the doubtful places that a planner listed.
	Include []string `json:"include,omitempty"`
}

// Request is one call. Every target and version refers to the state before it.
type Request struct {
	Edits  []Edit `json:"edits"`
	DryRun bool   `json:"dry_run,omitempty"`
	// Plan, from a dry run, must describe exactly what the edits do now. Without
	// edits, it stands for those of that dry run.
	Plan string `json:"plan,omitempty"`
	// Allow lists the refusals to waive: syntax_error, incomplete.
	Allow       []string `json:"allow,omitempty"`
	Transaction string   `json:"transaction,omitempty"`
	RequestID   string   `json:"request_id,omitempty"`
	Task        string   `json:"task,omitempty"`

	// Rehearsal marks a dry run that stands in for the change, so that a retry is recognised.
	Rehearsal bool `json:"-"`
	// Verified, like Plan, must describe what the edits do now, but is no part of the request's identity.
	Verified string `json:"-"`
}

// digest identifies what a request asks for. It is stored, and must stay the
// same for the same request.
func (r Request) digest() string {
	encoded, _ := json.Marshal(Request{Edits: r.Edits, Plan: r.Plan, Transaction: r.Transaction}) // Strings always encode.
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:])
}

// Arguments lists by JSON key what an operation reads besides op.
type Arguments struct{ Needs, Takes []string }

// given returns the keys that are set. The default part counts as unset.
func (e Edit) given() []string {
	var keys []string
	for key, set := range map[string]bool{
		"target": e.Target != "", "version": e.Version != "", "old": e.Old != "", "text": e.Text != nil, "all": e.All,
		"part": e.Part != "" && e.Part != "whole", "where": e.Where != "", "to": e.To != "", "include": len(e.Include) > 0,
	} {
		if set {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// check refuses an argument that would be ignored, since the caller then means
// something else than the operation does.
func (a Arguments) check(e Edit) error {
	given := e.given()
	for _, key := range given {
		if slices.Contains(a.Needs, key) || slices.Contains(a.Takes, key) || key == "text" && *e.Text == "" {
			continue
		}
		hint := "it takes " + strings.Join(slices.Concat(a.Needs, a.Takes), ", ")
		if key == "old" {
			hint = "to replace some text, use patch"
		}
		return invalid("%s takes no %s; %s", e.Op, key, hint)
	}
	for _, key := range a.Needs {
		if !slices.Contains(given, key) {
			return invalid("%s needs %s", e.Op, key)
		}
	}
	return nil
}

func invalid(format string, args ...any) *failure.Error {
	return failure.New(failure.InvalidInput, format, args...)
}
