package irtest

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/test/irtest/replay"
)

// memory is the objects that some arguments reach. Objects that overlap share a block.
type memory struct {
	places map[*interp.Object]replay.Word
	sizes  []int // by block
}

func memoryOf(args []interp.Value) memory {
	var objects []*interp.Object
	var reach func(interp.Value)
	reach = func(p interp.Value) {
		if p.Object != nil && !slices.Contains(objects, p.Object) {
			objects = append(objects, p.Object)
			for _, inner := range p.Object.Pointers() {
				reach(inner)
			}
		}
	}
	for _, arg := range args {
		reach(arg)
	}
	start := func(o *interp.Object) int64 { return interp.Slice(o.Bytes).Address() }
	slices.SortStableFunc(objects, func(a, b *interp.Object) int { return cmp.Compare(start(a), start(b)) })
	m := memory{places: map[*interp.Object]replay.Word{}}
	var base, end int64
	for _, o := range objects {
		if start(o) >= end {
			base = start(o)
			m.sizes = append(m.sizes, 0)
		}
		block := len(m.sizes) - 1
		end = max(end, start(o)+int64(len(o.Bytes)))
		m.sizes[block] = int(end - base)
		m.places[o] = replay.Word{IsPointer: true, Block: block, Bits: uint64(start(o) - base)}
	}
	return m
}

func (m memory) word(v interp.Value) replay.Word {
	w := m.places[v.Object]
	w.Bits += v.Lanes[0]
	return w
}

// snapshot copies the blocks, with zeros for pointers.
func (m memory) snapshot() []replay.Block {
	blocks := make([]replay.Block, len(m.sizes))
	for i, size := range m.sizes {
		blocks[i] = replay.Block{Bytes: make([]byte, size), Pointers: map[int]replay.Word{}}
	}
	for o, at := range m.places {
		block := blocks[at.Block]
		copy(block.Bytes[at.Bits:], o.Bytes)
		for offset, p := range o.Pointers() {
			block.Pointers[int(at.Bits)+int(offset)] = m.word(p)
		}
	}
	for _, block := range blocks {
		for offset := range block.Pointers {
			clear(block.Bytes[offset:][:8])
		}
	}
	return blocks
}

func (m memory) restore(blocks []replay.Block) {
	for o, at := range m.places {
		copy(o.Bytes, blocks[at.Block].Bytes[at.Bits:])
		clear(o.NaNs)
	}
	for o := range m.places {
		for offset, p := range o.Pointers() {
			o.SetPointer(offset, p)
		}
	}
}

// record interprets f, and leaves the memory of args as it was.
func record(f *ir.Func, args []interp.Value) (replay.Call, error) {
	m := memoryOf(args)
	call := replay.Call{Memory: m.snapshot()}
	defer m.restore(call.Memory)
	for i, arg := range args {
		w := m.word(arg)
		w.Bits = f.Body.Params[i].Type.Kind.Wrap(w.Bits)
		call.Args = append(call.Args, w)
	}
	want := &call.Want
	results, err := interp.Run(f, args...)
	if p, ok := errors.AsType[*interp.Panic](err); ok {
		want.Panic, err = []int{int(p.Site), int(p.A), int(p.B)}, nil
	}
	for _, block := range m.snapshot() {
		want.Memory = append(want.Memory, block.Bytes)
	}
	for o, at := range m.places {
		for offset, k := range o.NaNs {
			want.NaNs = append(want.NaNs, replay.NaN{Block: at.Block, Offset: int(at.Bits) + int(offset), Size: k.Size()})
		}
	}
	packed := make([]byte, 8*len(f.Body.Out))
	for i, result := range results {
		binary.LittleEndian.PutUint64(packed[8*i:], result.Lanes[0])
		if k := f.Body.Out[i].Type.Kind; k.IsFloat() && math.IsNaN(k.Float(result.Lanes[0])) {
			want.NaNs = append(want.NaNs, replay.NaN{Block: len(m.sizes), Offset: 8 * i, Size: k.Size()})
		}
	}
	want.Memory = append(want.Memory, packed)
	return call, err
}
