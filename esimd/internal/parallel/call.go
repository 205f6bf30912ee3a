package parallel

import (
	"slices"
	"unsafe"

	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/internal/groupframe"
	"github.com/lanes/lanes/internal/loopframe"
	"github.com/lanes/lanes/internal/loopwatch"
	"github.com/lanes/lanes/internal/rawmem"
)

// Frame is the first argument of a loop's assembly, which also passes it to Yield.
type Frame struct {
	loopframe.Frame
	Pace *Pace

	crew  *crew // of a chunk
	chunk int64
}

// IsLong reports whether a probe has left the loop undone.
func (f *Frame) IsLong() bool { return f.Work > 0 }

// Poll ends a chunk that follows one which has panicked. The source would not have come to it, and it may have no end.
func (f *Frame) Poll() {
	switch {
	case f.Mode == loopframe.Probe:
		f.Pace.forget() // the loop was taken for a short one
	case f.Mode == loopframe.Chunk && f.chunk > f.crew.failed.Load():
		panic(abandoned{})
	}
}

// Assembly is a loop with its arguments.
type Assembly interface{ Run(f *Frame) }

// Call is the memory of one call of a long loop. It can be used again.
type Call struct {
	frame  Frame // for Describe
	tables [loopframe.MaxTables]loopframe.Table
	memory rawmem.Block
	inspector
	crew
}

// Spread runs the chunks of a loop whose probe has left f, and sets f for the last call. That runs the whole loop if it cannot be cut.
func (c *Call) Spread(q *engine.Queue, s *Shape, code Assembly, f *Frame) {
	f.Mode = loopframe.Whole
	duration := s.duration(f.Work)
	levels := c.inspect(s, code, duration)
	if levels == 0 {
		return
	}
	slotBytes := int64(s.Slots) * loopframe.SlotSize
	stride := c.placeCopies(s, slotBytes)
	c.cut = newCut(c.frame.Counts, s.Lanes, levels, wantedChunks(duration, stride-slotBytes))
	if c.cut.chunks == 1 {
		return
	}
	if loopwatch.Forced.Load() {
		loopwatch.Cut.Add(1)
	}
	f.Mode, f.Length, f.Stride = loopframe.Merge, c.cut.chunks, stride
	f.Memory, f.Tables = c.memory.Reserve(int(f.Length*stride)), &c.tables
	c.code, c.shared, c.copied, c.timed = code, f.Frame, c.tables[:s.Tables], s.Unsure
	c.run(q, s.workers(f.Work, f.Pace))
	if s.Unsure {
		f.Pace.learn(f.Work, float64(c.busy.Load()))
	}
}

// Inspect is for a loop that runs elsewhere. It returns the iterations of each loop of its range, and whether all are independent.
func (c *Call) Inspect(s *Shape, code Assembly) (counts []int64, independent bool) {
	independent = c.inspect(s, code, 0) == s.Depth
	for i := range s.Tables {
		c.tables[i].Size = 0 // there are no copies to merge
	}
	return c.frame.Counts[:s.Depth], independent
}

// Gather sets f to merge the slots of so many chunks that run elsewhere, and returns the memory for those.
func (c *Call) Gather(s *Shape, chunks int64, f *Frame) []byte {
	f.Mode, f.Length, f.Stride, f.Tables = loopframe.Merge, chunks, int64(s.Slots)*loopframe.SlotSize, &c.tables
	if s.Slots == 0 {
		f.Length = 0
	}
	f.Memory = c.memory.Reserve(int(f.Length * f.Stride))
	return unsafe.Slice((*byte)(f.Memory), f.Length*f.Stride)
}

// inspect returns how many loops of the range may be cut. It gives up if the test would take more than a fraction of duration.
func (c *Call) inspect(s *Shape, code Assembly, duration float64) (levels int) {
	const fraction, fewTouches, maxTouches = 4, 256, 1 << 19
	f := &c.frame.Frame
	*f = loopframe.Frame{Mode: loopframe.Describe, Tables: &c.tables, Most: int64(min(max(duration/(fraction*perTouch), fewTouches), maxTouches))}
	for f.Length = 1; f.Length > f.Room; code.Run(&c.frame) {
		if f.Length > f.Most {
			return 0
		}
		c.touches = slices.Grow(c.touches[:0], int(f.Length))
		f.Memory, f.Room = unsafe.Pointer(unsafe.SliceData(c.touches)), min(int64(cap(c.touches)), f.Most)
		clear(c.touches[:f.Room])
	}
	c.touches = c.touches[:f.Length]
	if slices.ContainsFunc(f.Counts[:s.Depth], func(count int64) bool { return count <= 0 || count >= far }) {
		return 0
	}
	levels = c.independentLevels(s.Depth)
	for i := range s.Tables {
		if !c.locate(&c.tables[i], loopframe.Update+loopframe.Use(i)) {
			return 0
		}
	}
	return levels
}

// placeCopies lays out the copies of the tables behind so many bytes of a chunk's memory, and returns its size.
func (c *Call) placeCopies(s *Shape, size int64) int64 {
	aligned := func(n int64) int64 { return n + int64(rawmem.Padding(uintptr(n), groupframe.Align)) }
	for i := range s.Tables {
		table := &c.tables[i]
		table.Copy = aligned(size)
		size = aligned(table.Copy + table.Size)
	}
	return size
}
