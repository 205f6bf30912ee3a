package difftest

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/internal/guardpage"
)

// groupViews returns the views that share each block. Nil ones get none.
func (in *inputs) groupViews() [][]*view {
	if in.trial.placement == packed {
		return in.packViews()
	}
	// Views of one type are likelier to meet in the trials that mix no types.
	mixed := in.IntN(2) == 0
	var groups [][]*view
	for _, v := range in.views {
		if v.isNil {
			continue
		}
		i := -1
		if in.trial.placement == overlapped && in.IntN(5) > 0 {
			i = slices.IndexFunc(groups, func(group []*view) bool {
				return !slices.ContainsFunc(group, func(w *view) bool { return !v.mayShare(w, mixed) })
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
		l := layoutOf(moved.elem)
		span := (v.size() + groups[i][0].size()) / max(l.size, 1)
		moved.offset = l.size * []int{0, 0, 1, 1 + in.IntN(4), in.IntN(70), in.IntN(span + 1)}[in.IntN(6)]
		if mixed && len(l.leaves) > 1 {
			moved.offset += l.align * in.IntN(3)
		}
		groups[i] = append(groups[i], v)
	}
	return groups
}

// packViews lays the views of each type end to end. In some trials one of them then slides onto another.
func (in *inputs) packViews() (groups [][]*view) {
	for _, v := range in.views {
		i := slices.IndexFunc(groups, func(group []*view) bool { return v.mayShare(group[0], false) })
		switch {
		case v.isNil:
		case i < 0:
			groups = append(groups, []*view{v})
		default:
			last := groups[i][len(groups[i])-1]
			v.offset, groups[i] = last.offset+last.size(), append(groups[i], v)
		}
	}
	for _, group := range groups {
		if moved, onto := group[in.IntN(len(group))], group[in.IntN(len(group))]; in.IntN(3) == 0 {
			moved.offset = onto.offset + int(onto.elem.Size())*[]int{0, 1, in.IntN(onto.length + 1)}[in.IntN(3)]
		}
	}
	return groups
}

// mayShare reports whether v and w may overlap. If mixed, they need not have one type.
func (v *view) mayShare(w *view, mixed bool) bool {
	// An index is not mixed with data, or nearly every trial would panic.
	if v.value.Kind() == reflect.String || w.value.Kind() == reflect.String || (v.arg.below == nil) != (w.arg.below == nil) {
		return false
	}
	if !mixed || v.arg.below != nil {
		return v.elem == w.elem
	}
	kind := layoutOf(v.elem).soleKind
	return kind != reflect.Invalid && kind == layoutOf(w.elem).soleKind || v.isBits() && w.isBits()
}

// isBits reports whether v may hold any bits, and the kernel leaves the same bits in it on every instruction set.
// A NaN's payload may differ, and would show through a view of another kind.
func (v *view) isBits() bool { return v.arg.punned || layoutOf(v.elem).integral }

func (v *view) size() int { return (v.length + v.spare) * int(v.elem.Size()) }

const fenceSize = 128

var regions []*guardpage.Region // by block; trials reuse them

func (in *inputs) nextRegion(size int) *guardpage.Region {
	i := in.blocks
	in.blocks++
	if i == len(regions) {
		regions = append(regions, guardpage.NewRegion(size))
	} else if len(regions[i].Bytes) < size {
		regions[i].Free()
		regions[i] = guardpage.NewRegion(size)
	}
	return regions[i]
}

// place gives one block to views, and fills it.
func (in *inputs) place(views []*view) {
	size, align := 0, 1
	for _, v := range views {
		size, align = max(size, v.offset+v.size()), max(align, v.elem.Align())
	}
	size = (size + align - 1) &^ (align - 1)
	side, before, after := guardpage.End, fenceSize, 0
	switch in.trial.placement {
	case atStart:
		side, before, after = guardpage.Start, 0, fenceSize
	case inside:
		after = fenceSize + in.IntN(64)&^(align-1)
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
		base = guardpage.Unmapped(size)
	}
	shared := block[before:][:size]
	clear(shared)
	for _, v := range views {
		l, own := layoutOf(v.elem), shared[v.offset:][:v.size()]
		in.fill(v.arg, l, own)
		if v.arg.below != nil && v.length > 0 && (in.trial.flaw == wildIndex || v.arg.strays && in.IntN(2) == 0) {
			l.leaves[0].set(own[in.IntN(v.length)*l.size:], in.outside(v.arg.below.at(in.n)))
		}
		in.segments = append(in.segments, segment{name: v.name, layout: l, bytes: own})
		v.block = in.blocks
		v.pointAt(unsafe.Add(base, v.offset))
	}
}

func (v *view) pointAt(p unsafe.Pointer) {
	v.start = p
	switch v.value.Kind() {
	case reflect.String:
		v.value.SetString(unsafe.String((*byte)(p), v.length))
	case reflect.Pointer:
		v.value.Set(reflect.NewAt(v.elem, p))
	default:
		v.value.Set(reflect.SliceAt(v.elem, p, v.length+v.spare).Slice(0, v.length))
	}
}
