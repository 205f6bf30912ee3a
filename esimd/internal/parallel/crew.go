package parallel

import (
	"context"
	"math"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/internal/loopframe"
	"github.com/lanes/lanes/internal/loopwatch"
)

// crew runs the chunks of one call. Each worker has a share of them, and then steals from the others'.
// A worker takes the same share in each call, so it finds its data in its own cache.
type crew struct {
	code   Assembly
	cut    cut
	shared loopframe.Frame // what all chunks' frames start as
	copied []loopframe.Table
	timed  bool
	shares []share

	failed atomic.Int64 // the first chunk that has panicked
	_      cacheLine
	joined atomic.Int64
	busy   atomic.Int64 // nanoseconds of all workers, if timed
	mu     sync.Mutex
	value  any // of that panic
}

type cacheLine [64]byte

// share is the chunks from next to end, and the frame of one worker.
type share struct {
	next  atomic.Int64
	end   int64
	_     cacheLine
	frame Frame
	_     cacheLine
}

// abandoned unwinds a chunk that does not count.
type abandoned struct{}

// run returns when all chunks have ended. If some have panicked, it raises what the first of them did, as the source would.
func (c *crew) run(q *engine.Queue, useful float64) {
	workers := min(int64(min(useful, maxChunks)), c.cut.chunks)
	if workers > 1 {
		workers = min(workers, int64(runtime.GOMAXPROCS(0)))
	}
	c.deal(workers)
	if workers == 1 {
		c.work(0)
	} else {
		r := engine.OneBoxEach(int(workers))
		if err := q.Launch(context.Background(), &r, engine.Kernel{Compiled: c}); err != nil {
			panic(err)
		}
	}
	if c.value != nil {
		panic(c.value)
	}
}

func (c *crew) deal(workers int64) {
	if int64(cap(c.shares)) < workers {
		c.shares = make([]share, workers)
	}
	c.shares = c.shares[:workers]
	for i := range workers {
		c.shares[i].next.Store(c.cut.chunks * i / workers)
		c.shares[i].end = c.cut.chunks * (i + 1) / workers
	}
	c.failed.Store(math.MaxInt64)
	c.joined.Store(0)
	c.busy.Store(0)
}

// RunBox implements engine.Compiled.
func (c *crew) RunBox(b *engine.Box) { c.work(b.Seat()) }

// work runs chunks until none is left. It is called once for each share at most.
func (c *crew) work(seat int) {
	f := &c.shares[c.joined.Add(1)-1].frame
	*f = Frame{Frame: c.shared, crew: c}
	f.Mode = loopframe.Chunk
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // the caller may expect a panic from a mapping that is gone
	backward := loopwatch.Forced.Load()
	var start time.Time
	if c.timed {
		start = time.Now()
	}
	for i := range c.shares {
		s := &c.shares[(seat+i)%len(c.shares)]
		for s.next.Load() < s.end {
			claimed := s.next.Add(1) - 1
			f.chunk = claimed
			if backward {
				f.chunk = c.cut.chunks - 1 - claimed
			}
			if claimed < s.end && f.chunk < c.failed.Load() {
				c.runChunk(f)
			}
		}
	}
	if c.timed {
		c.busy.Add(int64(time.Since(start)))
	}
}

func (c *crew) runChunk(f *Frame) {
	defer c.catch(f)
	c.cut.place(&f.Frame, f.chunk)
	f.Memory = unsafe.Add(c.shared.Memory, f.chunk*f.Stride)
	for _, table := range c.copied {
		words := unsafe.Slice((*int64)(unsafe.Add(f.Memory, table.Copy)), (table.Size+7)/8)
		for i := range words {
			words[i] = table.Identity
		}
	}
	c.code.Run(f)
}

func (c *crew) catch(f *Frame) {
	value := recover()
	if value == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if f.chunk < c.failed.Load() {
		c.value = value
		c.failed.Store(f.chunk)
	}
}
