package sandbox

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"tenon/internal/syntax"
)

const recordSize = 16

// instance is one running guest, for one parse at a time. wasm/guest.c has the
// other side of its calls.
type instance struct {
	module         api.Module
	memory         *linearMemory
	reserve, entry api.Function
	// stretched is the channel in which it has put a token for being kept after a large source, or nil.
	stretched chan struct{}
}

// instantiate starts a guest. The context must carry an allowance.
func instantiate(ctx context.Context, m *module) (*instance, error) {
	memory := &linearMemory{limit: baseMemory}
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize")
	guest, err := m.runtime.InstantiateModule(experimental.WithMemoryAllocator(ctx, memory), m.compiled, config)
	if err != nil {
		memory.Free()
		return nil, err
	}
	return &instance{module: guest, memory: memory, reserve: guest.ExportedFunction("reserve"), entry: guest.ExportedFunction("parse")}, nil
}

func (in *instance) close() {
	_ = in.module.Close(context.Background()) // fails only in closing files, and a guest has none
	if in.stretched != nil {
		<-in.stretched
	}
}

// mayStay reports whether the memory that a source has left it with is worth keeping.
func (in *instance) mayStay(sourceSize int, stretched chan struct{}) bool {
	if in.module.Memory().Size() > swollenMemory || in.memory.leave != nil {
		return false
	}
	if sourceSize > stretchingSource && in.stretched == nil {
		select {
		case stretched <- struct{}{}:
			in.stretched = stretched
		default:
			return false
		}
	}
	return true
}

// array returns the items that a guest describes by their address and number.
// The bytes are the guest's own.
func (in *instance) array(at uint64, itemSize uint64) ([]byte, bool) {
	header, ok := in.module.Memory().Read(uint32(at), 8)
	if !ok {
		return nil, false
	}
	size := uint64(binary.LittleEndian.Uint32(header[4:])) * itemSize
	if size > maxMemory {
		return nil, false
	}
	return in.module.Memory().Read(binary.LittleEndian.Uint32(header), uint32(size))
}

// describe asks the guest for the names of its kinds and fields.
func (in *instance) describe(ctx context.Context, name string) (*syntax.Grammar, error) {
	at, err := in.module.ExportedFunction("describe").Call(ctx)
	if err != nil {
		return nil, err
	}
	names, ok := in.array(at[0], 1)
	if !ok || len(names) > megabyte {
		return nil, errors.New("the module does not name its kinds")
	}
	grammar := &syntax.Grammar{Name: name}
	for entry := range strings.SplitSeq(string(names), "\x00") {
		switch {
		case entry == "":
		case entry[0] == 'f':
			grammar.Fields = append(grammar.Fields, entry[1:])
		default:
			grammar.Kinds = append(grammar.Kinds, syntax.Kind{Name: entry[1:], Named: entry[0] == 'n'})
		}
	}
	if len(grammar.Fields) == 0 || len(grammar.Fields) > 256 {
		return nil, fmt.Errorf("the grammar has %d fields; a tree can tell 255 apart", len(grammar.Fields)-1)
	}
	return grammar, nil
}

// parse makes one attempt. After a fault the instance must be closed.
func (in *instance) parse(ctx context.Context, limits *allowance, grammar *syntax.Grammar, source []byte, batch bool) (*syntax.Tree, *Fault) {
	in.memory.limit = memoryFor(len(source))
	in.memory.awaitRoom = func() func() { return limits.awaitRoom(ctx) }
	at, err := in.call(ctx, source, batch)
	in.memory.awaitRoom = nil
	if err != nil || limits.fault != nil {
		return nil, in.explain(limits, err)
	}
	data, ok := in.array(at, recordSize)
	if !ok {
		return nil, &Fault{Cause: BadTree, Reason: "the parser returned a tree that lies outside its memory"}
	}
	tree, err := syntax.NewTree(grammar, source, decodeRecords(data))
	if err != nil {
		return nil, badTree(err)
	}
	return tree, nil
}

func (in *instance) call(ctx context.Context, source []byte, batch bool) (answerAt uint64, err error) {
	stack := []uint64{uint64(len(source)), 0}
	if err := in.reserve.CallWithStack(ctx, stack); err != nil {
		return 0, err
	}
	if !in.module.Memory().Write(uint32(stack[0]), source) {
		return 0, errors.New("no room for the source")
	}
	stack[0], stack[1] = uint64(len(source)), 0
	if batch {
		stack[1] = 1
	}
	err = in.entry.CallWithStack(ctx, stack)
	return stack[0], err
}

// explain says why a call failed.
func (in *instance) explain(limits *allowance, err error) *Fault {
	switch {
	case limits.fault != nil:
		return limits.fault
	case in.memory.err != nil:
		return &Fault{Cause: Unavailable, Reason: "the system has too little memory for the parser", err: in.memory.err}
	case in.memory.overflow:
		return &Fault{Cause: OutOfMemory, Reason: fmt.Sprintf("the parser needed more than %d MB of memory", in.memory.limit/megabyte)}
	}
	what, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "wasm error: "), "\n")
	return &Fault{Cause: Trapped, Reason: "the parser crashed (" + what + ")", err: err}
}

func decodeRecords(data []byte) []syntax.Record {
	records := make([]syntax.Record, len(data)/recordSize)
	for i := range records {
		r := data[i*recordSize:][:recordSize]
		records[i] = syntax.Record{
			Start: binary.LittleEndian.Uint32(r),
			End:   binary.LittleEndian.Uint32(r[4:]),
			Size:  binary.LittleEndian.Uint32(r[8:]),
			Kind:  binary.LittleEndian.Uint16(r[12:]),
			Field: r[14],
			Flags: syntax.Flags(r[15]),
		}
	}
	return records
}
