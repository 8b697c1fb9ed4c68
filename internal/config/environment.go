package config

import (
	"os"
	"strconv"
	"time"

	"tenon/internal/failure"
)

// formerNames are other servers' variables that mean what one of Tenon's does.
var formerNames = map[string]string{
	"TENON_CACHE_DAYS":        "MALONG_WS_GC_DAYS",
	"TENON_SHUTDOWN_GRACE_MS": "MCP_SHUTDOWN_GRACE_MS",
	"TENON_TASK_HOURS":        "MCP_SESSION_TTL_HOURS",
	"TENON_PROFILES_DIR":      "MCP_PROMPTS_DIR",
	"TENON_REVIEW_PROFILE":    "MCP_DEFAULT_PROMPT_PROFILE",
	"TENON_PRINCIPAL_TOKEN":   "MCP_PRINCIPAL_TOKEN",
}

// Variable returns the value of one of Tenon's variables or, if that is empty, of the other
// server's that it stands for; and the name that was read, for messages.
func Variable(name string) (value, from string) {
	if former := formerNames[name]; os.Getenv(name) == "" && os.Getenv(former) != "" {
		name = former
	}
	return os.Getenv(name), name
}

// IsOn reports whether a variable that is a switch is set. A value that is not plainly off is on.
func IsOn(name string) bool {
	value := os.Getenv(name)
	on, err := strconv.ParseBool(value)
	return on || err != nil && value != "" && value != "off" && value != "no"
}

// MostDays is the longest time that can be set, and fits a time.Duration.
const MostDays = 36500

// CacheDays returns for how many days a cache must be idle before cleanup removes it. Zero means never.
func CacheDays() (float64, error) {
	const defaultDays = 14
	value, name := Variable("TENON_CACHE_DAYS")
	if value == "" {
		return defaultDays, nil
	}
	if days, err := strconv.ParseFloat(value, 64); err == nil && (days == 0 || days >= 1 && days <= MostDays) {
		return days, nil
	}
	return 0, failure.New(failure.InvalidInput, "%s is %q; it must be from 1 to %d, or 0 for never", name, value, MostDays)
}

// ShutdownGrace returns how long running calls may go on after a server is told to stop.
func ShutdownGrace() (time.Duration, error) {
	const defaultMS, mostMS = 2000, 300_000
	value, name := Variable("TENON_SHUTDOWN_GRACE_MS")
	if value == "" {
		return defaultMS * time.Millisecond, nil
	}
	if ms, err := strconv.Atoi(value); err == nil && ms >= 0 && ms <= mostMS {
		return max(time.Duration(ms)*time.Millisecond, time.Nanosecond), nil // zero would read as unset
	}
	return 0, failure.New(failure.InvalidInput, "%s is %q; it must be a whole number from 0 to %d", name, value, mostMS)
}
