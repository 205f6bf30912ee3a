package engine

import (
	"slices"
	"sync"
	"time"

	"github.com/lanes/lanes/internal/rawmem"
)

// reclaimPeriod is how long a goroutine that is kept for reuse must go unused before it is ended.
// It is long beside the time to start a group's fibers again. A timer runs only while there is something to reclaim.
const reclaimPeriod = 250 * time.Millisecond

// A trimmer gives back what it has not used since the last call.
type trimmer interface{ trim() }

// An alarm calls its owner's trim at the end of a period. The owner's lock guards it.
type alarm struct {
	timer   *time.Timer
	pending bool // trim clears it
}

// set starts a period, unless one is under way.
func (a *alarm) set(owner trimmer) {
	switch {
	case a.timer == nil:
		a.timer = time.AfterFunc(reclaimPeriod, owner.trim)
	case !a.pending:
		a.timer.Reset(reclaimPeriod)
	}
	a.pending = true
}

func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
	}
}

// An itemPool holds a box's items that have fibers, by local linear id.
// It shrinks to the largest group of the last period.
type itemPool struct {
	mu    sync.Mutex
	items []*Item
	lent  int   // the box is using items[:lent]
	peak  int   // the most that it has used in this period, so lent <= peak <= len(items)
	alarm alarm // for trim
}

// borrow returns the first n items, which are b's until it calls giveBack.
func (p *itemPool) borrow(b *Box, n int) []*Item {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.items) < n {
		p.items = append(p.items, &Item{box: b})
	}
	p.lent, p.peak = n, max(p.peak, n)
	return p.items[:n]
}

// giveBack requires that no item is running or waiting.
func (p *itemPool) giveBack(dropArenas bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lent = 0
	p.alarm.set(p)
	if dropArenas {
		for _, it := range p.items {
			it.arena = rawmem.Arena{}
		}
	}
}

// trim ends a period. A timer's goroutine is not locked to a thread, and so may stop coroutines.
func (p *itemPool) trim() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.truncate(p.peak)
	p.peak, p.alarm.pending = p.lent, false
	if len(p.items) > p.lent {
		p.alarm.set(p)
	}
}

func (p *itemPool) truncate(n int) {
	for _, it := range p.items[n:] {
		it.fiber.close()
	}
	p.items = slices.Delete(p.items, n, len(p.items))
}

// close ends all fibers, for good.
func (p *itemPool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.truncate(0)
	p.peak = 0
	p.alarm.stop()
}

// scheduleTrim is called when a launch record gets a stand-in.
func (q *Queue) scheduleTrim() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.hasSurplus() {
		q.alarm.set(q)
	}
}

// hasSurplus leaves one record out of account, so that a program that launches from one goroutine needs no timer.
func (q *Queue) hasSurplus() bool { return len(*q.launches.Load()) > 1 }

// trim discards the launch records that no launch took in the last period, with their stand-ins, but keeps one.
func (q *Queue) trim() {
	q.mu.Lock()
	defer q.mu.Unlock()
	surplus := min(q.unused, max(len(q.idle)-1, 0))
	for _, l := range q.idle[:surplus] {
		q.discard(l)
	}
	q.idle = slices.Delete(q.idle, 0, surplus)
	q.unused, q.alarm.pending = len(q.idle), false
	if q.hasSurplus() {
		q.alarm.set(q)
	}
}
