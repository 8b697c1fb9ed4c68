//go:build !linux

package scan

// watcher does not exist here. The events of macOS and Windows arrive some time after the
// write that caused them, so they cannot show that nothing has changed.
type watcher struct{}

func newWatcher() *watcher { return nil }

func (*watcher) add(string) int32                  { return 0 }
func (*watcher) keep(map[int32][]string) bool      { return false }
func (*watcher) drain(func(dir, name string)) bool { return false }
func (*watcher) close()                            {}
