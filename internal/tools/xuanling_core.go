package tools

import (
	"context"
	"runtime"

	"tenon/internal/git"
)

// systemTool is what XuanLing's core leaves of overview: it opens no file.
var systemTool = define(Tool{
	Name: "overview", Profile: ProfileRead, Effect: Reads,
	Summary: "The operating system and the roots.",
	Args:    []Arg{{Name: "view", Enum: []string{"project"}}},
}, func(_ context.Context, c *Call, _ struct{ View string }) (*Reply, error) {
	w, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	root := w.Root.Path()
	head := projectHead{Root: root, Git: git.Find(root) != nil, OS: runtime.GOOS, Arch: runtime.GOARCH, CPUs: runtime.NumCPU(), Toolchains: []toolchain{}}
	for _, permitted := range c.Host.roots.permitted() {
		head.Roots = append(head.Roots, describedRoot{permitted.Path(), permitted.Writable()})
	}
	c.Limit("projects and toolchains need the tool profile process or fs")
	return &Reply{Data: head, Text: head.write}, nil
})
