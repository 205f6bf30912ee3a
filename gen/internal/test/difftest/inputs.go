package difftest

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"unsafe"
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
	block  int // which it may share
	offset int // in its block, in bytes
	isNil  bool
	start  unsafe.Pointer // its first address, once it has one
}

// inputs is the arguments of one trial.
type inputs struct {
	drawer
	trial    trial
	args     []reflect.Value
	nests    []reflect.Value // the slices whose elements hold pointers
	views    []*view
	segments []segment
	blocks   int
	headers  reflect.Value // the last [][]T, if any
}

func newInputs(t trial, params []reflect.Type, specs []Arg) *inputs {
	r := rand.New(rand.NewPCG(t.seed, 1))
	in := &inputs{drawer: drawer{r, t.n, style(r.IntN(int(numStyles)))}, trial: t}
	for i, param := range params {
		v, spec := reflect.New(param).Elem(), Any
		if i < len(specs) {
			spec = specs[i]
		}
		earlier := slices.Index(params[:i], param)
		switch {
		case spec.value != nil:
			v.Set(reflect.ValueOf(spec.value).Convert(param))
		case spec.mayRepeat && earlier >= 0 && in.IntN(3) == 0:
			v = in.args[earlier]
		default:
			in.build(fmt.Sprint("arg", i), v, spec)
		}
		in.args = append(in.args, v)
	}
	switch t.flaw {
	case shortSlice:
		in.shorten()
	case missing:
		in.omit()
	}
	for _, sharing := range in.groupViews() {
		in.place(sharing)
	}
	return in
}

// restore undoes a call, given the segments from before it.
func (in *inputs) restore(before []segment) {
	for i, s := range before {
		copy(in.segments[i].bytes, s.bytes)
	}
	for _, v := range in.views {
		if v.start != nil {
			v.pointAt(v.start)
		}
	}
}

func bytesOf(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}

// lengthOf draws the length of a slice or string, or the value of an integer that stands for one.
func (in *inputs) lengthOf(a Arg) int {
	length := in.n
	if a.length != nil {
		length = a.length.at(in.n)
	}
	if a.atMost {
		return []int{0, 0, min(1, length), in.IntN(min(length, 8) + 1), in.IntN(length + 1), length, length, length}[in.IntN(8)]
	}
	return length
}

func (in *inputs) build(name string, v reflect.Value, a Arg) {
	t, length := v.Type(), in.lengthOf(a)
	if l := layoutOf(t); l != nil {
		in.fill(a, l, bytesOf(v))
		if a.length != nil && (v.CanInt() || v.CanUint()) {
			l.leaves[0].set(bytesOf(v), uint64(length))
		}
		in.segments = append(in.segments, segment{name: name, layout: l, bytes: bytesOf(v)})
		return
	}
	switch t.Kind() {
	case reflect.String:
		in.views = append(in.views, &view{name: name, value: v, elem: reflect.TypeFor[byte](), arg: a, length: length})
	case reflect.Pointer:
		in.buildPointer(name, v, a)
	case reflect.Slice:
		in.buildSlice(name, v, a, length)
	case reflect.Struct:
		for field, value := range v.Fields() {
			in.build(name+"."+field.Name, reflect.NewAt(field.Type, value.Addr().UnsafePointer()).Elem(), a)
		}
	default:
		panic(fmt.Sprintf("differ: cannot make a %s; pass one with Is", t))
	}
}

func (in *inputs) buildPointer(name string, v reflect.Value, a Arg) {
	switch elem := v.Type().Elem(); {
	case a.orNil && in.IntN(3) == 0:
	case layoutOf(elem) != nil:
		in.views = append(in.views, &view{name: name, value: v, elem: elem, arg: a, length: 1})
	default:
		v.Set(reflect.New(elem))
		in.build(name, v.Elem(), a)
	}
}

func (in *inputs) buildSlice(name string, v reflect.Value, a Arg, length int) {
	elem := v.Type().Elem()
	switch {
	case a.headers && in.headers.IsValid() && in.trial.placement == overlapped:
		words := in.headers.Len() * headerWords
		v.Set(reflect.SliceAt(elem, in.headers.UnsafePointer(), words))
		in.segments = append(in.segments, segment{name: name, layout: layoutOf(elem), bytes: unsafe.Slice((*byte)(v.UnsafePointer()), words*int(elem.Size()))})
	case layoutOf(elem) != nil:
		in.views = append(in.views, &view{name: name, value: v, elem: elem, arg: a, length: length, isNil: length == 0 && in.IntN(2) == 0})
	case length > 0 || in.IntN(2) == 0:
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		in.nests = append(in.nests, v)
		if elem.Kind() == reflect.Slice && layoutOf(elem.Elem()) != nil {
			in.headers = v
		}
		// Rows of one length let whole vectors go the same way.
		a.length, a.atMost = a.rows, a.ragged
		if a.ragged && in.IntN(2) == 0 {
			a.length, a.atMost = &linear{extra: in.lengthOf(a)}, false
		}
		for i := range length {
			in.build(fmt.Sprintf("%s[%d]", name, i), v.Index(i), a)
		}
	}
}

// headerWords is the size of a slice's header: its data, length and capacity.
const headerWords = 3

// shorten cuts one slice, and may leave it the capacity, which only a reslice can reach.
func (in *inputs) shorten() {
	if len(in.nests) > 0 && in.IntN(4) == 0 {
		v := in.nests[in.IntN(len(in.nests))]
		v.SetLen(in.IntN(v.Len() + 1))
		return
	}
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

// omit makes some slices and pointers nil: a few, or most.
func (in *inputs) omit() {
	oneIn := 1 + in.IntN(len(in.args)+1)
	for _, v := range in.views {
		if in.IntN(oneIn) == 0 {
			v.length, v.isNil = 0, true
		}
	}
	for _, v := range in.nests {
		if in.IntN(oneIn) == 0 {
			v.SetZero()
		}
	}
}
