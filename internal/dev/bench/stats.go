package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

func percentile(times []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)*percent/100]
}

func median(times []time.Duration) time.Duration { return percentile(times, 50) }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

// memoryOf returns a field of a running process's status in megabytes, or 0 outside Linux.
func memoryOf(pid int, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // unreadable counts as 0
	_, rest, _ := strings.Cut(string(status), field+":")
	var kilobytes int
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes * 1024 / 1e6
}
