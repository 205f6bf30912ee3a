package cuda

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/internal/gpuframe"
)

// copyAlign is the alignment at which a warp's accesses cost least.
const copyAlign = 256

// elementAlign is the largest alignment of a Go type.
const elementAlign = 8

// transfer is Go memory and the offset of its copy.
type transfer struct {
	host   []byte
	offset int
}

// layout places the Go memory that a launch refers to in one block, where what overlaps still does.
type layout struct {
	offsets []int // by reference
	in, out []transfer
	bytes   int
}

func addressOf(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

func layOut(refs []engine.Reference) layout {
	var order []int
	for i, r := range refs {
		if r.Memory == nil {
			order = append(order, i)
		}
	}
	if order == nil {
		return layout{}
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(addressOf(refs[i].Host), addressOf(refs[j].Host)) })
	l := layout{offsets: make([]int, len(refs))}
	var start, end, writtenEnd uintptr // of the references so far that overlap
	var offset int                     // of start
	for _, i := range order {
		host := refs[i].Host
		at := addressOf(host)
		if at >= end {
			start, offset = at, gpuframe.Pad(l.bytes, copyAlign)+int(at%elementAlign)
		}
		l.offsets[i] = offset + int(at-start)
		l.bytes = max(l.bytes, l.offsets[i]+len(host))
		if refs[i].Fresh {
			end = at + uintptr(len(host))
		} else {
			l.in, end = appendBeyond(l.in, transfer{host, l.offsets[i]}, end)
		}
		if refs[i].Written {
			l.out, writtenEnd = appendBeyond(l.out, transfer{host, l.offsets[i]}, writtenEnd)
		}
	}
	return l
}

// appendBeyond adds the part of t that lies from the address end on, and returns the new end.
func appendBeyond(transfers []transfer, t transfer, end uintptr) ([]transfer, uintptr) {
	at := addressOf(t.host)
	if skip := int(max(end, at) - at); skip < len(t.host) {
		return append(transfers, transfer{t.host[skip:], t.offset + skip}), at + uintptr(len(t.host))
	}
	return transfers, end
}
