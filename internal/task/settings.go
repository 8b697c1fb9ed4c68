package task

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"tenon/internal/config"
	"tenon/internal/failure"
)

const (
	defaultHours = 168
	mostHours    = 876000
)

// Settings say where one root's tasks are kept, and for whom.
type Settings struct {
	Database string
	// Owner sees only the tasks that it opened.
	Owner string
	// Expiry is how long a task lasts after the last thing that was recorded for it.
	Expiry time.Duration
	// ProfileDir holds the user's profiles, and DefaultProfile names the one for new tasks.
	ProfileDir, DefaultProfile string
}

// SettingsFor reads the environment for a root, given by its real path.
func SettingsFor(root string, dirs config.Dirs) (Settings, error) {
	shared, token := os.Getenv("TENON_TASK_DB"), variable("TENON_PRINCIPAL_TOKEN")
	given, hoursName := config.Variable("TENON_TASK_HOURS")
	hours, err := strconv.ParseFloat(cmp.Or(given, strconv.Itoa(defaultHours)), 64)
	switch inRange := hours > 0 && hours <= mostHours; {
	case err != nil || !inRange:
		return Settings{}, failure.New(failure.InvalidInput, "%s is %q; it must be a number above 0 and at most %d", hoursName, given, mostHours)
	case shared != "" && token == "":
		return Settings{}, failure.New(failure.Unavailable, "TENON_TASK_DB names a shared database, which needs TENON_PRINCIPAL_TOKEN to tell its users apart")
	case config.IsOn("MCP_SHARED_DB") && token == "":
		return Settings{}, failure.New(failure.Unavailable, "MCP_SHARED_DB needs MCP_PRINCIPAL_TOKEN to tell the database's users apart")
	}
	if former := os.Getenv("MCP_REVIEWER_DB_PATH"); shared == "" && filepath.IsAbs(former) {
		shared = filepath.Join(filepath.Dir(former), "tenon-tasks.db") // codeviewer's own file is of another format
	}
	return Settings{
		Database:       cmp.Or(shared, filepath.Join(dirs.RootData(root), "tasks.db")),
		Owner:          ownerOf(config.RootKey(root), token),
		Expiry:         time.Duration(hours * float64(time.Hour)),
		ProfileDir:     cmp.Or(variable("TENON_PROFILES_DIR"), filepath.Join(dirs.Data, "profiles")),
		DefaultProfile: cmp.Or(variable("TENON_REVIEW_PROFILE"), "general"),
	}, nil
}

func variable(name string) string {
	value, _ := config.Variable(name)
	return value
}

// ownerOf must never change: stored tasks are found by it.
func ownerOf(rootKey, token string) string {
	sum := sha256.Sum256([]byte("tenon task owner\x00" + rootKey + "\x00" + token))
	return hex.EncodeToString(sum[:])
}
