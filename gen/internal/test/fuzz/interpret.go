package fuzz

import (
	"errors"
	"fmt"
	"go/types"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/test/irtest"
	"github.com/lanes/lanes/internal/groupframe"
)

// run is one interpreted call.
type run struct {
	n      int
	random *rand.Rand

	memory   []*interp.Object // what the arguments point to, then the results
	panicked bool
	fault    error
}

// interpret calls f, a stage of the kernel, with arguments that depend only on n.
func (k *Kernel) interpret(f *ir.Func, perItem bool, sig *types.Signature, flat []front.Arg, n int) run {
	r := run{n: n, random: rand.New(rand.NewPCG(k.Seed, uint64(n)))}
	var frame groupframe.Frame
	if k.isItem {
		frame, r.n = k.box(n)
	}
	parts := map[int]map[front.Part]interp.Value{}
	var args []interp.Value
	for _, arg := range flat {
		if arg.Part == front.Frame {
			continue
		}
		if parts[arg.Index] == nil {
			param := sig.Params().At(arg.Index)
			i := slices.IndexFunc(k.params, func(p *named) bool { return p.name == param.Name() })
			parts[arg.Index] = r.argument(param.Type(), k.params[i].shape)
		}
		args = append(args, parts[arg.Index][arg.Part])
	}
	var results []interp.Value
	switch machine := (interp.Machine{}); {
	case perItem:
		r.fault = machine.RunItems(f, frame, args...)
	case k.isItem:
		r.fault = machine.RunBox(f, frame, args...)
	default:
		results, r.fault = machine.Run(f, args...)
	}
	if _, r.panicked = errors.AsType[*interp.Panic](r.fault); r.panicked {
		r.fault = nil
	}
	for i, result := range results {
		kind := f.Body.Out[i].Type.Kind
		held := irtest.Buffer(kind, result.Lanes).Object
		if kind.IsFloat() {
			held.NaNs[0] = kind
		}
		r.memory = append(r.memory, held)
	}
	return r
}

// box returns the only box of a range, and its items. It is partial unless n is large.
func (k *Kernel) box(n int) (frame groupframe.Frame, items int) {
	tile, items := k.tile, 1
	if tile == nil {
		tile = []int{35, 2}
	}
	for d := range frame.Size {
		whole := 1
		if d < len(tile) {
			whole = tile[d]
		}
		size := min(whole, max(n, 1))
		frame.Size[d], frame.GlobalRange[d], frame.LocalRange[d], frame.GroupRange[d] = int64(size), int64(size), int64(whole), 1
		items *= size
	}
	return frame, items
}

func (r *run) argument(t types.Type, s shape) map[front.Part]interp.Value {
	length := r.n
	if s.hasLength() {
		length = s.per*r.n + s.extra
	}
	if types.Identical(t, types.Typ[types.String]) {
		t = types.NewSlice(types.Typ[types.Byte])
	}
	switch t := t.(type) {
	case *types.Pointer:
		return map[front.Part]interp.Value{front.Pointer: r.elements(t.Elem(), 1, s)}
	case *types.Slice:
		size := interp.Int(int64(length))
		return map[front.Part]interp.Value{front.Data: r.elements(t.Elem(), length, s), front.Len: size, front.Cap: size}
	}
	if s.hasLength() {
		return map[front.Part]interp.Value{front.Scalar: interp.Int(int64(length))}
	}
	return map[front.Part]interp.Value{front.Scalar: interp.Bits(r.draw(kindOf(t), s))}
}

func kindOf(t types.Type) ir.Kind {
	switch basic := t.(*types.Basic); basic.Kind() {
	case types.Bool:
		return ir.Bool
	case types.Float32:
		return ir.F32
	case types.Float64:
		return ir.F64
	}
	return ir.IntKind(8 * int(load.Sizes.Sizeof(t)))
}

func (r *run) draw(k ir.Kind, s shape) uint64 {
	switch {
	case s.is(below):
		return r.random.Uint64N(uint64(max(s.per*r.n+s.extra, 1)))
	case s.is(small):
		return r.random.Uint64N(maxSmall + 1)
	}
	return irtest.Lanes(r.random, k, 1)[0]
}

func (r *run) elements(t types.Type, count int, s shape) interp.Value {
	all := types.NewArray(t, int64(count))
	p := interp.Slice(make([]byte, load.Sizes.Sizeof(all)))
	r.fill(p.Object, 0, all, s)
	if len(p.Object.Pointers()) == 0 {
		r.memory = append(r.memory, p.Object)
	}
	return p
}

func (r *run) fill(o *interp.Object, offset int64, t types.Type, s shape) {
	switch t := t.Underlying().(type) {
	case *types.Array:
		for i := range t.Len() {
			r.fill(o, offset+i*load.Sizes.Sizeof(t.Elem()), t.Elem(), s)
		}
	case *types.Struct:
		for i, at := range load.Sizes.Offsetsof(slices.Collect(t.Fields())) {
			r.fill(o, offset+at, t.Field(i).Type(), s)
		}
	case *types.Slice:
		o.SetPointer(offset, r.elements(t.Elem(), r.n, shape{}))
		copy(o.Bytes[offset+8:], ir.Pack(ir.I64, []uint64{uint64(r.n), uint64(r.n)}))
	default:
		copy(o.Bytes[offset:], ir.Pack(kindOf(t), []uint64{r.draw(kindOf(t), s)}))
	}
}

// differs reports the first difference from want. It changes the NaNs of r.
func (r run) differs(want run) error {
	switch {
	case r.panicked != want.panicked:
		return fmt.Errorf("panicked is %t", r.panicked)
	case r.panicked || r.fault != nil:
		return nil
	}
	for i, o := range want.memory {
		got := r.memory[i].Bytes
		for at, k := range o.NaNs {
			isNaN := func(bytes []byte) bool { return math.IsNaN(k.Float(ir.Unpack(k.Scalar(), bytes[at:])[0])) }
			if isNaN(got) && isNaN(o.Bytes) {
				copy(got[at:][:k.Size()], o.Bytes[at:])
			}
		}
		for at := range got {
			if got[at] != o.Bytes[at] {
				return fmt.Errorf("byte %d of object %d is %#x, want %#x", at, i, got[at], o.Bytes[at])
			}
		}
	}
	return nil
}
