package task

import (
	"testing"

	"tenon/internal/index/indextest"
)

func TestTheBestPlaceComesFirst(t *testing.T) {
	s := indextest.Snapshot(t, `
-- lists/linked.py --
class List:
    def is_empty(self): ...
-- queues/ring.py --
class Queue:
    def is_empty(self): ...
-- stacks/array.py --
class Stack:
    def is_empty(self): ...
-- net.py --
def dial():
    """Open a connection, and retry after a timeout."""
`)
	for _, c := range []struct{ goal, given, want string }{
		{"Make the array stack's is_empty faster", "", "stacks/array.py#Stack.is_empty"},
		{"Make is_empty faster", "queues", "queues/ring.py#Queue.is_empty"},
		{"Make is_empty faster", "dial", "net.py#dial"},
		{"Tidy lists/linked.py.", "", "lists/linked.py"},
		{"wait longer before we retry a connection", "", "net.py#dial"},
	} {
		if places, err := Places(t.Context(), s, c.goal, c.given); err != nil || len(places) == 0 || places[0].Target != c.want {
			t.Errorf("%q: got %v, %v; want %s", c.goal, places, err, c.want)
		}
	}
}
