package cli

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tenon/internal/classic"
	"tenon/internal/config"
	"tenon/internal/tools"
)

// addMovingFlags adds the flags that set-ups of other servers pass.
func (a *app) addMovingFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.Func("workspace-root", "the same as --workspace `folder`", func(dir string) error { return flags.Set("workspace", dir) })
	flags.StringSliceVar(&a.options.ToolProfiles, "tool-profile", nil,
		"offer no more than XuanLing's profile of this `name`: "+strings.Join(tools.ToolProfileNames(), ", "))
	flags.Func("catalog", "the `names` that the tools go by: tenon (the default), or classic for Malong's", func(name string) error {
		if a.catalog = name; name != "tenon" && name != "classic" {
			return errors.New("use tenon or classic")
		}
		return nil
	})
	const lenient = "compat-lenient-object-params"
	flags.Bool(lenient, true, "objects that come as strings are always accepted")
	flags.Lookup(lenient).Hidden = true
}

// applyMovingOptions completes the options from those flags, and from other servers' variables.
func (a *app) applyMovingOptions() {
	if a.catalog == "classic" || a.catalog == "" && os.Getenv("MALONG_INTERFACE") == "classic" {
		a.options.Facade = classic.Facade()
	}
	if dir := os.Getenv("MCP_PROJECT_PATH"); dir != "" && len(a.options.Workspaces)+len(a.options.ReadRoots) == 0 {
		a.options.Workspaces = []string{dir}
	}
	a.options.ReadOnly = config.IsOn("MALONG_READONLY")
}

// cleanUpOnStart removes the expired tasks, if codeviewer's variable asks for it.
func (a *app) cleanUpOnStart(ctx context.Context, host *tools.Host) {
	if !config.IsOn("MCP_CLEANUP_ON_STARTUP") {
		return
	}
	response := host.Call(ctx, tools.Request{Tool: "task", Args: []byte(`{"action":"cleanup"}`)})
	a.log.Info("cleaning up tasks", "result", strings.TrimSpace(response.Text))
}
