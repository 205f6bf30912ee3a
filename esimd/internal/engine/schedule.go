package engine

import (
	"fmt"

	"github.com/lanes/lanes/internal/groupframe"
)

// A box's items run one after another on the worker's own stack, until one has to wait for others.
// That item then schedules the later ones, each on a fiber, from inside its own wait.
// So a kernel without barriers never touches a fiber.

type state uint8

const (
	fresh   state = iota // not started
	ready                // may go on from a meeting
	waiting              // at a meeting
	done
)

// A meeting is a barrier or a collective. Items meet when they all wait at equal ones.
type meeting struct {
	subGroup bool
	action   action
	argument int
}

// An action is done once for a meeting, when all have arrived.
type action interface {
	// apply reports false if the members' operands disagree.
	apply(members []*Item, argument int) bool
	name() string
}

func (b *Box) size() int {
	size := &b.frame.Size
	return int(size[0] * size[1] * size[2])
}

func (b *Box) runSource() {
	l := b.launch
	b.locals.reset()
	if itemsOverlap && l.tiled {
		b.enlist(-1)
	} else {
		b.runDirect()
	}
	if len(b.members) == 0 {
		return
	}
	b.schedule(nil)
	if l.failure.Load() == nil {
		b.members = b.members[:0]
	}
}

// runDirect runs items in turn, up to and including the first that waits.
func (b *Box) runDirect() {
	l, it, size := b.launch, &b.direct, dim3(b.frame.Size)
	var id Dim3
	for linear := range b.size() {
		it.begin(id, linear)
		it.run()
		if len(b.members) > 0 {
			it.state = done
			return
		}
		if l.halted() {
			return
		}
		id = id.next(size)
	}
}

// enlist fills members. The item at linear id direct is the one running; those before it have returned.
func (b *Box) enlist(direct int) {
	n, size := b.size(), dim3(b.frame.Size)
	if len(b.borrowed) < n {
		b.borrowed = b.pool.borrow(b, n)
	}
	b.members = append(b.members, b.borrowed[:n]...)
	var id Dim3
	for linear, it := range b.members {
		it.begin(id, linear)
		it.state = fresh
		if linear < direct {
			it.state = done
		}
		id = id.next(size)
	}
	if direct >= 0 {
		b.members[direct] = &b.direct
	}
}

// meet returns once every item in m's scope has arrived and m's action is done.
func (it *Item) meet(m meeting) {
	b := it.box
	b.Poll()
	it.meeting, it.state = m, waiting
	if it != &b.direct {
		it.fiber.park()
	} else {
		if len(b.members) == 0 {
			b.enlist(it.linear)
		}
		b.schedule(it)
	}
	b.Poll()
}

// schedule runs the group until host may go on (or, if it is nil, until all have returned), or the launch halts.
func (b *Box) schedule(host *Item) {
	for b.settleAll(host) {
		if !b.release(b.members) || host.released() {
			return
		}
	}
}

func (it *Item) released() bool { return it != nil && it.state == ready }

// subGroup returns the members of the sub-group that starts at first.
func (b *Box) subGroup(first int) []*Item {
	return b.members[first:min(first+groupframe.SubGroupSize, len(b.members))]
}

// settle runs a sub-group until each of its items has returned or waits for the whole group.
// It reports false if it stopped early, because host may go on or the launch has halted.
func (b *Box) settle(items []*Item, host *Item) bool {
	for {
		for _, it := range items {
			if it.state <= ready {
				it.fiber.resume(it)
			}
		}
		meets := false
		for _, it := range items {
			it.fiber.await()
			meets = meets || it.state == waiting && it.meeting.subGroup
		}
		if !meets {
			return !b.launch.halted()
		}
		if !b.release(items) || host.released() {
			return false
		}
	}
}

// release ends the meeting that items wait at. It reports false if they have all returned or the launch has halted,
// which it does if only some are there.
func (b *Box) release(items []*Item) bool {
	if b.launch.halted() {
		return false
	}
	first := items[0]
	for _, it := range items[1:] {
		if it.state != first.state || it.state == waiting && it.meeting != first.meeting {
			b.launch.fail(fmt.Errorf("%w: %s, but %s", ErrBarrierDivergence, first.whereabouts(), it.whereabouts()))
			return false
		}
	}
	if first.state == done {
		return false
	}
	if m := first.meeting; !m.action.apply(items, m.argument) {
		b.launch.fail(fmt.Errorf("%w: %s, but others are there with different arguments", ErrBarrierDivergence, first.whereabouts()))
		return false
	}
	for _, it := range items {
		it.state = ready
	}
	return true
}

func (it *Item) whereabouts() string {
	if it.state == done {
		return fmt.Sprintf("item %v has returned", it.GlobalID())
	}
	scope := "group"
	if it.meeting.subGroup {
		scope = "sub-group"
	}
	text := fmt.Sprintf("item %v waits for its %s at %s", it.GlobalID(), scope, it.meeting.action.name())
	if it.meeting.argument != 0 {
		text += fmt.Sprintf(" with argument %d", it.meeting.argument)
	}
	return text
}

// runOnFiber is a fiber's work for one item.
func (it *Item) runOnFiber() {
	returned := false
	defer func() {
		it.state = done
		if !returned {
			it.box.launch.blame(it.GlobalID(), recover())
		}
	}()
	if !it.box.launch.halted() {
		it.run()
	}
	returned = true
}

// unwind ends the items that a halted launch left at a meeting, running their deferred calls.
func (b *Box) unwind() {
	for _, it := range b.members {
		if it != &b.direct && (it.state == ready || it.state == waiting) {
			it.fiber.resume(it)
			it.fiber.await()
		}
		it.operand, it.cells = nil, nil // They may point into the caller's memory.
	}
	b.members = b.members[:0]
}
