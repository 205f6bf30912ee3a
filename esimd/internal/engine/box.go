package engine

import (
	"github.com/lanes/lanes/internal/groupframe"
	"github.com/lanes/lanes/internal/rawmem"
)

// maxKept bounds the memory that a Box holds on to between launches.
const maxKept = 32 << 20

// Box is one worker's state for running boxes of items, one after another.
type Box struct {
	frame  groupframe.Frame // first, so that a pointer to it is a pointer to the Box
	launch *launch
	runner *runner // nil unless it can pause
	seat   int
	polls  int64 // of a runner, in the present box

	local, dynamic, scratch, private rawmem.Block

	// The rest serves Go source only.
	locals   locals
	direct   Item // each item in turn, on the worker's own stack
	pool     itemPool
	borrowed []*Item // from pool, until the box leaves its launch
	members  []*Item // the group's items once one has had to wait, else empty
}

// Seat returns 0 for a launch's caller, and for a helper a number that mostly stays the same from launch to launch.
func (b *Box) Seat() int { return b.seat }

// work runs batches of l's boxes until none is left or l halts. It must be followed by leave, even after Goexit.
func (b *Box) work(l *launch) {
	b.launch = l
	finished := false
	defer func() {
		if !finished {
			l.blame(b.culprit(), recover())
		}
	}()
	first, n := l.claim()
	if n > 0 {
		b.prepare()
	}
	for n > 0 && b.runBatch(first, n) {
		first, n = l.claim()
	}
	finished = true
}

// prepare fills in the part of the frame that lasts for the launch.
func (b *Box) prepare() {
	l, f := b.launch, &b.frame
	*f = l.frame
	f.Dynamic = b.dynamic.Reserve(int(f.DynamicSize))
	if l.kernel.Compiled == nil {
		b.direct.box = b
		return
	}
	needs := &l.kernel.Needs
	f.Local = b.local.Reserve(needs.LocalBytes)
	f.Scratch = b.scratch.Reserve(needs.ScratchBytes)
	f.Private = b.private.Reserve(l.privateBytes(needs.Arenas))
}

// privateBytes is the private memory of a full box.
func (p *plan) privateBytes(arenas Arenas) int {
	switch arenas {
	case OneArena:
		return int(p.frame.PrivateStride)
	case ArenaPerItem:
		return int(p.frame.PrivateStride) * p.boxItems
	}
	return 0
}

// runBatch runs n boxes from the first in the launch's order, and reports whether the launch goes on.
func (b *Box) runBatch(first, n int64) bool {
	for n > 0 {
		id, inRow := b.launch.locate(first)
		inRow = min(inRow, n)
		if !b.runRow(id, inRow) {
			return false
		}
		first, n = first+inRow, n-inRow
	}
	return true
}

// runRow is runBatch for n neighbours in X.
func (b *Box) runRow(id [3]int64, n int64) bool {
	l, f := b.launch, &b.frame
	for d := range id {
		b.place(d, id[d])
	}
	for compiled := l.kernel.Compiled; !l.mayHalt() || !l.halted(); b.place(0, f.GroupID[0]+1) {
		if compiled != nil {
			b.polls = 0
			compiled.RunBox(b)
		} else {
			b.runSource()
		}
		n--
		if n == 0 {
			return true
		}
	}
	return false
}

// place moves the box to id along dimension d.
func (b *Box) place(d int, id int64) {
	f := &b.frame
	origin := id * f.LocalRange[d]
	f.GroupID[d], f.Origin[d], f.Size[d] = id, origin, min(f.LocalRange[d], f.GlobalRange[d]-origin)
}

func unflatten(linear int64, size [3]int64) [3]int64 {
	if linear < size[0] {
		return [3]int64{linear}
	}
	row := linear / size[0]
	return [3]int64{linear % size[0], row % size[1], row / size[1]}
}

// culprit is the global id of the item that was running on the worker's own stack.
func (b *Box) culprit() Dim3 {
	if b.launch.kernel.Compiled == nil {
		return b.direct.GlobalID()
	}
	id := unflatten(b.frame.FaultItem, b.frame.Size)
	for d := range id {
		id[d] += b.frame.Origin[d]
	}
	return dim3(id)
}

// Poll may let another box take a turn. It unwinds the running item if its launch has failed or been cancelled.
func (b *Box) Poll() {
	if b.runner != nil {
		b.runner.poll()
	}
	if b.launch.halted() {
		panic(abort{})
	}
}

// abandon fails the launch with err, and unwinds the running item.
func (b *Box) abandon(err error) {
	b.launch.fail(err)
	panic(abort{})
}

// leave ends the box's part in its launch. If a kernel's deferred call interrupts it with Goexit, it can be called again.
func (b *Box) leave() {
	l := b.launch
	if len(b.members) > 0 {
		b.unwind()
	}
	if l.privateBytes(l.kernel.Needs.Arenas) > maxKept {
		b.private = rawmem.Block{}
	}
	if l.privateBytes(OneArena) > maxKept {
		b.direct.arena = rawmem.Arena{}
	}
	if b.borrowed != nil {
		clear(b.members[:len(b.borrowed)]) // or it would keep alive the items that the pool drops
		b.borrowed = nil
		b.pool.giveBack(l.privateBytes(ArenaPerItem) > maxKept)
	}
	b.launch = nil
}
