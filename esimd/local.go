package esimd

import "github.com/lanes/lanes/esimd/internal/engine"

// Local returns a zeroed variable that the item's group shares: HCC's tile_static, CUDA's __shared__.
// A must hold no pointers. Each call gives another variable.
//
// Calls of Local and [LocalSlice] come first in a kernel, and every item makes the same ones.
// Memory from either stays valid after the kernel returns, with unspecified contents.
func Local[A any](it Item) *A { return engine.Local[A](it.member()) }

// LocalSlice returns the next n values of the group's dynamic segment, zeroed. T must hold no pointers.
// The piece is padded to T's alignment. It panics if the segment, set by [Range.WithLocal], has no room.
func LocalSlice[T any](it Item, n int) []T { return engine.LocalSlice[T](it.member(), n) }

// Copy is a group copy that has started.
type Copy struct{}

// Wait returns when the copy is complete. A copy completes before the call that starts it returns,
// so Wait costs nothing; it marks where a kernel ported from SYCL waits.
func (Copy) Wait() {}

// AsyncCopyIn sets local[i] = global[i*stride] for all of local, once for the whole of g.
// Every item of g calls it with the same arguments, and it starts when all have.
// It panics, having copied nothing, if stride is below 1 or global is too short.
func AsyncCopyIn[T any](g Group, local, global []T, stride int) Copy {
	engine.Copy(engine.Group(g), local, global, stride, true)
	return Copy{}
}

// AsyncCopyOut sets global[i*stride] = local[i] for all of local, under the rules of [AsyncCopyIn].
func AsyncCopyOut[T any](g Group, global, local []T, stride int) Copy {
	engine.Copy(engine.Group(g), local, global, stride, false)
	return Copy{}
}
