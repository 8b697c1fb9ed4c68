package cli

import (
	"context"
	"os"

	"golang.org/x/sys/windows"
)

// watchParent calls gone when the process that started this one ends. The end
// of the input does not show that, since another process may hold the pipe.
func watchParent(ctx context.Context, gone func()) {
	parent, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(os.Getppid()))
	if err != nil {
		return // a launcher that has left already, or one of another user
	}
	go func() {
		defer windows.CloseHandle(parent)
		for ctx.Err() == nil {
			if event, err := windows.WaitForSingleObject(parent, 1000); err != nil {
				return
			} else if event == windows.WAIT_OBJECT_0 {
				gone()
				return
			}
		}
	}()
}
