// Package loopwatch lets tests make short parallel loops run as long ones do, and see what became of them.
package loopwatch

import "sync/atomic"

// Forced makes every parallel loop count as long, and run its chunks from the last, so that a dependence shows on one core too.
var Forced atomic.Bool

// Cut counts the forced loops that were cut into chunks.
var Cut atomic.Int64

// Cuts runs body with loops forced, and returns how many were cut.
func Cuts(body func()) int64 {
	before := Cut.Load()
	defer Forced.Store(Forced.Swap(true))
	body()
	return Cut.Load() - before
}
