package meter

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

const (
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0B
	opBr           = 0x0C
	opBrIf         = 0x0D
	opBrTable      = 0x0E
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstLoad    = 0x28
	opLastStore    = 0x3E
	opMemorySize   = 0x3F
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opFirstNumeric = 0x45
	opI64LessS     = 0x53
	opI32ShiftU    = 0x76
	opI64Add       = 0x7C
	opI64Sub       = 0x7D
	opI64ExtendU   = 0xAD
	opLastNumeric  = 0xC4
	opPrefixed     = 0xFC

	lastSaturatingCast = 7
	memoryCopy         = 10
	memoryFill         = 11

	typeI32, typeI64, typeNone, mutable = 0x7F, 0x7E, 0x40, 1
)

// plainOps have no immediates: unreachable, nop, else, end, return, drop, select.
var plainOps = []byte{0x00, 0x01, 0x05, opEnd, 0x0F, 0x1A, 0x1B}

// addedGlobals declares the countdown, and room to keep a length.
var addedGlobals = []byte{typeI64, mutable, opI64Const, 0, opEnd, typeI32, mutable, opI32Const, 0, opEnd}

// countdown holds the instructions that are inserted.
type countdown struct {
	ownGlobals uint64
	tick       []byte
	bulkTick   []byte // expects a length on the stack, and leaves it there
}

func newCountdown(ownGlobals uint64) *countdown {
	op := func(code byte, index uint64) []byte { return binary.AppendUvarint([]byte{code}, index) }
	get, set := op(opGlobalGet, ownGlobals), op(opGlobalSet, ownGlobals)
	getLength, setLength := op(opGlobalGet, ownGlobals+1), op(opGlobalSet, ownGlobals+1)
	ifSpent := slices.Concat(get, []byte{opI64Const, 0, opI64LessS, opIf, typeNone})
	refuel := []byte{opCall, 0, opI64ExtendU}
	return &countdown{
		ownGlobals: ownGlobals,
		tick:       slices.Concat(get, []byte{opI64Const, 1, opI64Sub}, set, ifSpent, refuel, set, []byte{opEnd}),
		// One length can be worth many refuellings.
		bulkTick: slices.Concat(
			setLength, get, getLength, []byte{opI32Const, 4, opI32ShiftU, opI64ExtendU, opI64Sub}, set,
			[]byte{opLoop, typeNone}, ifSpent, refuel, get, []byte{opI64Add}, set, []byte{opBr, 1, opEnd, opEnd},
			getLength),
	}
}

func (c *countdown) rewriteCode(section *reader) []byte {
	count := section.number()
	out := binary.AppendUvarint(make([]byte, 0, len(section.data)*9/8), count)
	var body []byte
	for ; count > 0 && section.err == nil; count-- {
		function := reader{data: section.sized()}
		body = c.rewriteFunction(body[:0], &function)
		if function.err != nil {
			section.fail(function.err)
		}
		out = appendSized(out, body)
	}
	return out
}

func (c *countdown) rewriteFunction(out []byte, in *reader) []byte {
	rest := in.data
	flush := func() {
		out = append(out, rest[:len(rest)-len(in.data)]...)
		rest = in.data
	}
	for groups := in.number(); groups > 0 && in.err == nil; groups-- {
		in.number()
		in.byte()
	}
	flush()
	entry, calls := len(out), false
	for len(in.data) > 0 {
		before := in.data
		switch op, isBulk := c.skipInstruction(in); {
		case op == opLoop:
			flush()
			out = append(out, c.tick...)
		case op == opCall || op == opCallIndirect:
			calls = true
		case isBulk:
			out = append(append(out, rest[:len(rest)-len(before)]...), c.bulkTick...)
			rest = before
		}
	}
	flush()
	if calls {
		out = slices.Insert(out, entry, c.tick...)
	}
	return out
}

// skipInstruction reads one instruction. It refuses any that it does not know,
// since after a misread length it could overlook a loop.
func (c *countdown) skipInstruction(in *reader) (op byte, isBulk bool) {
	switch op = in.byte(); {
	case op >= opFirstNumeric && op <= opLastNumeric:
	case op >= opLocalGet && op <= opLocalTee, op == opI32Const, op == opI64Const, op == opBr, op == opBrIf,
		op == opBlock, op == opLoop, op == opIf, op == opCall, op == opMemorySize, op == opMemoryGrow:
		in.number()
	case op >= opFirstLoad && op <= opLastStore, op == opCallIndirect:
		in.number()
		in.number()
	case op == opGlobalGet || op == opGlobalSet:
		if in.number() >= c.ownGlobals {
			in.fail(errors.New("the module uses a global that it does not declare"))
		}
	case op == opBrTable:
		for labels := in.number(); labels > 0 && in.err == nil; labels-- {
			in.number()
		}
		in.number()
	case op == opF32Const:
		in.take(4)
	case op == opF64Const:
		in.take(8)
	case op == opPrefixed:
		return op, skipPrefixed(in)
	case !slices.Contains(plainOps, op):
		in.fail(fmt.Errorf("the module uses the unsupported instruction %#x", op))
	}
	return op, false
}

func skipPrefixed(in *reader) (isBulk bool) {
	switch op := in.number(); {
	case op <= lastSaturatingCast:
		return false
	case op == memoryCopy:
		in.number()
		in.number()
	case op == memoryFill:
		in.number()
	default:
		in.fail(fmt.Errorf("the module uses the unsupported instruction %#x %d", opPrefixed, op))
	}
	return true
}
