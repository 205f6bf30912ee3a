// Package engine runs work-items on the CPU. Packages esimd and esimd/abi are its two faces:
// they define their types as this package's, which hides its methods from users.
//
// A launch cuts its range into boxes (groups, or chunks of an untiled range), which its caller and the queue's
// helpers claim in batches. Since the caller always takes part, a launch never waits for a free helper,
// and launching from inside a kernel cannot deadlock.
//
// Compiled boxes run on the caller's own goroutine. Go source runs on a stand-in goroutine instead,
// because source may call runtime.Goexit, and the caller may be locked to a thread, where it cannot resume
// pooled coroutines. For that reason the stand-in also takes the caller's turns at paused boxes.
package engine

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// maxIdle bounds the launch records, each with memory and goroutines, that a queue keeps for reuse.
const maxIdle = 32

// Config is fixed when a queue is made.
type Config struct {
	Workers   int               // for each launch; 0 follows GOMAXPROCS
	Permanent bool              // Close does nothing
	Report    func(Fault) error // makes the public error for a panic
}

// Queue owns the goroutines and memory that launches reuse. It has no channel of its own, since it may be made in a bubble.
type Queue struct {
	config Config
	device Device // nil on the CPU

	// Helpers find work without the lock: when posted changes, they try to join each of launches.
	launches atomic.Pointer[[]*launch]
	_        cacheLine
	posted   atomic.Uint64
	stopped  atomic.Bool // the queue is closed and nothing runs
	_        cacheLine
	helpers  atomic.Int64 // started so far
	awake    atomic.Int64 // helpers that are not parked
	shared   atomic.Int64 // launches in progress that have seats for helpers

	mu      sync.Mutex
	idle    []*launch // the last to be used last
	unused  int       // idle[:unused] have not been used since the last trim
	alarm   alarm     // for trim
	running int
	parked  []*helper
	closed  bool
	onStop  sync.Cond // for Close, outside bubbles

	spares     spares
	goroutines sync.WaitGroup
}

// cacheLine keeps a field that many cores poll away from its neighbours.
type cacheLine [64]byte

// NewQueue returns a queue. It starts goroutines only as launches need them.
func NewQueue(config Config) *Queue {
	q := &Queue{config: config}
	q.onStop.L = &q.mu
	q.launches.Store(new([]*launch))
	return q
}

func (q *Queue) workers() int {
	if q.config.Workers > 0 {
		return q.config.Workers
	}
	return runtime.GOMAXPROCS(0)
}

func (q *Queue) made() bool { return q != nil && q.onStop.L != nil }

// usable reports what is wrong with the arguments that every call has.
func (q *Queue) usable(ctx context.Context) error {
	switch {
	case !q.made():
		return errNoQueue
	case ctx == nil:
		return errNoContext
	}
	return ctx.Err()
}

// Wait waits for the launches that returned early. A CPU queue has none, and only reports whether it can be used.
func (q *Queue) Wait(ctx context.Context) error {
	if err := q.usable(ctx); err != nil {
		return err
	}
	if q.device != nil {
		return q.device.Wait(ctx)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return ErrQueueClosed
	}
	return nil
}

func (q *Queue) acquire() (*launch, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return nil, ErrQueueClosed
	}
	q.running++
	if len(q.idle) > 0 {
		q.unused = min(q.unused, len(q.idle)-1)
		return pop(&q.idle), nil
	}
	l := &launch{queue: q, box: new(Box)}
	q.launches.Store(new(append(slices.Clip(*q.launches.Load()), l)))
	return l, nil
}

func (q *Queue) release(l *launch) {
	l.plan = plan{}
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.idle) < maxIdle {
		q.idle = append(q.idle, l)
	} else {
		q.discard(l)
	}
	q.running--
	if q.closed && q.running == 0 {
		q.stop()
	}
}

// discard forgets a record that no launch is using. The lock is held.
func (q *Queue) discard(l *launch) {
	l.standIn.dismiss()
	others := slices.DeleteFunc(slices.Clone(*q.launches.Load()), func(other *launch) bool { return other == l })
	q.launches.Store(&others)
}

// Close refuses further launches, lets those in progress finish, and ends the queue's goroutines.
func (q *Queue) Close() error {
	if !q.made() {
		return errNoQueue
	}
	if q.device != nil {
		return q.device.Close()
	}
	if !q.config.Permanent {
		q.shutDown()
	}
	return nil
}

func (q *Queue) shutDown() {
	q.mu.Lock()
	busy := q.running > 0
	if !q.closed && !busy {
		q.stop()
	}
	q.closed = true
	q.mu.Unlock()
	if busy && insideKernel() {
		return // The caller's own launch may be one of them. The last to finish stops the queue.
	}
	q.awaitStop()
	q.goroutines.Wait()
}

func (q *Queue) awaitStop() {
	if inBubble() {
		q.awaitStopInBubble()
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for !q.stopped.Load() {
		q.onStop.Wait()
	}
}

// stop tells every goroutine to end. The lock is held, and no launch is running or can start.
func (q *Queue) stop() {
	q.stopped.Store(true)
	q.onStop.Broadcast()
	q.posted.Add(1) // ends the helpers' spin
	for _, h := range q.parked {
		close(h.wake)
	}
	q.alarm.stop()
	for _, l := range q.idle {
		l.standIn.dismiss()
	}
	q.idle, q.parked = nil, nil
	q.launches.Store(new([]*launch))
}

// insideKernel reports whether a work-item is among the callers.
func insideKernel() bool {
	callers := make([]uintptr, 64)
	for runtime.Callers(0, callers) == len(callers) {
		callers = make([]uintptr, 2*len(callers))
	}
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if strings.HasSuffix(frame.Function, "/esimd/internal/engine.(*Item).run") {
			return true
		}
		if !more {
			return false
		}
	}
}

func pop[T any](stack *[]*T) *T {
	last := len(*stack) - 1
	top := (*stack)[last]
	(*stack)[last] = nil
	*stack = (*stack)[:last]
	return top
}
