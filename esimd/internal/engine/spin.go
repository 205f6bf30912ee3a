package engine

import (
	"runtime"
	"sync"
)

// Go wakes its threads one after another, so the last of 15 parked helpers can join a launch a millisecond late.
// It then finishes late, the others park while they wait for it, and the next launch fares the same.
// Hence nobody parks at once while a launch is finishing.
//
// A spin is measured in rounds of polls, since the clock stands still in a bubble and ticks coarsely on Windows.
const (
	finishRounds = 640 // the longest spin while a launch is in progress
	idleRounds   = 32  // the longest beyond that, for the next launch
	yieldRounds  = 13  // between yields, since each takes a lock that all threads share
	lockRounds   = 50  // before sleeping on a lock
)

// spin polls ready for a moment, and reports whether it came true. It gives way to other goroutines as it goes.
func (q *Queue) spin(ready func() bool) bool {
	busy := 0 // the last round in which a launch was in progress
	for round := 1; !poll(ready); round++ {
		if q.shared.Load() > 0 {
			busy = min(round, finishRounds)
		}
		if round > busy+idleRounds {
			return false
		}
		if round%yieldRounds == 0 {
			runtime.Gosched()
		}
	}
	return true
}

// A spinLock guards a few instructions that many workers reach at once. One that slept on it would come back a millisecond late.
type spinLock struct{ sync.Mutex }

func (l *spinLock) Lock() {
	for range lockRounds {
		if poll(l.TryLock) {
			return
		}
	}
	l.Mutex.Lock()
}

func poll(ready func() bool) bool {
	for range pollsPerRound {
		if ready() {
			return true
		}
	}
	return false
}
