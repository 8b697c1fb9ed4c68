package main

import (
	"bytes"
	"os"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/testscript"

	vendorwasm "tenon/vendor-wasm"
)

// writeModule is "module GRAMMAR FILE [OLD NEW]". It writes a built-in grammar's
// module, as `tenon grammar build` would, with the first OLD replaced.
func writeModule(script *testscript.TestScript, _ bool, args []string) {
	compressed, err := vendorwasm.Compressed(args[0])
	script.Check(err)
	decoder, err := zstd.NewReader(nil)
	script.Check(err)
	defer decoder.Close()
	module, err := decoder.DecodeAll(compressed, nil)
	script.Check(err)
	if len(args) == 4 {
		module = bytes.Replace(module, []byte(args[2]), []byte(args[3]), 1)
	}
	script.Check(os.WriteFile(script.MkAbs(args[1]), module, 0o644))
}
