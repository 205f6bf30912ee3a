package engine

import (
	"runtime"
	"sync"
	"time"
)

// Go wakes its threads one after another, so the last of 15 parked helpers can join a launch a millisecond late.
// It then finishes late, the others park while they wait for it, and the next launch fares the same.
// Hence nobody parks at once while a launch is finishing.
const (
	finishTime = time.Millisecond      // the longest spin while a launch is in progress
	idleTime   = 50 * time.Microsecond // the longest beyond that, for the next launch
	// yieldTime spaces the yields, since each takes a lock that all threads share.
	yieldTime    = 20 * time.Microsecond
	pollsPerLook = 1000 // at the clock

	pollsBeforeSleep = 50_000 // on a lock
)

// spin polls ready for a moment, and reports whether it came true. It gives way to other goroutines as it goes.
func (q *Queue) spin(ready func() bool) bool {
	if poll(ready) {
		return true
	}
	start := time.Now()
	var busy, yielded time.Duration // since start
	for !poll(ready) {
		now := time.Since(start)
		if q.shared.Load() > 0 {
			busy = min(now, finishTime)
		}
		if now > busy+idleTime {
			return false
		}
		if now > yielded+yieldTime {
			runtime.Gosched()
			yielded = now
		}
	}
	return true
}

// A spinLock guards a few instructions that many workers reach at once. One that slept on it would come back a millisecond late.
type spinLock struct{ sync.Mutex }

func (l *spinLock) Lock() {
	for range pollsBeforeSleep / pollsPerLook {
		if poll(l.TryLock) {
			return
		}
	}
	l.Mutex.Lock()
}

func poll(ready func() bool) bool {
	for range pollsPerLook {
		if ready() {
			return true
		}
	}
	return false
}
