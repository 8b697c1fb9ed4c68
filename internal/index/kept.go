package index

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"tenon/internal/index/scan"
)

// keptSuffix ends the names of the files that hold what [Snapshot.Keep] is given.
const keptSuffix = ".kept"

// thisProgram identifies the running binary, or is "" if nothing can.
// It is first called when an index opens, before an upgrade is likely to have replaced the file.
var thisProgram = sync.OnceValue(func() string {
	path, _ := os.Executable() // no path has no stamp
	if stamp := scan.StampOf(path); stamp != (scan.Stamp{}) {
		return fmt.Sprint(stamp)
	}
	return ""
})

func (s *Snapshot) keptPath(name string) string {
	return filepath.Join(filepath.Dir(s.index.database.path), name+keptSuffix)
}

func (s *Snapshot) keptHeader() []byte {
	return fmt.Appendln(nil, thisProgram(), s.setup.keys, s.setup.settings.ParseLimit)
}

// Kept returns what this very binary last gave [Snapshot.Keep] under a name, in any process, or nil.
// That may have been for other files, or in another worktree: the caller must check what still holds.
func (s *Snapshot) Kept(name string) []byte {
	blob, err := os.ReadFile(s.keptPath(name))
	if err != nil || thisProgram() == "" {
		return nil
	}
	data, _ := expand(blob) // damage leaves nothing
	if data, ok := bytes.CutPrefix(data, s.keptHeader()); ok {
		return data
	}
	return nil
}

// Keep stores something that was costly to derive beside the index. Nothing depends on its success.
func (s *Snapshot) Keep(name string, data []byte) {
	path := s.keptPath(name)
	// One fixed name leaves no litter after a kill. Writers that meet there spoil the checksum at worst.
	draft := path + ".new"
	if os.WriteFile(draft, seal(compress(append(s.keptHeader(), data...))), 0o600) != nil || os.Rename(draft, path) != nil {
		_ = os.Remove(draft)
	}
}

// dropKept removes all that was kept in a folder.
func dropKept(dir string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read gives nothing back either
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == keptSuffix {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
