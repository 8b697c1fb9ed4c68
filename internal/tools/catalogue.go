package tools

import (
	"slices"
	"strings"

	"tenon/internal/failure"
)

// Catalogue returns every tool, in the order of the reference.
func Catalogue() []*Tool {
	return []*Tool{
		overviewTool,
		findTool,
		readTool,
		graphTool,
		auditTool,
		editTool,
		historyTool,
		checkTool,
		runTool,
		taskTool,
		memoryTool,
		adminTool,
	}
}

// Profile names a group of tools that a server can offer or hide.
type Profile string

// The profiles.
const (
	ProfileRead   Profile = "read"
	ProfileEdit   Profile = "edit"
	ProfileExec   Profile = "exec"
	ProfileTask   Profile = "task"
	ProfileMemory Profile = "memory"
	ProfileAdmin  Profile = "admin"
)

var allProfiles = []Profile{ProfileRead, ProfileEdit, ProfileExec, ProfileTask, ProfileMemory, ProfileAdmin}

// ProfileNames lists what Options.Profiles may hold.
func ProfileNames() []string {
	var names []string
	for _, profile := range allProfiles {
		names = append(names, string(profile))
	}
	return append(names, "all")
}

func parseProfiles(names []string) ([]Profile, error) {
	var profiles []Profile
	for _, name := range names {
		if !slices.Contains(ProfileNames(), name) {
			return nil, failure.New(failure.InvalidInput, "unknown profile %q; use %s", name, strings.Join(ProfileNames(), ", "))
		}
		profiles = append(profiles, Profile(name))
	}
	if len(names) == 0 || slices.Contains(names, "all") {
		return allProfiles, nil
	}
	return profiles, nil
}
