package engine

import "time"

// A goroutine, channel or timer that is made in a bubble of testing/synctest belongs to it. To use such a channel from
// elsewhere is fatal, and the bubble cannot end before its goroutines do. Go source must run in its caller's bubble, where
// its context, its channels and its clock are. So a queue, which may outlive the bubble or serve several, keeps nothing
// that was made in one: such a launch gets a queue of its own, which ends with it.

// inBubble reports whether the caller is in a bubble, where a time has no monotonic reading for Round to strip.
// The value of the clock plays no part.
func inBubble() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal would ignore the missing reading.
}

// ignoresBubbles reports whether l may use its queue's goroutines from any bubble, which saves the cost of inBubble.
// That holds if it runs no Go source, shows its context to no other goroutine, and makes no goroutine or channel.
func (l *launch) ignoresBubbles(queueWorkers int) bool {
	if l.kernel.Compiled == nil {
		return false
	}
	return l.workers == 1 || l.cancelled == nil && l.isEquipped() && l.queue.helpers.Load() >= int64(queueWorkers-1)
}

// runInBubble is run on goroutines that have all ended when it returns.
func (l *launch) runInBubble(queueWorkers int) error {
	q := NewQueue(Config{Report: l.queue.config.Report})
	defer q.shutDown()
	inner, err := q.acquire()
	if err != nil {
		return err
	}
	defer q.release(inner)
	inner.plan = l.plan
	return inner.run(queueWorkers)
}

// awaitStopInBubble waits for the last launch to end, which may be in this bubble or outside it.
// A lock would hold up the clock of a kernel that sleeps in this one, and only this one could signal a channel or a
// sync.Cond. Sleeping serves both. Each nap is a small share of the wait so far, so the clock overshoots little.
func (q *Queue) awaitStopInBubble() {
	const share, longest = 32, time.Second
	for waited := time.Duration(0); !q.stopped.Load(); {
		nap := min(waited/share+time.Nanosecond, longest)
		time.Sleep(nap)
		waited += nap
	}
}
