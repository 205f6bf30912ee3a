package interp

import "github.com/lanes/lanes/gen/internal/ir"

// pages holds a T for each address. The zero value holds zeros, and takes memory only where it is written.
type pages[T any] struct {
	byNumber map[int64]*[pageSize]T
	// The latest lookup, if cached.
	cached bool
	number int64
	page   *[pageSize]T
}

const pageSize = 64

// find returns nil where nothing near was written.
func (p *pages[T]) find(address int64) *T {
	if number := address / pageSize; !p.cached || number != p.number {
		p.cached, p.number, p.page = true, number, p.byNumber[number]
	}
	if p.page == nil {
		return nil
	}
	return &p.page[address%pageSize]
}

func (p *pages[T]) obtain(address int64) *T {
	if found := p.find(address); found != nil {
		return found
	}
	if p.byNumber == nil {
		p.byNumber = map[int64]*[pageSize]T{}
	}
	p.page = new([pageSize]T)
	p.byNumber[p.number] = p.page
	return &p.page[address%pageSize]
}

// mark is what is known of a byte of memory.
type mark uint8

const (
	exact mark = iota
	poisoned
	// The bytes of a float that hasLooseBits. They are poison unless they are all read together.
	firstOfF32
	firstOfF64
	restOfFloat
)

func (m mark) float() ir.Kind {
	switch m {
	case firstOfF32:
		return ir.F32
	case firstOfF64:
		return ir.F64
	}
	return ir.Void
}

// shadow is the rest of the cells whose bits are in memory. It goes by address, so objects that overlap share it.
type shadow struct {
	marks  pages[mark]
	bounds map[int64]bound   // by a float's first byte
	masses map[int64]float64 // likewise, also of integers
}

func (s *shadow) isEmpty() bool { return s.marks.byNumber == nil }

func (s *shadow) markAt(address int64) mark {
	if m := s.marks.find(address); m != nil {
		return *m
	}
	return exact
}

func (s *shadow) fill(address, size int64, m mark) {
	if m == exact && s.isEmpty() {
		return
	}
	for at := address; at < address+size; at++ {
		if m != s.markAt(at) {
			*s.marks.obtain(at) = m
		}
	}
}

// holdsFloat reports whether a whole loose float of kind k lies at address.
func (s *shadow) holdsFloat(address int64, k ir.Kind) bool {
	for i := 1; i < k.Size(); i++ {
		if s.markAt(address+int64(i)) != restOfFloat {
			return false
		}
	}
	return s.markAt(address).float() == k
}

func (s *shadow) load(address int64, k ir.Kind, bits uint64) cell {
	for i := range int64(k.Size()) {
		switch {
		case s.markAt(address+i) == exact:
		case s.holdsFloat(address, k):
			return cell{bits: bits, bound: s.bounds[address]}
		default:
			return cell{bits: bits, poison: true}
		}
	}
	return cell{bits: bits}
}

func (s *shadow) storeFloat(address int64, k ir.Kind, b bound) {
	s.fill(address, 1, either(k == ir.F32, firstOfF32, firstOfF64))
	s.fill(address+1, int64(k.Size()-1), restOfFloat)
	if s.bounds == nil {
		s.bounds = map[int64]bound{}
	}
	s.bounds[address] = b
}

func (s *shadow) storeMass(address int64, mass float64) {
	switch {
	case mass == 0:
		delete(s.masses, address)
	case s.masses == nil:
		s.masses = map[int64]float64{address: mass}
	default:
		s.masses[address] = mass
	}
}
