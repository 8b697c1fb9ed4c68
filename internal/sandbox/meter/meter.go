// Package meter rewrites a WebAssembly module so that it cannot run for long
// without calling its host.
package meter

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	importSection = 2
	globalSection = 6
	codeSection   = 10
)

// ErrImports is wrapped by the error for a module with unexpected imports.
var ErrImports = errors.New("unexpected import")

var header = []byte("\x00asm\x01\x00\x00\x00")

// Rewrite adds a countdown to a module. It ticks at the head of every loop, on
// entry to every function that calls another, and for every 16 bytes that an
// instruction copies or fills. When it runs out the module calls its import,
// which returns the next number of ticks as an i32, or traps.
//
// The module must import that function and nothing else, have a global, and use
// no vector, table, thread, tail call or exception instructions.
func Rewrite(module []byte, importModule, importName string) ([]byte, error) {
	sections, ok := bytes.CutPrefix(module, header)
	if !ok {
		return nil, errors.New("not a WebAssembly module")
	}
	out := append(make([]byte, 0, len(module)+len(module)/8), header...)
	var hasImport bool
	var counter *countdown
	for in := (reader{data: sections}); len(in.data) > 0; {
		id := in.byte()
		section := reader{data: in.sized()}
		body := section.data
		switch id {
		case importSection:
			if err := checkImports(&section, importModule, importName); err != nil {
				return nil, err
			}
			hasImport = true
		case globalSection:
			count := section.number()
			counter = newCountdown(count)
			body = append(binary.AppendUvarint(nil, count+2), section.data...)
			body = append(body, addedGlobals...)
		case codeSection:
			if !hasImport || counter == nil {
				return nil, fmt.Errorf("the module must import %s.%s and have a global", importModule, importName)
			}
			body = counter.rewriteCode(&section)
		}
		if err := cmp.Or(in.err, section.err); err != nil {
			return nil, err
		}
		out = appendSized(append(out, id), body)
	}
	return out, nil
}

func checkImports(section *reader, wantModule, wantName string) error {
	const functionKind = 0
	count := section.number()
	if count == 0 {
		return fmt.Errorf("the module must import %s.%s", wantModule, wantName)
	}
	for i := uint64(0); i < count && section.err == nil; i++ {
		module, name := string(section.sized()), string(section.sized())
		if i > 0 || module != wantModule || name != wantName || section.byte() != functionKind {
			return fmt.Errorf("%w %.80q", ErrImports, module+"."+name)
		}
		section.number()
	}
	return section.err
}

func appendSized(out, data []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(data))), data...)
}

// reader consumes a module's bytes. After an error it is empty and yields zeros.
type reader struct {
	data []byte
	err  error
}

var errTruncated = errors.New("the module is cut short")

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.data = nil
}

func (r *reader) take(n uint64) []byte {
	if n > uint64(len(r.data)) {
		r.fail(errTruncated)
		return nil
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) byte() byte {
	if b := r.take(1); len(b) == 1 {
		return b[0]
	}
	return 0
}

// number reads a LEB128 number. The value of a signed one is meaningless.
func (r *reader) number() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := r.byte()
		n |= uint64(b&0x7F) << shift
		if b < 0x80 {
			return n
		}
	}
}

func (r *reader) sized() []byte { return r.take(r.number()) }
