// Package failure is the error that reaches a caller: a stable code, a message
// that names the cause, and what to do next.
package failure

import (
	"context"
	"errors"
	"fmt"
)

// Code classifies a failure. Programs depend on these values: add, never change.
type Code string

// The codes.
const (
	InvalidInput    Code = "invalid_input"
	NotFound        Code = "not_found"
	Ambiguous       Code = "ambiguous"
	AlreadyExists   Code = "already_exists"
	VersionConflict Code = "version_conflict"
	VersionRequired Code = "version_required"
	SyntaxError     Code = "syntax_error"
	NameCollision   Code = "name_collision"
	Incomplete      Code = "incomplete"
	NeedsReview     Code = "needs_review"
	OutsideRoot     Code = "outside_root"
	PathBlocked     Code = "path_blocked"
	ReadOnly        Code = "read_only"
	NoWorkspace     Code = "no_workspace"
	NotParsed       Code = "not_parsed"
	Unsupported     Code = "unsupported"
	Unavailable     Code = "unavailable"
	StaleCursor     Code = "stale_cursor"
	TooLarge        Code = "too_large"
	Busy            Code = "busy"
	Timeout         Code = "timeout"
	Cancelled       Code = "cancelled"
	IO              Code = "io_error"
	Internal        Code = "internal"
)

// Action is a tool call that is worth making next.
type Action struct {
	Tool string         `json:"tool"`
	Args map[string]any `json:"args"`
	// Fill names the arguments that the caller must supply first.
	Fill []string `json:"fill,omitempty"`
}

// Error is a failure that the caller can act on.
type Error struct {
	Code    Code
	Message string
	// Details become further keys beside code and message, such as "candidates".
	Details map[string]any
	Next    *Action

	cause error
}

// New returns a failure. The format may wrap a cause with %w.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// With adds a detail and returns e.
func (e *Error) With(key string, value any) *Error {
	if e.Details == nil {
		e.Details = map[string]any{}
	}
	e.Details[key] = value
	return e
}

// Then sets the next call and returns e.
func (e *Error) Then(tool string, args map[string]any) *Error {
	e.Next = &Action{Tool: tool, Args: args}
	return e
}

// From returns the failure in err's chain, or classifies err. Nil stays nil.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return New(Timeout, "%w", err)
	case errors.Is(err, context.Canceled):
		return New(Cancelled, "%w", err)
	}
	return New(Internal, "%w", err)
}

// Is reports whether err is a failure with the given code.
func Is(err error, code Code) bool { return err != nil && From(err).Code == code }
