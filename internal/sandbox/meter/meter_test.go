package meter

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
)

func section(id byte, body ...byte) []byte { return appendSized([]byte{id}, body) }

const hostImport = "\x04host\x06refuel\x00\x00"

// moduleWith returns a module with one page, one global and an exported
// function `run`, which has one local and returns an i32.
func moduleWith(imports []string, code ...byte) []byte {
	return slices.Concat(header,
		section(1, 1, 0x60, 0, 1, typeI32),
		section(importSection, append([]byte{byte(len(imports))}, strings.Join(imports, "")...)...),
		section(3, 1, 0),
		section(5, 1, 0, 1),
		section(globalSection, 1, typeI32, mutable, opI32Const, 0, opEnd),
		section(7, 1, 3, 'r', 'u', 'n', 0, 1),
		section(codeSection, appendSized([]byte{1}, slices.Concat([]byte{1, 1, typeI32}, code, []byte{opEnd}))...))
}

const opI32Add, opI32LessU = 0x6A, 0x49

// countTo50 loops 50 times. The constants hold bytes that look like a loop.
var countTo50 = []byte{
	opF64Const, opLoop, opLoop, opLoop, opLoop, opLoop, opLoop, opLoop, opLoop, 0x1A,
	opI32Const, opLoop, 0x1A,
	opLoop, typeNone,
	opLocalGet, 0, opI32Const, 1, opI32Add, opLocalTee, 0, opI32Const, 50, opI32LessU, opBrIf, 0,
	opEnd,
	opLocalGet, 0,
}

func TestTicks(t *testing.T) {
	for _, test := range []struct {
		name            string
		code            []byte
		result, refuels int
	}{
		{"straight code is free", []byte{opI32Const, 7}, 7, 0},
		{"a loop ticks each turn", countTo50, 50, 5},
		{"a fill ticks by its length", []byte{
			opI32Const, 0, opI32Const, 9, opI32Const, 0xA0, 0x0B /* 1440 */, opPrefixed, memoryFill, 0,
			opI32Const, 0x9F, 0x0B, 0x2D /* load a byte */, 0, 0,
		}, 9, 10},
		{"a function that calls ticks on entry", []byte{opCall, 0}, 9, 2},
	} {
		t.Run(test.name, func(t *testing.T) {
			metered, err := Rewrite(moduleWith([]string{hostImport}, test.code...), "host", "refuel")
			if err != nil {
				t.Fatal(err)
			}
			ctx, refuels := context.Background(), 0
			runtime := wazero.NewRuntime(ctx)
			defer runtime.Close(ctx)
			refuel := func() int32 { refuels++; return 9 }
			if _, err := runtime.NewHostModuleBuilder("host").NewFunctionBuilder().WithFunc(refuel).Export("refuel").Instantiate(ctx); err != nil {
				t.Fatal(err)
			}
			guest, err := runtime.Instantiate(ctx, metered)
			if err != nil {
				t.Fatal(err)
			}
			results, err := guest.ExportedFunction("run").Call(ctx)
			if err != nil || int(results[0]) != test.result || refuels != test.refuels {
				t.Errorf("got %v after %d refuels (%v), want %d after %d", results, refuels, err, test.result, test.refuels)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	host := []string{hostImport}
	for want, module := range map[string][]byte{
		`unexpected import "env.clock"`:   moduleWith([]string{hostImport, "\x03env\x05clock\x00\x00"}, opI32Const, 0),
		`unexpected import "host.refuel"`: moduleWith([]string{"\x04host\x06refuel\x02\x00\x01"}, opI32Const, 0), // a memory
		"must import host.refuel":         moduleWith(nil, opI32Const, 0),
		"global that it does not declare": moduleWith(host, opI64Const, 63, opGlobalSet, 1, opI32Const, 0), // the countdown
		"unsupported instruction 0x12":    moduleWith(host, 0x12, 1),                                       // a tail call
		"unsupported instruction 0xfc 17": moduleWith(host, opPrefixed, 17, 0),                             // a table fill
	} {
		_, err := Rewrite(module, "host", "refuel")
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrImports) != strings.HasPrefix(want, "unexpected") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	f.Add(moduleWith([]string{hostImport}, countTo50...))
	f.Add(moduleWith([]string{hostImport}, opBlock, typeNone, opI32Const, 0, opBrTable, 1, 0, 0, opEnd, opCall, 0))
	f.Fuzz(func(t *testing.T, module []byte) {
		before := bytes.Clone(module)
		metered, err := Rewrite(module, "host", "refuel")
		if !bytes.Equal(module, before) {
			t.Fatal("the input was changed")
		}
		if err != nil {
			return
		}
		if _, err := Rewrite(metered, "host", "refuel"); errors.Is(err, errTruncated) {
			t.Errorf("the output cannot be read: %v", err)
		}
	})
}
