package tools

import "runtime/debug"

// version is set by a release build, with -ldflags "-X tenon/internal/tools.version=1.2.3".
var version string

// Version names this build.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
