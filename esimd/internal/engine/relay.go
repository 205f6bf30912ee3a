package engine

import (
	"cmp"
	"slices"
	"sync/atomic"
)

// Were each box run to its end, a launch of a few long ones would wait for its slowest core, or for a last round that
// leaves most cores idle. So the last compiled boxes are all begun early, and take turns at their polls: the one that has
// come least far goes next, on whichever core. Short boxes never poll, and so never move.
const (
	// maxMoved is the most memory of a box that may move between cores, and of which a worker may have two sets.
	maxMoved = 256 << 10
	// A turn lasts until its box leads by this fraction. So turns grow, and a long box refills few caches.
	leadDivisor = 8
)

// A relay holds a launch's paused runners. While it has any, some goroutine is in finishPaused or runTimeSliced, which will resume them.
type relay struct {
	mu     spinLock
	paused []*runner    // the least advanced last
	due    atomic.Int64 // the polls at which a box gives way; 0 if none is paused
}

func (r *relay) hasPaused() bool { return r.due.Load() != 0 }

func (r *relay) add(paused *runner) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.insert(paused)
	r.announce()
}

// exchange is add and take in one step, so that no worker finds the relay empty in between, and leaves.
func (r *relay) exchange(paused *runner) *runner {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.announce()
	r.insert(paused)
	return pop(&r.paused)
}

// take returns the least advanced runner, or nil.
func (r *relay) take() *runner {
	if !r.hasPaused() {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.paused) == 0 {
		return nil
	}
	defer r.announce()
	return pop(&r.paused)
}

func (r *relay) insert(paused *runner) {
	at, _ := slices.BinarySearchFunc(r.paused, paused, func(x, y *runner) int { return cmp.Compare(y.box.polls, x.box.polls) })
	r.paused = slices.Insert(r.paused, at, paused)
}

func (r *relay) announce() {
	var due int64
	if len(r.paused) > 0 {
		least := r.paused[len(r.paused)-1].box.polls
		due = least + 1 + least/leadDivisor
	}
	r.due.Store(due)
}

func (p *plan) boxesMayMove() bool {
	needs := &p.kernel.Needs
	return needs.LocalBytes+needs.ScratchBytes+int(p.frame.DynamicSize)+p.privateBytes(needs.Arenas) <= maxMoved
}

// inLastRound reports whether some boxes have not begun, and no more than two for each worker are unfinished.
func (l *launch) inLastRound() bool {
	left := l.unclaimed.Load()
	return left > 0 && left <= int64(l.workers)+l.gate.freeSeats()
}

// shouldPreempt reports whether a box that has polled so often should pause for another.
func (l *launch) shouldPreempt(polls int64) bool {
	due := l.relay.due.Load()
	return (due != 0 && polls >= due || l.inLastRound()) && l.boxesMayMove()
}

// runTimeSliced works on l, first with r, until no box is unclaimed or paused. It returns an idle runner in r's place.
func (l *launch) runTimeSliced(r *runner) *runner {
	for {
		if r.resume(l) {
			r = l.replace(r)
		} else if next := l.relay.take(); next != nil {
			l.queue.spares.put(r)
			r = next
		} else {
			return r
		}
	}
}

// replace sets a paused runner aside, and returns the one that goes next.
func (l *launch) replace(paused *runner) *runner {
	if !l.inLastRound() {
		return l.relay.exchange(paused)
	}
	l.relay.add(paused)
	return l.queue.spares.get()
}

// finishPaused is runTimeSliced for a goroutine that has no runner of its own.
func (l *launch) finishPaused() {
	if r := l.relay.take(); r != nil {
		l.queue.spares.put(l.runTimeSliced(r))
	}
}
