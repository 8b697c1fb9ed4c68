package sandbox

import "fmt"

// Cause is the kind of a [Fault].
type Cause string

// The causes of a fault.
const (
	Trapped     Cause = "trap"        // the guest crashed
	OutOfFuel   Cause = "fuel"        // it did more work than the source's size allows
	OutOfMemory Cause = "memory"      // it needed more than its memory cap
	BadTree     Cause = "bad_tree"    // its answer was not a tree over the source
	Cancelled   Cause = "cancelled"   // the caller's context ended
	TimedOut    Cause = "timeout"     // it had fuel left, but the machine was slow
	Unavailable Cause = "unavailable" // the module could not be loaded, or the sandbox is closed
)

// Fault is why a parse gave no tree. Every error of [Sandbox.Parse] is one.
type Fault struct {
	Grammar string
	Cause   Cause
	Reason  string // a clause for people; it never holds source text

	err error
}

func (f *Fault) Error() string { return fmt.Sprintf("parsing as %s: %s", f.Grammar, f.Reason) }

// Unwrap returns the underlying error, such as [context.Canceled].
func (f *Fault) Unwrap() error { return f.err }

// Permanent reports whether the same module would fail on the same bytes
// again, so that the caller should remember them instead of retrying.
func (f *Fault) Permanent() bool {
	return f.Cause == Trapped || f.Cause == OutOfFuel || f.Cause == OutOfMemory || f.Cause == BadTree
}

func unavailable(err error) *Fault {
	return &Fault{Cause: Unavailable, Reason: "the parser could not be started: " + err.Error(), err: err}
}

func cancelled(err error) *Fault {
	return &Fault{Cause: Cancelled, Reason: "the parse was cancelled", err: err}
}

func badTree(err error) *Fault {
	return &Fault{Cause: BadTree, Reason: "the parser returned a " + err.Error(), err: err}
}
