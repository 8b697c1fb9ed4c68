// Package config finds the folders for Tenon's state and reads its settings.
//
// Settings come from the user's environment and from the project's .tenon.toml. A project is
// untrusted, so its file only describes the project: it cannot lift a limit, turn masking off,
// reach outside the root or shorten the life of user data.
package config

import (
	"cmp"
	"os"
	"strconv"
	"time"

	"tenon/internal/failure"
)

// Settings are the settings in force for one root.
type Settings struct {
	Project
	// ParseLimit is the size in bytes above which a file is searched but not parsed.
	ParseLimit int64
	// JournalExpiry is how long a change can be undone.
	JournalExpiry time.Duration
	// Watch lets file-system events stand in for a sweep where they are reliable.
	Watch bool
}

const (
	defaultParseLimitMB = 8
	maxParseLimitMB     = 64
	defaultJournalHours = 24
	maxIdleSeconds      = 7 * 24 * 60 * 60
)

// Default returns the settings that hold when nothing is configured.
func Default() Settings {
	return Settings{ParseLimit: defaultParseLimitMB << 20, JournalExpiry: defaultJournalHours * time.Hour, Watch: true}
}

// Load reads the environment and the project file in the folder root. After an error the
// settings are still usable: the faulty source contributes its defaults.
func Load(root string) (Settings, error) {
	settings := Default()
	environmentErr := settings.readEnvironment()
	project, err := readProject(root)
	settings.Project = project
	if limit := int64(project.Index.ParseLimitMB * (1 << 20)); limit > 0 {
		settings.ParseLimit = min(settings.ParseLimit, limit)
	}
	if environmentErr != nil {
		return settings, environmentErr
	}
	return settings, err
}

func (s *Settings) readEnvironment() error {
	var firstErr error
	number := func(name string, fallback, most float64) float64 {
		n, err := numberIn(name, fallback, most)
		firstErr = cmp.Or(firstErr, err)
		return n
	}
	s.ParseLimit = int64(number("TENON_PARSE_LIMIT_MB", defaultParseLimitMB, maxParseLimitMB) * (1 << 20))
	s.JournalExpiry = time.Duration(number("TENON_JOURNAL_HOURS", defaultJournalHours, 876000) * float64(time.Hour))
	switch value := os.Getenv("TENON_WATCH"); value {
	case "", "on":
	case "off":
		s.Watch = false
	default:
		return failure.New(failure.InvalidInput, "TENON_WATCH is %q; it must be on or off", value)
	}
	return firstErr
}

// IdleAfter returns how long a server waits for a call before it gives its memory
// back, or zero if the environment does not say.
func IdleAfter() (time.Duration, error) {
	seconds, err := numberIn("TENON_IDLE_SECONDS", 0, maxIdleSeconds)
	return time.Duration(seconds * float64(time.Second)), err
}

// numberIn reads a positive number from a variable. One that is unset or wrong gives the fallback.
func numberIn(name string, fallback, most float64) (float64, error) {
	value := os.Getenv(name)
	if value == "" {
		return fallback, nil
	}
	if n, err := strconv.ParseFloat(value, 64); err == nil && n > 0 && n <= most {
		return n, nil
	}
	return fallback, failure.New(failure.InvalidInput, "%s is %q; it must be a number above 0 and at most %g", name, value, most)
}
