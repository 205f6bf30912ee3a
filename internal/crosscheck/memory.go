package crosscheck

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// memory is all that a call can reach. Everything in it has escaped to the heap, so nothing moves.
type memory struct {
	spans   []*span
	regions []*region
	links   []link
	seen    map[extent]*span
}

// extent is so many values of one type.
type extent struct {
	at    unsafe.Pointer
	elem  reflect.Type
	count int
}

// span is a variable, the target of a pointer, or the elements of a slice up to its capacity.
type span struct {
	extent
	name    string
	isSlice bool
	length  int
	global  bool
	region  *region
}

// region is a run of bytes that overlapping spans share, so that they overlap in the copy too.
type region struct {
	live, before, want []byte
	global             bool // the source finds it by name, and so works on it in place
}

// link is a pointer, or the one in a slice, that lies in one span and points to another.
type link struct {
	at       unsafe.Pointer
	from, to *span
}

func (e extent) size() int { return e.count * int(e.elem.Size()) }

func (e extent) element(i int) unsafe.Pointer { return unsafe.Add(e.at, i*int(e.elem.Size())) }

func (s *span) elementName(i int) string {
	if s.isSlice {
		return fmt.Sprintf("%s[%d]", s.name, i)
	}
	return s.name
}

func (r *region) offset(p unsafe.Pointer) int {
	return int(uintptr(p) - uintptr(unsafe.Pointer(unsafe.SliceData(r.live))))
}

// in returns the place in one of the region's copies that stands for p.
func (r *region) in(copied []byte, p unsafe.Pointer) unsafe.Pointer {
	return unsafe.Pointer(&copied[r.offset(p)])
}

// copy returns values like args that point into a copy of memory.
func (m *memory) copy(args, globals []Var) []reflect.Value {
	m.seen = map[extent]*span{}
	variable := func(v Var, global bool) *span {
		return m.add(&span{extent: extent{v.Value.Addr().UnsafePointer(), v.Value.Type(), 1}, name: v.Name, length: 1, global: global})
	}
	for _, v := range globals {
		variable(v, true)
	}
	roots := make([]*span, len(args))
	for i, v := range args {
		roots[i] = variable(v, false)
	}
	m.makeRegions()
	for _, l := range m.links {
		if !l.from.region.global && !l.to.region.global {
			// The collector does not look inside the copies, which m keeps alive.
			*(*uintptr)(l.from.region.in(l.from.region.want, l.at)) = uintptr(l.to.region.in(l.to.region.want, l.to.at))
		}
	}
	copies := make([]reflect.Value, len(args))
	for i, root := range roots {
		if copies[i] = reflect.Zero(args[i].Value.Type()); root != nil {
			copies[i] = reflect.NewAt(root.elem, root.region.in(root.region.want, root.at)).Elem()
		}
	}
	return copies
}

// add records s and all that it points to. It returns the span that stands for s, or nil if s holds nothing.
func (m *memory) add(s *span) *span {
	if s.at == nil || s.size() == 0 {
		return nil
	}
	if known := m.seen[s.extent]; known != nil {
		known.length = max(known.length, s.length)
		return known
	}
	m.seen[s.extent], m.spans = s, append(m.spans, s)
	if holdsPointers(s.elem) {
		for i := range s.count {
			m.follow(s, s.element(i), s.elem, s.elementName(i))
		}
	}
	return s
}

func (m *memory) follow(from *span, at unsafe.Pointer, t reflect.Type, name string) {
	to := &span{name: name, global: from.global}
	switch v := reflect.NewAt(t, at).Elem(); {
	case !holdsPointers(t):
		return
	case t.Kind() == reflect.Pointer:
		to.extent, to.length = extent{v.UnsafePointer(), t.Elem(), 1}, 1
	case t.Kind() == reflect.Slice:
		to.extent, to.length, to.isSlice = extent{v.UnsafePointer(), t.Elem(), v.Cap()}, v.Len(), true
	default:
		eachPart(t, func(offset uintptr, part reflect.Type, selector func() string) {
			m.follow(from, unsafe.Add(at, offset), part, name+selector())
		})
		return
	}
	if to = m.add(to); to != nil {
		m.links = append(m.links, link{at, from, to})
	}
}

// eachPart visits the elements of an array or the fields of a struct.
func eachPart(t reflect.Type, visit func(offset uintptr, part reflect.Type, selector func() string)) {
	if t.Kind() == reflect.Array {
		for i := range t.Len() {
			visit(uintptr(i)*t.Elem().Size(), t.Elem(), func() string { return fmt.Sprintf("[%d]", i) })
		}
		return
	}
	for field := range t.Fields() {
		visit(field.Offset, field.Type, func() string { return "." + field.Name })
	}
}

// holdsPointers reports whether compiled code could write through some part of a t.
func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer:
		return !isOurs(t.Elem(), "esimd") // a SpecConst is known by its address
	case reflect.Slice:
		return true
	case reflect.Array:
		return holdsPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsPointers(field.Type) {
				return true
			}
		}
	}
	return false
}

func isOurs(t reflect.Type, pkg string) bool {
	return t.PkgPath() == strings.TrimSuffix(reflect.TypeFor[Call]().PkgPath(), "internal/crosscheck")+pkg
}

func (m *memory) makeRegions() {
	var last *region
	for _, s := range slices.SortedFunc(slices.Values(m.spans), func(a, b *span) int { return cmp.Compare(uintptr(a.at), uintptr(b.at)) }) {
		if last == nil || uint(last.offset(s.at)) >= uint(len(last.live)) {
			last = &region{live: unsafe.Slice((*byte)(s.at), 0)}
			m.regions = append(m.regions, last)
		}
		last.live = unsafe.Slice(unsafe.SliceData(last.live), max(len(last.live), last.offset(s.at)+s.size()))
		last.global, s.region = last.global || s.global, last
	}
	for _, r := range m.regions {
		r.before = alignedCopy(r.live, r.live)
		r.want = alignedCopy(r.before, r.live)
	}
}

// alignedCopy copies data to a place that is aligned as like is.
func alignedCopy(data, like []byte) []byte {
	const word = 8
	words := make([]uint64, len(data)/word+2)
	skew := uintptr(unsafe.Pointer(&like[0])) % word
	copied := unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(&words[0]), skew)), len(data))
	copy(copied, data)
	return copied
}

// restore moves what the source wrote in place to the copy. It writes no other byte, since others may be reading.
func (m *memory) restore() {
	for _, r := range m.regions {
		for i := 0; r.global && i < len(r.live); i++ {
			if r.live[i] != r.before[i] {
				r.want[i], r.live[i] = r.live[i], r.before[i]
			}
		}
	}
}
