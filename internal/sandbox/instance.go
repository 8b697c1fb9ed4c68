package sandbox

import (
	"context"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"tenon/internal/syntax"
)

type instance struct {
	module         api.Module
	reserve, entry api.Function
	grammar        *syntax.Grammar
}

func instantiate(runtime wazero.Runtime, compiled wazero.CompiledModule, name string) (*instance, error) {
	ctx := context.Background()
	module, err := runtime.InstantiateModule(ctx, compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize"))
	if err != nil {
		return nil, err
	}
	in := &instance{module: module, reserve: module.ExportedFunction("reserve"), entry: module.ExportedFunction("parse"), grammar: &syntax.Grammar{Name: name}}
	at, err := module.ExportedFunction("describe").Call(ctx)
	if err != nil {
		return nil, err
	}
	text, _, ok := in.array(uint32(at[0]), 1)
	if !ok {
		return nil, errors.New("its names lie outside its memory")
	}
	for entry := range strings.SplitSeq(string(text), "\x00") {
		switch {
		case entry == "":
		case entry[0] == 'f':
			in.grammar.Fields = append(in.grammar.Fields, entry[1:])
		default:
			in.grammar.Kinds = append(in.grammar.Kinds, syntax.Kind{Name: entry[1:], Named: entry[0] == 'n'})
		}
	}
	return in, nil
}

func (in *instance) array(at, size uint32) ([]byte, uint32, bool) {
	header, ok := in.module.Memory().Read(at, 8)
	if !ok {
		return nil, 0, false
	}
	count := binary.LittleEndian.Uint32(header[4:])
	data, ok := in.module.Memory().Read(binary.LittleEndian.Uint32(header), count*size)
	return data, count, ok
}

func (in *instance) parse(ctx context.Context, source []byte) (*syntax.Tree, *Fault) {
	at, err := in.reserve.Call(ctx, uint64(len(source)))
	if err == nil {
		in.module.Memory().Write(uint32(at[0]), source)
		at, err = in.entry.Call(ctx, uint64(len(source)), 0)
	}
	if err != nil {
		return nil, &Fault{Cause: Trapped, Reason: "the parser crashed", err: err}
	}
	data, _, _ := in.array(uint32(at[0]), 16)
	records := make([]syntax.Record, len(data)/16)
	for i := range records {
		r, le := data[i*16:][:16], binary.LittleEndian
		records[i] = syntax.Record{Start: le.Uint32(r), End: le.Uint32(r[4:]), Size: le.Uint32(r[8:]), Kind: le.Uint16(r[12:]), Field: r[14], Flags: syntax.Flags(r[15])}
	}
	tree, err := syntax.NewTree(in.grammar, source, records)
	if err != nil {
		return nil, &Fault{Cause: BadTree, Reason: "the parser returned a " + err.Error(), err: err}
	}
	return tree, nil
}
