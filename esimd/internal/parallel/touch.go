package parallel

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/internal/loopframe"
)

// far is beyond any object. Offsets below it add up without overflow.
const far = 1 << 56

// footprint is a Touch in a form that is easy to compare: its steps are at least 0, and its sums do not wrap.
type footprint struct {
	use        loopframe.Use
	lo, hi     int64    // all its bytes lie between these addresses
	clip       [2]int64 // and between these, whatever other goroutines do
	base, size int64
	dims       [loopframe.MaxDims]dimension
	wild       bool  // only lo, hi, and base modulo period mean anything
	period     int64 // divides all steps; 0 if there is none
}

type dimension struct {
	step, count int64
	falls       bool
	shortfall   int64
}

func (d dimension) reach() int64 { return d.step*max(d.count-1, 0) - d.shortfall }

// footprintOf reports false if t is empty.
func footprintOf(t *loopframe.Touch) (f footprint, ok bool) {
	f = footprint{use: t.Use, lo: t.Lo, hi: t.Hi, clip: [2]int64{t.Lo, t.Hi}, base: t.Base, size: t.Size, wild: !isNear(t.Base) || !isNear(t.Size)}
	for k, d := range t.Dims[:t.Rank] {
		f.dims[k] = dimension{step: d.Step, count: d.Count}
		if d.Count <= 0 {
			return f, false
		}
		if d.Count == 1 {
			continue
		}
		step := magnitude(d.Step)
		high, reach := bits.Mul64(step, uint64(d.Count))
		f.wild = f.wild || high != 0 || reach >= far
		f.period = int64(gcd(uint64(f.period), step))
		f.dims[k] = dimension{int64(step), d.Count, d.Step < 0, d.Shortfall}
		if d.Step < 0 {
			f.base += d.Step * (d.Count - 1)
		}
	}
	if f.wild {
		f.period &= -f.period & (far - 1) // only a power of two survives a sum that wraps
		f.base, f.size = f.base&(far-1), min(f.size, far)
	} else {
		f.lo, f.hi = max(f.lo, f.base), min(f.hi, f.base+f.width(0))
	}
	return f, f.lo < f.hi && f.size > 0
}

func isNear(x int64) bool { return magnitude(x) < far }

func magnitude(x int64) uint64 { return uint64(max(x, -x)) }

func gcd(x, y uint64) uint64 {
	for y != 0 {
		x, y = y, x%y
	}
	return x
}

// width returns the bytes from the first to the last that f touches while the dimensions in front of from stand still.
func (f *footprint) width(from int) int64 {
	width := f.size
	for _, d := range f.dims[from:] {
		width += d.reach()
	}
	return width
}

func (f *footprint) writes() bool { return f.use >= loopframe.Write }

// modulo returns x mod m, from 0 to m-1.
func modulo(x, m int64) int64 { return (x%m + m) % m }

// interleave is the GCD test: it reports whether two footprints keep to different bytes of a period, as two fields of a struct do.
func interleave(a, b *footprint) bool {
	period := int64(gcd(uint64(a.period), uint64(b.period)))
	if period == 0 {
		return false
	}
	gap := modulo(b.base-a.base, period)
	return a.size <= gap && gap+b.size <= period
}

// keepToFields is that test for elements with an array in them. It tries each step as the period, and takes other steps to stay inside it.
func keepToFields(a, b *footprint) bool {
	if a.wild || b.wild {
		return false
	}
	separates := func(d dimension) bool {
		if d.count <= 1 || d.step == 0 {
			return false
		}
		gap := modulo(b.base-a.base, d.step)
		return a.widthWithin(d.step) <= gap && gap+b.widthWithin(d.step) <= d.step
	}
	return slices.ContainsFunc(a.dims[:], separates) || slices.ContainsFunc(b.dims[:], separates)
}

// widthWithin returns the width of f without the dimensions that move it by whole periods.
func (f *footprint) widthWithin(period int64) int64 {
	width := f.size
	for _, d := range f.dims {
		if d.count > 1 && d.step%period != 0 {
			width += d.step * (d.count - 1)
		}
	}
	return width
}

// levelsApart returns for how many of the range's loops, from the outermost, no two iterations let a and b share a byte.
// One of the two writes.
func levelsApart(a, b *footprint, depth int) int {
	switch {
	case a.use >= loopframe.Update && a.use == b.use, interleave(a, b), keepToFields(a, b):
		return depth
	case a.wild || b.wild || a.use != loopframe.Write && a.use != loopframe.Read || b.use != loopframe.Write && b.use != loopframe.Read:
		return 0
	}
	for level := range depth {
		x, y := a.dims[level], b.dims[level]
		switch {
		case a.base >= b.base+b.width(level) || b.base >= a.base+a.width(level):
			return depth
		case x.step != y.step || x.count != y.count || x.falls != y.falls || x.count > 1 && !stayInWindows(a, b, level):
			return level
		}
	}
	return depth
}

// stayInWindows reports whether each iteration of a loop keeps a and b within a window that no other's meets. Both move by the same step.
//
// Dimensions with shorter steps widen the window. Those with longer steps, as the rows of a column are, repeat it
// at multiples of their greatest common divisor, the pitch. Then the windows of all iterations must fit in one pitch.
func stayInWindows(a, b *footprint, level int) bool {
	own := a.dims[level]
	own.shortfall = min(own.shortfall, b.dims[level].shortfall)
	var pitch uint64
	widthOf := func(f *footprint) int64 {
		width := f.size
		for _, d := range f.dims[level+1:] {
			if d.count > 1 && d.step > own.step {
				pitch = gcd(pitch, uint64(d.step))
			} else {
				width += d.reach()
			}
		}
		return width
	}
	x, y, gap := widthOf(a), widthOf(b), b.base-a.base
	if pitch != 0 {
		gap = modulo(gap+int64(pitch/2), int64(pitch)) - int64(pitch/2)
	}
	window := max(x, gap+y) - min(gap, 0)
	return window <= own.step && (pitch == 0 || window+own.reach() <= int64(pitch))
}
