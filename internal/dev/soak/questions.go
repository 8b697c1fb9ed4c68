package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A question asks a server about a function, and fails unless the answer is what the disk says.
type question func(ctx context.Context, v *server, d *disk, name string) error

// askDeclaration and askText also take a name that is no longer declared.
func askDeclaration(ctx context.Context, v *server, d *disk, name string) error {
	var reply struct {
		Symbols []struct {
			site
			Name string
		}
	}
	if err := v.call(ctx, "find", args{"query": name, "budget": 2000}, &reply); err != nil {
		return err
	}
	var got, want []site
	for _, symbol := range reply.Symbols {
		if symbol.Name == name {
			got = append(got, symbol.site)
		}
	}
	if at, declared := d.declared[name]; declared {
		want = append(want, at)
	}
	return same("the declaration of "+name, got, want)
}

func askText(ctx context.Context, v *server, d *disk, name string) error {
	var reply struct{ Matches []site }
	if err := v.call(ctx, "find", args{"kind": "text", "query": name}, &reply); err != nil {
		return err
	}
	want := slices.Clone(d.called[name])
	if at, declared := d.declared[name]; declared {
		want = append(want, at)
	}
	return same("the lines with "+name, reply.Matches, want)
}

func askReferences(ctx context.Context, v *server, d *disk, name string) error {
	var reply struct {
		Certain    int
		References []site
	}
	if err := v.call(ctx, "graph", args{"relation": "references", "target": d.target(name)}, &reply); err != nil {
		return err
	}
	if err := same("the references of "+name, reply.References, d.called[name]); err != nil || reply.Certain == len(reply.References) {
		return err
	}
	return fmt.Errorf("only %d of the %d references of %s are certain", reply.Certain, len(reply.References), name)
}

func askSource(ctx context.Context, v *server, d *disk, name string) error {
	var reply struct {
		Items []struct {
			Start int `json:"start_line"`
			End   int `json:"end_line"`
			Text  string
		}
	}
	if err := v.call(ctx, "read", args{"targets": d.target(name)}, &reply); err != nil {
		return err
	}
	at := d.declared[name]
	got, lines := reply.Items[0], strings.Split(d.sources[at.File], "\n")
	if got.Start > at.Line || got.End <= at.Line || got.End > len(lines) || got.Text != strings.Join(lines[got.Start-1:got.End], "\n") {
		return fmt.Errorf("%s is at %v, but was read as %+v", name, at, got)
	}
	return nil
}

// askAllCalls asks about every function, and so about what is kept of the whole graph.
func askAllCalls(ctx context.Context, v *server, d *disk, _ string) error {
	const query = `SELECT s.name || ' ' || e.file || ':' || e.line FROM edges e JOIN symbols s ON s.id = e.to_id WHERE e.kind = 'call'`
	var reply struct{ Rows [][]string }
	if err := v.call(ctx, "graph", args{"relation": "sql", "query": query}, &reply); err != nil {
		return err
	}
	var want []string
	for _, name := range d.names {
		for _, at := range d.called[name] {
			want = append(want, fmt.Sprintf("%s %s:%d", name, at.File, at.Line))
		}
	}
	return same("all calls", slices.Concat(reply.Rows...), want)
}

// same compares two lists, in any order.
func same[T comparable](what string, got, want []T) error {
	surplus := map[T]int{}
	for _, item := range got {
		surplus[item]++
	}
	for _, item := range want {
		surplus[item]--
	}
	for item, count := range surplus {
		if count != 0 {
			return fmt.Errorf("%s: %d were given and the disk has %d; the count of %v is off by %+d", what, len(got), len(want), item, count)
		}
	}
	return nil
}
