package engine

import "github.com/lanes/lanes/internal/groupframe"

// Tiles of several rows run down strips of the range instead of across all of it. What one row of tiles shares with
// the next, be it data or only pages, as in the output of a transposition, is then still cached.
const (
	stripItems = 512
	leastStrip = 8 // tiles
)

// stripOf returns how many boxes wide a strip is.
func stripOf(f *groupframe.Frame, tiled bool) int64 {
	if !tiled || f.LocalRange[1] == 1 {
		return f.GroupRange[0]
	}
	return min(f.GroupRange[0], max(stripItems/f.LocalRange[0], leastStrip))
}

// locate returns the id of the nth box to run, and how many neighbours in X run on end from there.
func (p *plan) locate(n int64) (id [3]int64, inRow int64) {
	if n < p.strip {
		return [3]int64{n}, p.strip - n
	}
	across, down := p.frame.GroupRange[0], p.frame.GroupRange[1]
	z, n := n/(across*down), n%(across*down)
	left := n / (p.strip * down) * p.strip
	width, n := min(p.strip, across-left), n-left*down
	return [3]int64{left + n%width, n / width, z}, width - n%width
}
