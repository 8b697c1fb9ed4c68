package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"strings"

	"tenon/grammars"
	"tenon/internal/sandbox/toolchain"
)

// fingerprint lists all that decides the modules' bytes, an input a line. A
// grammar's file patterns and its batch switch are no part of that.
func fingerprint(repository fs.FS, specs []grammars.Spec) (string, error) {
	var out strings.Builder
	fmt.Fprintf(&out, "zig %s %s\n", toolchain.ZigVersion, strings.Join(toolchain.Flags(), " "))
	for _, spec := range specs {
		fmt.Fprintf(&out, "grammars/%s %s@%s %s %s\n", spec.Name, spec.Package, spec.Version, spec.Source, spec.Integrity)
		for _, repair := range spec.Repairs {
			fmt.Fprintf(&out, "grammars/%s %q\n", spec.Name, repair)
		}
	}
	err := fs.WalkDir(repository, guestDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		data, err := fs.ReadFile(repository, path)
		fmt.Fprintf(&out, "%s %x\n", path, sha256.Sum256(data))
		return err
	})
	return out.String(), err
}
