// Package doctor tries what Tenon depends on, and says what is lost where it fails.
// It changes no user data: it neither migrates a store nor settles a change.
package doctor

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tenon/internal/failure"
	"tenon/internal/tools"
)

// Status is a verdict. Programs depend on the values.
type Status string

// The statuses, from the best.
const (
	OK Status = "ok"
	// Degraded means that Tenon works, but more slowly or without some of its tools.
	Degraded Status = "degraded"
	// Broken means that something fails until a person mends it.
	Broken Status = "broken"
)

// Check is the outcome of one.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// Fix says what to do about it.
	Fix string `json:"fix,omitempty"`
}

// Report is all the checks, under the worst of their statuses.
type Report struct {
	Status   Status  `json:"status"`
	Version  string  `json:"version"`
	Platform string  `json:"platform"`
	Checks   []Check `json:"checks"`
}

type examination struct {
	Report
	options  tools.Options
	host     *tools.Host
	rehearse Rehearsal
}

// Rehearsal returns why this Tenon would not serve with some arguments, if so. It starts nothing.
type Rehearsal func(args []string) error

// Examine checks what a server with these options would use. It fails only for options that mean nothing.
func Examine(ctx context.Context, options tools.Options, rehearse Rehearsal) (*Report, error) {
	e := &examination{Report: Report{Status: OK, Version: tools.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}, options: options, rehearse: rehearse}
	var rootErr, err error
	if e.host, rootErr = tools.NewHost(options); rootErr != nil {
		options.Workspaces, options.ReadRoots, options.WorkingDir = nil, nil, ""
		if e.host, err = tools.NewHost(options); err != nil {
			return nil, err
		}
	}
	defer e.host.Close()
	e.sandbox(ctx)
	e.storage(ctx)
	e.settings()
	e.roots(ctx, rootErr)
	e.git(ctx)
	e.clients()
	if err := ctx.Err(); err != nil {
		return nil, failure.From(err)
	}
	return &e.Report, nil
}

func (e *examination) ok(name, format string, args ...any) {
	e.Checks = append(e.Checks, Check{Name: name, Status: OK, Detail: fmt.Sprintf(format, args...)})
}

func (e *examination) fault(status Status, name, detail, fix string) {
	check := Check{name, status, detail, fix}
	if !slices.Contains(e.Checks, check) {
		e.Checks = append(e.Checks, check)
	}
	if e.Status != Broken {
		e.Status = status
	}
}

// String is the report for people.
func (r *Report) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "tenon %s on %s\n", r.Version, r.Platform)
	for _, check := range r.Checks {
		fmt.Fprintf(&out, "%-9s %-14s %s\n", check.Status, check.Name, printable(check.Detail))
		if check.Fix != "" {
			fmt.Fprintf(&out, "%24s fix: %s\n", "", printable(check.Fix))
		}
	}
	fmt.Fprintf(&out, "status: %s\n", r.Status)
	return out.String()
}

// printable keeps a repository's text from posing as a line of the report.
func printable(s string) string {
	if strings.ContainsFunc(s, unicode.IsControl) {
		return strconv.Quote(s)
	}
	return s
}
