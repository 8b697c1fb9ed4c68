//go:build unix && !linux

package process

// living cannot list processes here, so a tree is its process group.
func living(int, string) (pids []int, ok bool) { return nil, false }
