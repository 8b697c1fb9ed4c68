package graph

import (
	"slices"
	"strings"
)

// Cycle is a set of nodes that all lead to each other.
type Cycle struct {
	Members []string
	// Loop is a shortest way from the first member back to it.
	Loop []string
}

// Cycles returns the network's strongly connected components of several nodes,
// ordered by their first member.
func (n Network) Cycles() (cycles []Cycle) {
	order, low, open := map[string]int{}, map[string]int{}, map[string]bool{}
	var stack []string
	var visit func(node string)
	visit = func(node string) {
		order[node] = len(order) + 1
		low[node], open[node] = order[node], true
		first := len(stack)
		stack = append(stack, node)
		for _, next := range n[node] {
			if order[next] == 0 {
				visit(next)
			}
			if open[next] {
				low[node] = min(low[node], low[next])
			}
		}
		if low[node] < order[node] {
			return
		}
		members := slices.Sorted(slices.Values(stack[first:]))
		stack = stack[:first]
		for _, member := range members {
			open[member] = false
		}
		if len(members) > 1 {
			cycles = append(cycles, Cycle{members, n.loop(members[0])})
		}
	}
	for _, node := range n.Nodes() {
		if order[node] == 0 {
			visit(node)
		}
	}
	slices.SortFunc(cycles, func(x, y Cycle) int { return strings.Compare(x.Members[0], y.Members[0]) })
	return cycles
}

// loop returns a shortest way from start, which lies on a cycle, back to it.
func (n Network) loop(start string) []string {
	previous := map[string]string{}
	for queue := []string{start}; previous[start] == ""; queue = queue[1:] {
		for _, next := range n[queue[0]] {
			if previous[next] == "" {
				previous[next], queue = queue[0], append(queue, next)
			}
		}
	}
	way := []string{start}
	for at := previous[start]; at != start; at = previous[at] {
		way = append(way, at)
	}
	way = append(way, start)
	slices.Reverse(way)
	return way
}
