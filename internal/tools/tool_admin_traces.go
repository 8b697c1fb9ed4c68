package tools

import (
	"context"
	"crypto/sha256"
	"fmt"

	"tenon/internal/failure"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/target"
	"tenon/internal/traces"
)

func (w *Workspace) traces() traces.Store { return traces.Of(w.Host.options.Dirs, w.Root.Path()) }

// unusedRow is a row of traces that was not stored.
type unusedRow struct {
	Line int `json:"line"`
	// Reason is malformed, ambiguous or unmatched.
	Reason     string   `json:"reason"`
	Detail     string   `json:"detail"`
	Candidates []string `json:"candidates,omitempty"`
}

func adminTraces(ctx context.Context, c *Call, input string) (*Reply, error) {
	rows, err := traces.Parse(input)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, invalid("traces needs text: rows of caller, callee and count")
	}
	// A name is only known to be unambiguous once every file has been read.
	snapshot, err := c.CompleteSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	matched, unused := (&traceMatcher{c, snapshot, map[string]traceEnd{}}).match(ctx, rows)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	source := sha256.Sum256([]byte(input))
	if err := c.workspace.traces().Add(ctx, source[:], matched); err != nil {
		return nil, err
	}
	head := struct {
		Rows   int `json:"rows"`
		Stored int `json:"stored"`
	}{len(rows), len(matched)}
	return &Reply{
		Data: head, Repeatable: true, Failed: len(matched) == 0,
		Text: func(w *Writer) { w.Line("stored %d of %s as observed calls", head.Stored, Count(head.Rows, "row")) },
		Sections: []Section{List("unused", unused, func(w *Writer, r unusedRow) {
			w.Line("line %d: %s: %s%s", r.Line, r.Reason, r.Detail, bracketed(r.Candidates...))
		})},
	}, nil
}

// traceMatcher turns the names in traces into targets.
type traceMatcher struct {
	*Call
	snapshot *index.Snapshot
	known    map[string]traceEnd
}

// traceEnd is a name's target, or why it has none.
type traceEnd struct {
	target string
	unusedRow
}

func (m *traceMatcher) match(ctx context.Context, rows []traces.Row) (matched []traces.Row, unused []unusedRow) {
	for i := 0; i < len(rows) && ctx.Err() == nil; i++ {
		row := rows[i]
		m.Progress(i, len(rows), "matching traces")
		if row.Problem != "" {
			unused = append(unused, unusedRow{Line: row.Line, Reason: "malformed", Detail: row.Problem})
			continue
		}
		caller, callee := m.end(ctx, row.Caller), m.end(ctx, row.Callee)
		caller.Line, callee.Line = row.Line, row.Line
		switch {
		case caller.target == "":
			unused = append(unused, caller.unusedRow)
		case callee.target == "":
			unused = append(unused, callee.unusedRow)
		default:
			matched = append(matched, traces.Row{Caller: caller.target, Callee: callee.target, Count: row.Count})
		}
	}
	return matched, unused
}

func (m *traceMatcher) end(ctx context.Context, name string) traceEnd {
	end, known := m.known[name]
	if known {
		return end
	}
	switch subject, err := target.Subject(ctx, m.snapshot, name); {
	case failure.Is(err, failure.Ambiguous):
		end.Reason, end.Detail = "ambiguous", Clip(m.Mask(name), 200)+" fits several symbols"
		candidates, _ := failure.From(err).Details["candidates"].([]string)
		end.Candidates = firstOf(candidates, 5)
	case err != nil:
		end.Reason, end.Detail = "unmatched", Clip(m.Mask(err.Error()), 300)
	case subject.Unit.Prelude || subject.Listed() == nil:
		end.Reason, end.Detail = "unmatched", Clip(m.Mask(name), 200)+" is in no outline of the workspace"
	default:
		end.target = target.Of(m.snapshot, subject)
	}
	m.known[name] = end
	return end
}

// observedCall is the far end of calls that traces saw.
type observedCall struct {
	Target string `json:"target"`
	Count  int64  `json:"count"`
	// Gone says that the symbol no longer exists under that target.
	Gone bool `json:"gone,omitempty"`
}

// observed opens a reply of callers or callees. It is empty unless traces saw some.
type observed struct {
	Calls []observedCall `json:"observed,omitempty"`
	Total int            `json:"observed_total,omitempty"`
}

// observedCalls returns the direct callers or callees of a symbol that traces saw most often.
func (a *asking) observedCalls(ctx context.Context, t tally, inward bool) observed {
	const most = 30
	ask := a.workspace.traces().Callees
	if inward {
		ask = a.workspace.traces().Callers
	}
	neighbours, err := ask(ctx, append([]string{t.Target}, t.Same...))
	if err != nil {
		a.Limit("the observed calls cannot be read: %v", err)
		return observed{}
	}
	seen := observed{Total: len(neighbours)}
	for _, n := range firstOf(neighbours, most) {
		_, err := target.Locate(ctx, a.snapshot, n.Target)
		seen.Calls = append(seen.Calls, observedCall{n.Target, n.Count, failure.Is(err, failure.NotFound)})
	}
	return seen
}

// witness returns what tells a search for a path of the observed calls, or nil if there are none.
func (a *asking) witness(ctx context.Context) graph.Witness {
	seen, err := a.workspace.traces().AllCallers(ctx)
	if err != nil {
		a.Limit("the observed calls cannot be read: %v", err)
	}
	if err != nil || len(seen) == 0 {
		return nil
	}
	return func(n graph.Node) (callers []lang.Symbol, err error) {
		callee, err := a.target(n)
		for _, written := range seen[callee] {
			// A caller that is gone since calls nothing.
			if caller, err := target.Subject(ctx, a.snapshot, written); err == nil {
				callers = append(callers, caller)
			}
		}
		return callers, err
	}
}

func (o observed) write(w *Writer) {
	heading := "observed in traces:"
	if o.Total > len(o.Calls) {
		heading = fmt.Sprintf("observed in traces, the %d most frequent of %d:", len(o.Calls), o.Total)
	}
	for _, call := range o.Calls {
		w.Group(heading)
		w.Line("%s, %s%s", call.Target, Count(int(call.Count), "time"), bracketed(map[bool]string{true: "gone since"}[call.Gone]))
	}
	w.Group()
}
