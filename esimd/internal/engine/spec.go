package engine

import (
	"slices"
	"unsafe"
)

// SpecConst is a specialization constant, known by its address. T is a number or a bool.
type SpecConst[T any] struct{ def T }

// NewSpecConst returns a constant whose value is def unless a launch sets it.
func NewSpecConst[T any](def T) *SpecConst[T] { return &SpecConst[T]{def} }

// SpecValue is a constant's value for one launch.
type SpecValue struct {
	constant unsafe.Pointer
	bits     uint64
}

// Set pairs c with x.
func (c *SpecConst[T]) Set(x T) SpecValue {
	v := SpecValue{constant: unsafe.Pointer(c)}
	*(*T)(unsafe.Pointer(&v.bits)) = x
	return v
}

// Get returns c's value in the launch that b is running.
func (c *SpecConst[T]) Get(b *Box) T { return c.among(&b.launch.specs) }

// In returns c's value in a launch over r.
func (c *SpecConst[T]) In(r *Range) T { return c.among(&r.specs) }

func (c *SpecConst[T]) among(s *specs) T {
	if v := s.find(unsafe.Pointer(c)); v != nil {
		return *(*T)(unsafe.Pointer(&v.bits))
	}
	return c.def
}

// specs is a list of values in which the last one for a constant wins. The first few cost no allocation.
type specs struct {
	few  [4]SpecValue
	n    int
	more []SpecValue
}

// AddSpec sets a constant for launches over r. Copies of r made earlier do not see it.
func (r *Range) AddSpec(v SpecValue) {
	s := &r.specs
	if s.n == len(s.few) {
		s.more = append(slices.Clip(s.more), v)
		return
	}
	s.few[s.n] = v
	s.n++
}

func (s *specs) find(constant unsafe.Pointer) *SpecValue {
	for _, values := range [...][]SpecValue{s.more, s.few[:s.n]} {
		for i := len(values) - 1; i >= 0; i-- {
			if values[i].constant == constant {
				return &values[i]
			}
		}
	}
	return nil
}
