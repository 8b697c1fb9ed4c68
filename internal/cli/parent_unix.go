//go:build unix

package cli

import (
	"context"
	"os"
	"time"
)

// watchParent calls gone when the process that started this one ends. The end
// of the input does not show that, since another process may hold the pipe.
func watchParent(ctx context.Context, gone func()) {
	parent := os.Getppid()
	go func() {
		// Linux's parent-death signal follows the parent's thread, not its process.
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		for os.Getppid() == parent {
			select {
			case <-ticker.C:
			case <-ctx.Done():
				return
			}
		}
		gone()
	}()
}
