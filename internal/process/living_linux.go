package process

import (
	"bytes"
	"os"
	"strconv"
)

// living lists the processes that are in a session or carry a mark in their
// environment, zombies apart. ok says that the system could be asked.
func living(session int, mark string) (pids []int, ok bool) {
	entries, err := os.ReadDir("/proc")
	if err != nil || len(entries) == 0 {
		return nil, false
	}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// After the name, which may hold anything: state, parent, group, session.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // unreadable means gone
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) < 4 || string(fields[0]) == "Z" {
			continue
		}
		if string(fields[3]) == strconv.Itoa(session) {
			pids = append(pids, pid)
		} else if environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); bytes.Contains(environment, []byte(mark)) { // unreadable means not ours
			pids = append(pids, pid)
		}
	}
	return pids, true
}
