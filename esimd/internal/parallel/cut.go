package parallel

import (
	"math"

	"github.com/lanes/lanes/internal/loopframe"
)

// How a range is cut follows from the loop and its arguments alone, and never from the cores or the clock.
// So float sums, and whatever else fast lets a vector loop round in its own way, have the same bits on any number of cores.
const (
	shortestChunk = 1000   // nanoseconds
	fineChunks    = 256    // enough to balance 16 cores within a few percent
	longChunk     = 20_000 // nanoseconds; beyond that a range is cut further, for more cores
	maxChunks     = 4096

	mergeTime = 0.2 // nanoseconds to clear a byte of a table's copy, and to merge it from another core
	maxCopies = 256 << 20
)

// wantedChunks returns into how many chunks a loop of so many nanoseconds is best cut, if each has copies of so many bytes.
func wantedChunks(duration float64, copyBytes int64) int64 {
	chunks := min(max(min(duration/shortestChunk, fineChunks), duration/longChunk), maxChunks)
	if copyBytes > 0 { // the least of duration/chunks + chunks*merge
		chunks = min(chunks, math.Sqrt(duration/(mergeTime*float64(copyBytes))), maxCopies/float64(copyBytes))
	}
	return max(int64(chunks), 1)
}

// cut divides a range into boxes, which are numbered in the source's order. A box has one iteration of each loop outside its level.
type cut struct {
	counts [loopframe.MaxDepth]int64
	level  int
	size   int64 // iterations of that loop in a box
	across int64 // boxes in that loop
	chunks int64
}

// newCut cuts the outermost of levels loops that has enough iterations. Lanes is what each loop takes at once.
func newCut(counts [loopframe.MaxDepth]int64, lanes [loopframe.MaxDepth]int64, levels int, wanted int64) cut {
	c := cut{counts: counts, chunks: 1}
	for ; c.level+1 < levels && counts[c.level] <= wanted/(2*c.chunks); c.level++ {
		c.chunks *= counts[c.level]
	}
	count, wanted := counts[c.level], ceilDiv(wanted, c.chunks)
	grain := grainOf(lanes[c.level], count, wanted)
	c.size = ceilDiv(ceilDiv(count, wanted), grain) * grain
	c.across = ceilDiv(count, c.size)
	c.chunks *= c.across
	return c
}

// grainOf returns what the size of a box should be a multiple of: whole vectors, or the rows that are jammed, while enough boxes are left.
func grainOf(lanes, count, wanted int64) int64 {
	const jammed, register, enough = 4, 8, 64
	grain := max(lanes, jammed)
	for grain > min(lanes, register) && count/grain < min(wanted, enough) {
		grain /= 2
	}
	return grain
}

func ceilDiv(n, d int64) int64 { return (n-1)/d + 1 }

// place sets a frame's bounds to those of one box.
func (c *cut) place(f *loopframe.Frame, chunk int64) {
	f.First, f.End = [loopframe.MaxDepth]int64{}, c.counts
	outer := int64(0)
	if c.level > 0 {
		outer, chunk = chunk/c.across, chunk%c.across
	}
	f.First[c.level] = chunk * c.size
	f.End[c.level] = min(f.First[c.level]+c.size, c.counts[c.level])
	for level := c.level - 1; level >= 0; level-- {
		f.First[level], outer = outer%c.counts[level], outer/c.counts[level]
		f.End[level] = f.First[level] + 1
	}
}
