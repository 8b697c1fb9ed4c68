package main

import (
	"os"
	"syscall"
)

// peakOfEnded returns the most megabytes that a process held.
func peakOfEnded(state *os.ProcessState) int {
	return int(state.SysUsage().(*syscall.Rusage).Maxrss * 1024 / 1e6)
}
