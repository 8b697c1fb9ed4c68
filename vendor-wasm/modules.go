// Package vendorwasm embeds the built modules. `make wasm` writes every other
// file in this folder.
package vendorwasm

import (
	"embed"
	"strings"
)

//go:embed *.wasm.zst
var modules embed.FS

//go:embed checksums.txt
var checksums string

// Sources is a zip archive of the C that every module holds besides its grammar.
//
//go:embed sources.zip
var Sources []byte

// Compressed returns a grammar's module, compressed with zstd.
func Compressed(grammar string) ([]byte, error) {
	return modules.ReadFile(grammar + ".wasm.zst")
}

// Checksum returns the SHA-256 of a grammar's module, or "" if it has none.
func Checksum(grammar string) string {
	for line := range strings.Lines(checksums) {
		sum, file, _ := strings.Cut(line, "  ")
		if strings.TrimSuffix(file, ".wasm\n") == grammar {
			return sum
		}
	}
	return ""
}
