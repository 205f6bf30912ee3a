package selfcheck

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/internal/groupframe"
)

// input is the state in which a call starts. Each variable lies in memory, also if it is passed in parts.
type input struct {
	*signature
	frame   groupframe.Frame
	buffers [2][]byte
	extents []extent
	homes   []int // the extent of each variable
	numbers int64 // how many were drawn
}

// The buffers. Extents overlap only in the shared one.
const (
	separate = iota
	shared
)

// Limits on the memory of an input. A larger extent is kept in part, and further references are nil.
const (
	maxExtentBytes = 128 << 10
	maxInputBytes  = 1 << 20
	maxExtents     = 4096
)

// extent is a variable, or what a reference refers to.
type extent struct {
	node           *node // of one element
	owner          *node // the reference, or the variable's root
	buffer         int
	offset         int64
	kept, absent   int64 // bytes
	readOnly       bool
	links          []link
	parent, within int64 // the extent that holds the reference, and where; -1 for a variable
}

// link is a pointer in an extent.
type link struct {
	offset int64
	target int
}

func (e *extent) address() int64 { return int64(e.buffer+1)<<32 + e.offset }

func (e *extent) in(buffers *[2][]byte) []byte { return buffers[e.buffer][e.offset:][:e.kept] }

// cook follows a recipe.
type cook struct {
	*input
	recipe    *recipe
	constants *constants
	drawn     []int64 // by node, how many values it has had
}

func newInput(s *signature, c *constants, r *recipe) *input {
	k := cook{&input{signature: s, frame: r.frame}, r, c, make([]int64, len(s.nodes))}
	for _, v := range s.variables {
		// The callee has no right to change the copy of a parameter that it is given.
		e := extent{node: v.root, owner: v.root, readOnly: !v.isResult && !v.isGlobal, parent: -1}
		home := k.place(e, 1, v.root.form != pointer && v.root.form != slice)
		k.homes = append(k.homes, home)
		if !v.isResult {
			k.fill(home, 0, v.root)
		}
	}
	return k.input
}

// place adds an extent of so many elements, and returns its number.
func (k cook) place(e extent, count int64, mayShare bool) int {
	ch, size := &k.recipe.choices[e.owner.id], count*e.node.size
	e.kept = min(size, maxExtentBytes, max(maxInputBytes-int64(len(k.buffers[separate])), 256))
	if e.kept < size {
		e.kept &^= 7
	}
	e.absent = size - e.kept
	// Gaps vary the alignment, and let extents touch.
	e.offset = int64(len(k.buffers[separate])) + oneOf(diceFor(ch.seed, -1), 0, 0, 4, 8, 24, -int64(len(k.buffers[separate]))&63)
	if mayShare && ch.shared {
		const rowDistance = 3
		e.buffer, e.offset = shared, ch.offset+max(k.drawn[e.owner.id]-1, 0)*rowDistance*min(e.node.size, 64)
	}
	e.offset += -e.offset & (e.node.align - 1)
	if missing := int(e.offset+e.kept) - len(k.buffers[e.buffer]); missing > 0 {
		k.buffers[e.buffer] = append(k.buffers[e.buffer], make([]byte, missing)...)
	}
	k.extents = append(k.extents, e)
	return len(k.extents) - 1
}

// fill gives a value to the n at an offset of an extent.
func (k cook) fill(extent int, offset int64, n *node) {
	ch, i := &k.recipe.choices[n.id], k.drawn[n.id]
	k.drawn[n.id]++
	switch {
	case n.form == array:
		k.fillAll(extent, offset, n.elem, n.count)
	case n.form == record:
		for _, field := range n.fields {
			k.fill(extent, offset+field.offset, field)
		}
	case n.form == opaque || offset+n.size > k.extents[extent].kept:
		// A reference that is kept in part stays nil.
	case n.isSize():
		k.write(extent, offset, n.size, uint64(ch.value))
	case n.form == number:
		k.write(extent, offset, n.size, k.constants.element(ch, n.kind, i))
	default:
		k.refer(extent, offset, n, i)
	}
}

func (k cook) fillAll(extent int, offset int64, n *node, count int64) {
	if n.size == 0 {
		return
	}
	bytes := k.extents[extent].in(&k.buffers)[min(offset, k.extents[extent].kept):]
	bytes = bytes[:min(int64(len(bytes)), count*n.size)]
	drawn := (int64(len(bytes)) + n.size - 1) / n.size
	if n.plain {
		drawn = min(drawn, period)
	}
	if n.form == number {
		k.fillNumbers(bytes[:min(drawn*n.size, int64(len(bytes)))], n)
	} else {
		for i := range drawn {
			k.fill(extent, offset+i*n.size, n)
		}
	}
	// A plain element adds no extents, so the buffer has not moved.
	for done := drawn * n.size; done < int64(len(bytes)); done *= 2 {
		copy(bytes[done:], bytes[:done])
	}
}

// period is how many elements are drawn. Further ones repeat them, which costs next to nothing. It is prime.
const period = 541

func (k cook) fillNumbers(bytes []byte, n *node) {
	var word [8]byte
	for ; len(bytes) > 0; k.numbers++ {
		binary.LittleEndian.PutUint64(word[:], k.constants.element(&k.recipe.choices[n.id], n.kind, k.drawn[n.id]))
		bytes = bytes[copy(bytes, word[:n.size]):]
		k.drawn[n.id]++
	}
}

// refer makes the ith reference that n stands for.
func (k cook) refer(from int, offset int64, n *node, i int64) {
	ch := &k.recipe.choices[n.id]
	length := either(n.form == pointer, 1, ch.length)
	if ch.ragged {
		length = diceFor(ch.seed, i).below(length + 1)
	}
	room := length + ch.spare
	isNil := ch.isNil && either(n.form == pointer, !n.repeated || diceFor(ch.seed, i).oneIn(8), room == 0)
	if isNil || len(k.extents) >= maxExtents || room > 0 && n.elem.size > ir.MaxLength/room {
		return
	}
	target := k.place(extent{node: n.elem, owner: n, readOnly: n.form == text, parent: int64(from), within: offset}, room, true)
	k.extents[from].links = append(k.extents[from].links, link{offset, target})
	if n.hasLength() {
		k.write(from, offset+lenField, 8, uint64(length))
	}
	if n.form == slice {
		k.write(from, offset+capField, 8, uint64(room))
	}
	k.fillAll(target, 0, n.elem, room)
}

// The offsets in the header of a slice or string.
const (
	lenField = 8
	capField = 16
)

func (k cook) write(extent int, offset, size int64, bits uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], bits)
	copy(k.extents[extent].in(&k.buffers)[offset:], word[:size])
	k.numbers++
}

func read(from []byte, size int64) uint64 {
	var word [8]byte
	copy(word[:size], from)
	return binary.LittleEndian.Uint64(word[:])
}

func (in *input) size() int { return len(in.buffers[separate]) + len(in.buffers[shared]) }

// steps returns the cost of a copy and of comparing it.
func (in *input) steps() int64 {
	const perRun, perExtent = 200, 20
	return perRun + int64(in.size())/interp.BytesPerStep + perExtent*int64(len(in.extents))
}

// memory is a copy of an input that a run may change.
type memory struct {
	*input
	objects []*interp.Object // by extent
}

func (in *input) instantiate() *memory {
	buffers := [2][]byte{bytes.Clone(in.buffers[separate]), bytes.Clone(in.buffers[shared])}
	m := &memory{in, make([]*interp.Object, len(in.extents))}
	for i, e := range slices.Backward(in.extents) {
		object := interp.NewObject(e.address(), e.in(&buffers))
		object.Absent, object.ReadOnly = e.absent, e.readOnly
		for _, l := range e.links {
			object.SetPointer(l.offset, m.objects[l.target].Start())
		}
		m.objects[i] = object
	}
	return m
}

// arguments does what a twin does, but for the frame.
func (m *memory) arguments(args []front.Arg) []interp.Value {
	values := make([]interp.Value, 0, len(args))
	for _, arg := range args {
		if arg.Part == front.Frame {
			continue
		}
		v := m.byArg[arg]
		home, value := m.objects[m.homes[v.index]], interp.Int(0)
		switch links := m.extents[m.homes[v.index]].links; arg.Part {
		case front.Scalar, front.SpecValue:
			value = interp.Bits(read(home.Bytes, v.root.size))
		case front.Len:
			value = interp.Bits(read(home.Bytes[lenField:], 8))
		case front.Cap:
			value = interp.Bits(read(home.Bytes[capField:], 8))
		case front.Pointer, front.Data:
			if len(links) > 0 {
				value = m.objects[links[0].target].Start()
			}
		default:
			value = home.Start()
		}
		values = append(values, value)
	}
	return values
}
