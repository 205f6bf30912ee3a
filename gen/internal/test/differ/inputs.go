package differ

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/internal/guard"
)

// segment is memory without pointers that a kernel can reach.
type segment struct {
	name   string
	layout *layout
	bytes  []byte
	fence  bool // no kernel may change it, even one that panics
}

// view is a slice, string or pointer that is yet to be given memory.
type view struct {
	name   string
	value  reflect.Value
	elem   reflect.Type
	arg    Arg
	length int
	spare  int // capacity beyond the length
	first  int // its first element in the block that it shares
}

// inputs is the arguments of one trial.
type inputs struct {
	drawer
	trial    trial
	args     []reflect.Value
	views    []*view
	segments []segment
	blocks   int
}

func newInputs(t trial, params []reflect.Type, specs []Arg) *inputs {
	r := rand.New(rand.NewPCG(t.seed, 1))
	in := &inputs{drawer: drawer{r, t.n, style(r.IntN(int(numStyles)))}, trial: t}
	for i, param := range params {
		v, spec := reflect.New(param).Elem(), Any
		if i < len(specs) {
			spec = specs[i]
		}
		if spec.value != nil {
			v.Set(reflect.ValueOf(spec.value).Convert(param))
		} else {
			in.build(fmt.Sprint("arg", i), v, spec)
		}
		in.args = append(in.args, v)
	}
	if t.flaw == shortSlice {
		in.shorten()
	}
	for _, sharing := range in.groupViews() {
		in.place(sharing)
	}
	return in
}

func bytesOf(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}

func (in *inputs) build(name string, v reflect.Value, a Arg) {
	t, length := v.Type(), in.n
	if a.length != nil {
		length = a.length.at(in.n)
	}
	if l := layoutOf(t); l != nil {
		if in.fill(a, l, bytesOf(v)); a.length != nil && (v.CanInt() || v.CanUint()) {
			l.leaves[0].set(bytesOf(v), uint64(length))
		}
		in.segments = append(in.segments, segment{name: name, layout: l, bytes: bytesOf(v)})
		return
	}
	switch t.Kind() {
	case reflect.String:
		in.views = append(in.views, &view{name: name, value: v, elem: reflect.TypeFor[byte](), arg: a, length: length})
	case reflect.Pointer:
		if layoutOf(t.Elem()) != nil {
			in.views = append(in.views, &view{name: name, value: v, elem: t.Elem(), arg: a, length: 1})
			return
		}
		v.Set(reflect.New(t.Elem()))
		in.build(name, v.Elem(), a)
	case reflect.Slice:
		if layoutOf(t.Elem()) != nil {
			in.views = append(in.views, &view{name: name, value: v, elem: t.Elem(), arg: a, length: length})
			return
		}
		v.Set(reflect.MakeSlice(t, length, length))
		a.length = a.rows
		for i := range length {
			in.build(fmt.Sprintf("%s[%d]", name, i), v.Index(i), a)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			in.build(name+"."+field.Name, reflect.NewAt(field.Type, value.Addr().UnsafePointer()).Elem(), a)
		}
	default:
		panic(fmt.Sprintf("differ: cannot make a %s; pass one with Is", t))
	}
}

// shorten cuts one slice, and may leave it the capacity, which only a reslice can reach.
func (in *inputs) shorten() {
	if len(in.views) == 0 {
		return
	}
	v := in.views[in.IntN(len(in.views))]
	if v.value.Kind() == reflect.Pointer || v.length == 0 {
		return
	}
	cut := []int{1, 1, 1 + in.IntN(v.length), v.length}[in.IntN(4)]
	v.length -= cut
	v.spare = cut * (in.IntN(3) / 2)
}

// groupViews returns the views that share each block.
func (in *inputs) groupViews() [][]*view {
	var groups [][]*view
	for _, v := range in.views {
		i := -1
		if in.trial.placement == overlapped && v.value.Kind() != reflect.String && in.IntN(5) > 0 {
			// An index is not mixed with data, or nearly every trial would panic.
			i = slices.IndexFunc(groups, func(g []*view) bool {
				return g[0].elem == v.elem && g[0].value.Kind() != reflect.String && (g[0].arg.below == nil) == (v.arg.below == nil)
			})
		}
		if i < 0 {
			groups = append(groups, []*view{v})
			continue
		}
		moved := groups[i][0]
		if in.IntN(2) == 0 {
			moved = v
		}
		moved.first = []int{0, 0, 1, 1 + in.IntN(4), in.IntN(70), in.IntN(v.length + groups[i][0].length + 1)}[in.IntN(6)]
		groups[i] = append(groups[i], v)
	}
	return groups
}

const fenceSize = 128

var regions []*guard.Region // by block; trials reuse them

func (in *inputs) nextRegion(size int) *guard.Region {
	i := in.blocks
	if in.blocks++; i == len(regions) {
		regions = append(regions, guard.NewRegion(size))
	} else if len(regions[i].Bytes) < size {
		regions[i].Free()
		regions[i] = guard.NewRegion(size)
	}
	return regions[i]
}

// place gives one block to views of the same element type.
func (in *inputs) place(views []*view) {
	l := layoutOf(views[0].elem)
	end := func(v *view) int { return v.first + v.length + v.spare }
	size := l.size * end(slices.MaxFunc(views, func(a, b *view) int { return cmp.Compare(end(a), end(b)) }))
	side, before, after := guard.End, fenceSize, 0
	switch in.trial.placement {
	case atStart:
		side, before, after = guard.Start, 0, fenceSize
	case inside:
		after = fenceSize + in.IntN(64)&^(l.align-1)
	}
	block := in.nextRegion(before+size+after).At(side, before+size+after)
	for _, fence := range [][]byte{block[:before], block[before+size:]} {
		for i := range fence {
			fence[i] = byte(0x55 + i)
		}
		in.segments = append(in.segments, segment{"the bytes around " + views[0].name, layoutOf(reflect.TypeFor[byte]()), fence, true})
	}
	base := unsafe.Add(unsafe.Pointer(unsafe.SliceData(block)), before)
	if in.trial.placement == unmapped {
		base = guard.Unmapped(size)
	}
	elems := block[before:][:size]
	if len(views) > 1 {
		in.fill(views[0].arg, l, elems)
	}
	for _, v := range views {
		own := elems[v.first*l.size : end(v)*l.size]
		in.fill(v.arg, l, own)
		if v.arg.below != nil && in.trial.flaw == wildIndex && v.length > 0 {
			l.leaves[0].set(own[in.IntN(v.length)*l.size:], in.outside(v.arg.below.at(in.n)))
		}
		in.segments = append(in.segments, segment{name: v.name, layout: l, bytes: own})
		v.pointAt(unsafe.Add(base, v.first*l.size))
	}
}

func (v *view) pointAt(p unsafe.Pointer) {
	switch v.value.Kind() {
	case reflect.String:
		v.value.SetString(unsafe.String((*byte)(p), v.length))
	case reflect.Pointer:
		v.value.Set(reflect.NewAt(v.elem, p))
	default:
		v.value.Set(reflect.SliceAt(v.elem, p, v.length+v.spare).Slice(0, v.length))
	}
}
