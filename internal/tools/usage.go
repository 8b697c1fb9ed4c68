package tools

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// usage counts this process's calls by tool.
type usage struct {
	mu     sync.Mutex
	byTool map[string]toolUsage
}

type toolUsage struct {
	Tool       string `json:"tool"`
	Calls      int    `json:"calls"`
	Errors     int    `json:"errors"`
	ReplyBytes int    `json:"reply_bytes"`
	Micros     int64  `json:"microseconds"`
}

func (u *usage) record(tool string, response Response, took time.Duration) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.byTool == nil {
		u.byTool = map[string]toolUsage{}
	}
	count := u.byTool[tool]
	count.Tool = tool
	count.Calls++
	count.ReplyBytes += len(response.Text)
	count.Micros += took.Microseconds()
	if response.IsError() {
		count.Errors++
	}
	u.byTool[tool] = count
}

func (u *usage) counts() []toolUsage {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.SortedFunc(maps.Values(u.byTool), func(a, b toolUsage) int { return strings.Compare(a.Tool, b.Tool) })
}
