package main

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"

	"tenon/grammars"
)

// addLicences adds the licence of all that is linked into the modules. The
// first pin is the runtime's.
func addLicences(files map[string][]byte, pins []grammars.Pin) error {
	lib, err := zigLibraryDir()
	if err != nil {
		return err
	}
	sources := map[string]string{
		"icu":           sourceDir(pins[0]) + "/src/unicode/LICENSE",
		"wasi-libc":     filepath.Join(lib, "libc/wasi/LICENSE"),
		"wasi-libc-mit": filepath.Join(lib, "libc/wasi/LICENSE-MIT"),
		"cloudlibc":     filepath.Join(lib, "libc/wasi/libc-bottom-half/cloudlibc/LICENSE"),
		"musl":          filepath.Join(lib, "libc/musl/COPYRIGHT"),
		// An installed zig lacks its own licence, so the copy from its source is kept.
		"zig": outputDir + "/licenses/zig.txt",
	}
	for _, pin := range pins {
		sources[path.Base(pin.Package)] = packageDir(pin) + "/LICENSE"
	}
	for name, source := range sources {
		if files[outputDir+"/licenses/"+name+".txt"], err = os.ReadFile(source); err != nil {
			return err
		}
	}
	return nil
}

func zigLibraryDir() (string, error) {
	env, err := run("zig", "env")
	if err != nil {
		return "", err
	}
	match := regexp.MustCompile(`\.lib_dir = (".*")`).FindStringSubmatch(env)
	if match == nil {
		return "", errors.New("`zig env` names no lib_dir")
	}
	return strconv.Unquote(match[1])
}
