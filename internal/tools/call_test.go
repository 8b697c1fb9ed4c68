package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tenon/internal/config"
	"tenon/internal/failure"
)

// token has the shape of a credential. It is in two pieces so that scanners pass this file.
const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"

type probeArgs struct {
	Query string   `json:"query"`
	Paths []string `json:"paths"`
}

// probe returns a host that also offers a tool with the given handler, named "probe".
func probe(t testing.TB, options Options, effect Effect, run func(context.Context, *Call) (*Reply, error)) *Host {
	t.Helper()
	options.Dirs = config.DirsUnder(t.TempDir())
	host, err := NewHost(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := host.Close(); err != nil {
			t.Error(err)
		}
	})
	tool := Tool{Name: "probe", Effect: effect, Args: []Arg{{Name: "query"}, {Name: "paths", Type: Strings, Path: true}}}
	host.tools = append(host.tools, define(tool, func(ctx context.Context, c *Call, _ probeArgs) (*Reply, error) { return run(ctx, c) }))
	return host
}

func callProbe(host *Host, args map[string]any) Response {
	return host.Call(context.Background(), Request{Tool: "probe", Args: mustEncode(args)})
}

var asJSON = map[string]any{"format": "json"}

func expect(t *testing.T, got Response, status Status, text string) {
	t.Helper()
	if got.Status != status || got.Text != text {
		t.Errorf("got status %d and\n%s\nwant status %d and\n%s", got.Status, got.Text, status, text)
	}
}

func TestBothFormatsHoldTheSameResult(t *testing.T) {
	type hit struct {
		File string   `json:"file"`
		Text string   `json:"text"`
		Tags []string `json:"tags"`
	}
	hits := []hit{{File: "a.go", Text: "x < y && z"}, {File: "a.go", Text: "key = " + token}, {File: "b\nnote: x.go"}}
	host := probe(t, Options{}, Reads, func(_ context.Context, c *Call) (*Reply, error) {
		c.Limit("%s was not parsed", "c.go")
		c.Limit("c.go was not parsed")
		return Paged(List("hits", hits, func(w *Writer, h hit) {
			w.Group(h.File)
			w.Line("> %s", h.Text)
		})).Then("admin", nil), nil
	})
	expect(t, callProbe(host, nil), Done, `a.go
  > x < y && z
  > key = «masked:github-token»
b\nnote: x.go
  > 
note: c.go was not parsed
next: admin {}
`)
	expect(t, callProbe(host, asJSON), Done, `{"total":3,"hits":[{"file":"a.go","text":"x < y && z","tags":[]},`+
		`{"file":"a.go","text":"key = «masked:github-token»","tags":[],"masked":true},{"file":"b\nnote: x.go","text":"","tags":[]}],`+
		`"limits":["c.go was not parsed"],"next_action":{"tool":"admin","args":{}}}`)
	if hits[1].Text != "key = "+token || hits[0].Tags != nil {
		t.Errorf("rendering changed the handler's data: %v", hits)
	}
}

func TestMasksReachEveryString(t *testing.T) {
	type inner struct{ Deep map[string]any }
	data := struct {
		inner
		Pointer *inner
	}{inner{map[string]any{"a": []string{token}}}, &inner{map[string]any{"b": token}}}
	run := func(_ context.Context, c *Call) (*Reply, error) {
		c.Limit("%s", token)
		return &Reply{Data: data, Sections: []Section{c.Block("diff", token)}}, nil
	}
	if got := callProbe(probe(t, Options{}, Reads, run), asJSON).Text; strings.Count(got, "«masked:") != 4 || strings.Contains(got, token) {
		t.Errorf("masked: %s", got)
	}
	if got := callProbe(probe(t, Options{NoMask: true}, Reads, run), asJSON).Text; strings.Count(got, token) != 4 {
		t.Errorf("not masked: %s", got)
	}
}

func TestFailuresInBothFormats(t *testing.T) {
	host := probe(t, Options{}, Reads, func(context.Context, *Call) (*Reply, error) {
		return nil, failure.New(failure.Ambiguous, "two match %s", token).With("candidates", []string{"a.go#F", "b.go#F"}).
			With("text", "one\ntwo").Then("admin", map[string]any{"action": "status"})
	})
	expect(t, callProbe(host, nil), Failed, `error ambiguous: two match «masked:github-token»
candidates:
  a.go#F
  b.go#F
text:
one
two
next: admin {"action":"status"}
`)
	expect(t, callProbe(host, asJSON), Failed, `{"error":{"code":"ambiguous","message":"two match «masked:github-token»",`+
		`"candidates":["a.go#F","b.go#F"],"text":"one\ntwo"},"next_action":{"tool":"admin","args":{"action":"status"}}}`)
	if got := callProbe(host, map[string]any{"format": "json", "bugdet": 1}); got.Status != Misused || !strings.HasPrefix(got.Text, `{"error":{"code":"invalid_input"`) {
		t.Errorf("a bad argument beside format: %+v", got)
	}
}

func TestLargeFailuresAreCutAndGiveNoVersionForUnseenText(t *testing.T) {
	host := probe(t, Options{}, Reads, func(context.Context, *Call) (*Reply, error) {
		return nil, failure.New(failure.VersionConflict, "changed").With("candidates", make([]string, 5000)).
			With("text", strings.Repeat("x", 9000)).With("version", "0123456789abcdef")
	})
	got := callProbe(host, asJSON).Text
	if len(got) > defaultBudget || !json.Valid([]byte(got)) || !strings.Contains(got, `"candidates_total":5000`) || strings.Contains(got, "0123456789abcdef") {
		t.Errorf("%d bytes: %s", len(got), got)
	}
}

func TestAPanicCostsOneCallAndLogsNoContent(t *testing.T) {
	var log bytes.Buffer
	calls := 0
	host := probe(t, Options{Log: slog.New(slog.NewTextHandler(&log, nil))}, Reads, func(context.Context, *Call) (*Reply, error) {
		if calls++; calls == 1 {
			panic("private source")
		}
		return &Reply{Text: func(w *Writer) { w.Line("well") }}, nil
	})
	if got := callProbe(host, nil); got.Status != Failed || !strings.HasPrefix(got.Text, "error internal:") {
		t.Errorf("the panicking call: %+v", got)
	}
	expect(t, callProbe(host, nil), Done, "well\n")
	if !strings.Contains(log.String(), "call_test.go") || strings.Contains(log.String(), "private source") {
		t.Errorf("log: %s", &log)
	}
	if got := host.usage.counts(); len(got) != 1 || got[0].Calls != 2 || got[0].Errors != 1 {
		t.Errorf("usage: %+v", got)
	}
}

func TestACallTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host := probe(t, Options{}, Reads, func(ctx context.Context, _ *Call) (*Reply, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		})
		expect(t, callProbe(host, nil), Failed, "error timeout: probe did not finish in time (at most 2m0s); narrow the request, or try again\n")
	})
}

func TestProgressIsThrottled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host := probe(t, Options{}, Reads, func(_ context.Context, c *Call) (*Reply, error) {
			for i := range 1000 {
				c.Progress(i, 1000, "working")
				time.Sleep(time.Millisecond)
			}
			return &Reply{}, nil
		})
		reports := 0
		host.Call(t.Context(), Request{Tool: "probe", Progress: func(int, int, string) { reports++ }})
		if reports != 10 {
			t.Errorf("%d reports in a second", reports)
		}
	})
}

func TestAHiddenToolIsNeitherCalledNorSuggested(t *testing.T) {
	host := probe(t, Options{Profiles: []string{"read"}}, Reads, func(_ context.Context, c *Call) (*Reply, error) {
		if err := c.Require(ProfileExec, "verify"); !failure.Is(err, failure.Unavailable) {
			t.Errorf("exec under the read profile: %v", err)
		}
		return new(Reply).Then("admin", nil), c.Require(ProfileRead, "reading")
	})
	expect(t, callProbe(host, asJSON), Done, "{}")
	expect(t, host.Call(t.Context(), Request{Tool: "admin"}), Misused,
		"error unavailable: admin needs the admin profile, which this server was started without\n")
	if _, err := NewHost(Options{Profiles: []string{"raed"}}); !failure.Is(err, failure.InvalidInput) {
		t.Errorf("an unknown profile: %v", err)
	}
}
