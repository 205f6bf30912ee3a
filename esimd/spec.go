package esimd

import "github.com/lanes/lanes/esimd/internal/engine"

// SpecConst is a specialization constant: a value that is fixed for one launch, and has a default for the others.
type SpecConst[T Number | ~bool] engine.SpecConst[T]

// SpecValue is a value for a [SpecConst], to pass to [Range.With].
type SpecValue engine.SpecValue

// NewSpecConst returns a constant whose value is def in any launch that does not set it.
func NewSpecConst[T Number | ~bool](def T) *SpecConst[T] {
	return (*SpecConst[T])(engine.NewSpecConst(def))
}

// Set returns x as a value for c. It does not change c.
func (c *SpecConst[T]) Set(x T) SpecValue { return SpecValue((*engine.SpecConst[T])(c).Set(x)) }

// Get returns c's value in the launch that it belongs to.
func (c *SpecConst[T]) Get(it Item) T { return (*engine.SpecConst[T])(c).Get(it.state().Box()) }
