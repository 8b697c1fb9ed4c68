package process

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

const onWindows = runtime.GOOS == "windows"

// Env is a list of NAME=value. Its methods return copies.
type Env []string

// essentials say who the user is and where things are. None holds a credential.
var essentials = strings.Fields(`
	PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TZ TMPDIR TEMP TMP
	XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME LD_LIBRARY_PATH SSL_CERT_FILE SSL_CERT_DIR
	SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA
	PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS INCLUDE LIB
	GOROOT GOPATH GOCACHE GOMODCACHE GOENV GOFLAGS GOTOOLCHAIN GOEXPERIMENT CGO_ENABLED
	CARGO_HOME CARGO_TARGET_DIR RUSTUP_HOME RUSTUP_TOOLCHAIN RUSTFLAGS
	JAVA_HOME MAVEN_HOME GRADLE_USER_HOME ANDROID_HOME PUB_CACHE FLUTTER_ROOT
	VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION PYTHONPATH
	NODE_PATH NVM_DIR VOLTA_HOME PNPM_HOME COREPACK_HOME ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR
	CC CXX PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR`)

// Environment returns this process's environment: all of it, or its essentials.
// Colour is turned off in both.
func Environment(inherit bool) Env {
	env := slices.DeleteFunc(Env(os.Environ()), func(entry string) bool {
		return !inherit && !slices.ContainsFunc(essentials, func(name string) bool { return sets(entry, name) })
	})
	return env.Without("FORCE_COLOR").With("NO_COLOR=1", "TERM=dumb")
}

func sets(entry, name string) bool {
	key, _, _ := strings.Cut(entry, "=")
	return key == name || onWindows && strings.EqualFold(key, name)
}

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	for _, entry := range e {
		if sets(entry, name) {
			_, value, _ := strings.Cut(entry, "=")
			return value
		}
	}
	return ""
}

// With sets variables.
func (e Env) With(entries ...string) Env {
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry, "=")
		e = append(e.Without(name), entry)
	}
	return e
}

// Without unsets variables.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return sets(entry, name) })
	})
}

// Prepending puts folders at the head of a list such as PATH.
func (e Env) Prepending(name string, dirs ...string) Env {
	if len(dirs) == 0 {
		return e
	}
	if rest := e.Get(name); rest != "" {
		dirs = append(slices.Clip(dirs), rest)
	}
	return e.With(name + "=" + strings.Join(dirs, string(os.PathListSeparator)))
}
