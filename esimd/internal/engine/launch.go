package engine

import (
	"context"
	"runtime/debug"
	"sync/atomic"

	"github.com/lanes/lanes/internal/groupframe"
	"github.com/lanes/lanes/internal/rawmem"
)

// Arenas says how many private arenas compiled code uses.
type Arenas uint8

// The values of Arenas.
const (
	NoArena Arenas = iota
	OneArena
	ArenaPerItem
)

// Needs is what the compiler found that a kernel asks of its launch. It is zero for a kernel that it never saw.
type Needs struct {
	Groups       bool
	StaticLocal  int
	LocalBytes   int
	ScratchBytes int
	Arenas       Arenas
	AlignedRows  bool
	AlignedTiles bool
}

// Source is a kernel with its arguments, as Go that runs one item.
type Source interface{ RunItem(it Handle) }

// Compiled is a kernel with its arguments, as code that runs a whole box.
type Compiled interface{ RunBox(b *Box) }

// Kernel is what a launch runs: Compiled if it is set, else Source.
type Kernel struct {
	Name     string
	Needs    Needs
	Source   Source
	Compiled Compiled
}

// plan is the part of a launch that stays fixed while it runs.
type plan struct {
	kernel    Kernel
	ctx       context.Context
	cancelled <-chan struct{}
	specs     specs
	frame     groupframe.Frame // the fields that all boxes share
	tiled     bool
	boxes     int64
	strip     int64 // boxes in X; see locate
	boxItems  int   // in a full box
	workers   int   // no more than boxes
}

// launch is one call of Launch. Its queue reuses it.
type launch struct {
	plan
	queue   *Queue
	box     *Box // for the caller or its stand-in
	standIn standIn
	failure atomic.Pointer[error] // the first

	_         cacheLine
	unclaimed atomic.Int64 // boxes
	gate      gate
	relay     relay
}

// equip makes what l needs to work with other goroutines. That waits for a launch that is known to be in the right bubble.
func (l *launch) equip() {
	l.gate.empty = make(chan struct{}, 1)
	l.standIn = standIn{start: make(chan *launch, 1), finished: make(chan struct{}, 1)}
	l.queue.serve(&l.standIn, l.box)
	l.queue.scheduleTrim()
}

func (l *launch) isEquipped() bool { return l.standIn.start != nil }

// Launch runs k for every item of r. When it returns, no item is running.
func (q *Queue) Launch(ctx context.Context, r *Range, k Kernel) error {
	if err := q.usable(ctx); err != nil {
		return err
	}
	if q.device != nil {
		return errNotForDevice(k.Name)
	}
	global, err := r.items(&k.Needs)
	if err != nil {
		return err
	}
	l, err := q.acquire()
	if err != nil {
		return err
	}
	defer q.release(l)
	if volume(global) == 0 {
		return nil
	}
	if !r.isAligned(&k.Needs, global) {
		k.Compiled = nil
	}
	workers := q.workers()
	l.kernel, l.ctx, l.cancelled = k, ctx, ctx.Done()
	l.cut(r, global, workers)
	if !l.ignoresBubbles(workers) && inBubble() {
		return l.runInBubble(workers)
	}
	return l.run(workers)
}

// cut divides the range into boxes.
func (p *plan) cut(r *Range, global [3]int, workers int) {
	box := r.tile
	if !r.tiled {
		limit := maxChunk
		if p.kernel.Needs.Arenas == ArenaPerItem {
			limit = r.maxArenas()
		}
		box = chunk(global, workers, limit)
	}
	p.boxes = r.describe(&p.frame, global, box)
	p.specs, p.tiled, p.boxItems = r.specs, r.tiled, volume(box)
	p.strip = stripOf(&p.frame, r.tiled)
	p.workers = int(min(int64(workers), p.boxes))
}

func (r *Range) privateStride() int {
	return r.private + rawmem.Padding(uintptr(r.private), groupframe.Align)
}

// maxArenas is the most items of a box in which each has an arena.
func (r *Range) maxArenas() int {
	return min(groupframe.MaxItems, MaxGroupPrivate/max(r.privateStride(), 1))
}

// describe fills in the fields that all boxes share, and counts the boxes.
func (r *Range) describe(f *groupframe.Frame, global, box [3]int) int64 {
	f.DynamicSize, f.PrivateSize, f.PrivateStride = int64(r.local), int64(r.private), int64(r.privateStride())
	boxes := int64(1)
	for d := range global {
		f.GlobalRange[d], f.LocalRange[d], f.GroupRange[d] = int64(global[d]), int64(box[d]), int64(ceilDiv(global[d], box[d]))
		boxes *= f.GroupRange[d]
	}
	return boxes
}

func (l *launch) run(queueWorkers int) error {
	l.unclaimed.Store(l.boxes)
	seats := l.workers - 1
	if !l.isEquipped() && (seats > 0 || l.kernel.Compiled == nil) {
		l.equip()
	}
	if seats > 0 {
		l.queue.shared.Add(1)
		l.gate.open(seats)
		l.queue.post(seats, queueWorkers-1)
	}
	if l.kernel.Compiled != nil {
		l.box.work(l)
		l.box.leave()
	}
	if l.kernel.Compiled == nil || l.relay.hasPaused() {
		l.standIn.work(l)
	}
	if seats > 0 {
		l.gate.shut(l.queue)
		l.queue.shared.Add(-1)
	}
	if l.failure.Load() != nil {
		return *l.failure.Swap(nil)
	}
	return nil
}

// claim takes the next n boxes. Batches shrink as the work runs out, so that workers finish together.
func (l *launch) claim() (first, n int64) {
	for {
		left := l.unclaimed.Load()
		if left == 0 {
			return 0, 0
		}
		n = left
		if l.workers > 1 {
			n = max(1, left/int64(2*l.workers))
		}
		if l.unclaimed.CompareAndSwap(left, left-n) {
			return l.boxes - left, n
		}
	}
}

func (l *launch) fail(err error) { l.failure.CompareAndSwap(nil, &err) }

// blame fails the launch for the item that ended with the recovered value, which is nil after runtime.Goexit.
// It is called while that item's stack is still there.
func (l *launch) blame(id Dim3, value any) {
	if l.failure.Load() != nil {
		return
	}
	if value == nil {
		value = errGoexit
	}
	l.fail(l.queue.config.Report(Fault{Kernel: l.kernel.Name, GlobalID: id, Value: value, Stack: debug.Stack()}))
}

// halted reports whether the launch has failed or been cancelled. Once true it stays true.
func (l *launch) halted() bool {
	return l.failure.Load() != nil || l.cancelled != nil && l.pollContext()
}

// mayHalt is false if halted certainly is. It is small enough to inline where each nanosecond counts.
func (l *launch) mayHalt() bool { return l.cancelled != nil || l.failure.Load() != nil }

func (l *launch) pollContext() bool {
	select {
	case <-l.cancelled:
		l.fail(l.ctx.Err())
		return true
	default:
		return false
	}
}
