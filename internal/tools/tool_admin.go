package tools

import (
	"context"
	"time"
)

var adminTool = define(Tool{
	Name: "admin", Profile: ProfileAdmin, Effect: Records,
	Summary: "Server status.",
	Args: []Arg{
		{Name: "action", Enum: []string{"status"}, Default: "status", Positional: true},
	},
}, runAdmin)

type adminArgs struct {
	Action string `json:"action"`
}

func runAdmin(_ context.Context, c *Call, _ adminArgs) (*Reply, error) {
	status := struct {
		Version string `json:"version"`
		Uptime  int    `json:"uptime_seconds"`
	}{Version(), int(time.Since(c.Host.started).Seconds())}
	return &Reply{
		Data: status,
		Text: func(w *Writer) { w.Line("tenon %s, up %d s", status.Version, status.Uptime) },
		Sections: []Section{List("usage", c.Host.usage.counts(), func(w *Writer, u toolUsage) {
			w.Group("usage")
			w.Line("%s: %s, %s, %d bytes", u.Tool, Count(u.Calls, "call"), Count(u.Errors, "error"), u.ReplyBytes)
		})},
	}, nil
}
