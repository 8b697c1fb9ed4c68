package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func line(w *Writer, s string) { w.Line("%s", s) }

func numbered(n int) []string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf("caller %02d of audit", i)
	}
	return items
}

var cursorInText = regexp.MustCompile(`cursor=(\w+)\]`)

func TestPagesFitTheBudgetAndAddUpToTheWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := func(count, longest int) (items []string) {
		for range random.IntN(count) {
			items = append(items, strings.Repeat(`é"`, random.IntN(longest))+fmt.Sprint(len(items)))
		}
		return items
	}
	var first, second []string
	var diff string
	host := probe(t, Options{}, Reads, func(_ context.Context, c *Call) (*Reply, error) {
		c.Limit("a gap")
		return Paged(List("first", first, line), c.Block("diff", diff), List("second", second, line)), nil
	})
	for range 40 {
		first, second, diff = words(60, 20), words(60, 20), strings.Join(append(words(40, 900), ""), "\n")
		budget := 1800 + random.IntN(6000)
		if random.IntN(5) == 0 {
			budget = 1
		}
		var gotFirst, gotSecond []string
		var gotDiff string
		for cursor, pages := "", 0; pages == 0 || cursor != ""; pages++ {
			reply := callProbe(host, map[string]any{"format": "json", "budget": budget, "cursor": cursor})
			var page struct {
				First, Second []string
				Diff          string
				Cursor        string `json:"next_cursor"`
			}
			if err := json.Unmarshal([]byte(reply.Text), &page); err != nil || reply.IsError() || pages > 500 {
				t.Fatalf("page %d: %v: %s", pages, err, reply.Text)
			}
			text := callProbe(host, map[string]any{"budget": budget, "cursor": cursor})
			if budget > 1 && max(len(reply.Text), len(text.Text)) > budget || text.IsError() {
				t.Fatalf("budget %d: %d bytes of JSON, %d of text:\n%s", budget, len(reply.Text), len(text.Text), text.Text)
			}
			gotFirst, gotSecond, gotDiff, cursor = append(gotFirst, page.First...), append(gotSecond, page.Second...), gotDiff+page.Diff, page.Cursor
		}
		if !slices.Equal(gotFirst, first) || !slices.Equal(gotSecond, second) || gotDiff != diff {
			t.Fatalf("budget %d: the pages do not add up", budget)
		}
	}
}

func TestACutListSaysHowManyAndRepeatsItsHeadings(t *testing.T) {
	host := probe(t, Options{}, Reads, func(context.Context, *Call) (*Reply, error) {
		return Paged(List("callers", numbered(73), func(w *Writer, s string) {
			w.Group("till.py", "", "pay")
			w.Line("%s", s)
		})), nil
	})
	page := callProbe(host, map[string]any{"budget": 200}).Text
	cursor := cursorInText.FindStringSubmatch(page)[1]
	want := "till.py\n  pay\n    caller 00 of audit\n    caller 01 of audit\n[shown: 2 of 73 callers; for more, repeat the call with cursor=" + cursor + "]\n"
	if page != want {
		t.Errorf("got\n%swant\n%s", page, want)
	}
	page = callProbe(host, map[string]any{"cursor": cursor}).Text
	if !strings.HasPrefix(page, "till.py\n  pay\n    caller 02") || !strings.HasSuffix(page, "[shown: 3-73 of 73 callers]\n") {
		t.Errorf("the last page:\n%s", page)
	}
}

func TestACursorIsBoundToItsQueryAndItsAnswer(t *testing.T) {
	items, snapshot := numbered(73), "one"
	run := func(_ context.Context, c *Call) (*Reply, error) {
		c.basis = func() string { return snapshot }
		return Paged(List("callers", items, line)), nil
	}
	cursor := cursorInText.FindStringSubmatch(callProbe(probe(t, Options{}, Reads, run), map[string]any{"query": "a", "budget": 300}).Text)[1]
	other := probe(t, Options{}, Reads, run)
	check := func(what, query, cursor, want string) {
		t.Helper()
		if got := callProbe(other, map[string]any{"query": query, "cursor": cursor}).Text; !strings.HasPrefix(got, want) {
			t.Errorf("%s: %s", what, got)
		}
	}
	check("another host", "a", cursor, "caller ")
	check("another query", "b", cursor, "error stale_cursor")
	check("a damaged cursor", "a", cursor[:9], "error invalid_input")
	snapshot = "two"
	check("another snapshot", "a", cursor, "error stale_cursor")
	snapshot, items[1] = "one", "changed"
	check("a changed item", "a", cursor, "error stale_cursor")
	items = items[:2]
	check("a shorter list", "a", cursor, "error stale_cursor")
}

func TestACursorNeverRepeatsAChange(t *testing.T) {
	runs := 0
	host := probe(t, Options{}, Changes, func(context.Context, *Call) (*Reply, error) {
		runs++
		return Paged(List("files", numbered(73), line)), nil
	})
	page := callProbe(host, map[string]any{"budget": 300}).Text
	if strings.Contains(page, "cursor") || !strings.Contains(page, " of 73 files]\nnote: the rest did not fit") {
		t.Errorf("a cut change:\n%s", page)
	}
	if got := callProbe(host, map[string]any{"cursor": cursor{}.String()}); !got.IsError() || runs != 1 {
		t.Errorf("%d runs: %s", runs, got.Text)
	}
}

func TestALazyListComputesOnePage(t *testing.T) {
	computed := 0
	host := probe(t, Options{}, Reads, func(context.Context, *Call) (*Reply, error) {
		return Paged(LazyList("hits", 1_000_000, func(int) (string, error) {
			computed++
			return strings.Repeat("x", 99), nil
		}, line)), nil
	})
	if page := callProbe(host, nil).Text; computed != strings.Count(page, "x\n")+1 {
		t.Errorf("%d items computed for\n%s", computed, page)
	}
}

func TestAListCanEndItsPageEarlyUnlessABudgetIsGiven(t *testing.T) {
	host := probe(t, Options{}, Reads, func(context.Context, *Call) (*Reply, error) {
		return Paged(List("callers", numbered(73), line).AtMost(25)), nil
	})
	page := callProbe(host, nil).Text
	next := callProbe(host, map[string]any{"cursor": cursorInText.FindStringSubmatch(page)[1]}).Text
	if !strings.Contains(page, "[shown: 25 of 73 callers;") || !strings.Contains(next, "[shown: 26-50 of 73 callers;") {
		t.Errorf("got\n%s%s", page, next)
	}
	if page := callProbe(host, map[string]any{"budget": 8000}).Text; strings.Count(page, "\n") != 73 {
		t.Errorf("with a budget:\n%s", page)
	}
}
