package engine

import "iter"

// A runner works on a launch's compiled boxes in a coroutine, so that it can pause in one and go on on another core.
// Only the queue's own goroutines may resume or close it.
type runner struct {
	box   Box
	next  func() (paused, ok bool)
	stop  func()
	yield func(paused bool) bool
}

func newRunner(seat int) *runner {
	r := new(runner)
	r.box.runner, r.box.seat = r, seat
	r.next, r.stop = iter.Pull(func(yield func(bool) bool) {
		r.yield = yield
		for more := true; more; more = yield(false) {
			r.box.work(r.box.launch)
			r.box.leave()
		}
	})
	return r
}

// resume goes on with the paused box, if there is one, and then claims more of l's. It reports whether it has paused again.
func (r *runner) resume(l *launch) (paused bool) {
	r.box.launch = l
	paused, _ = r.next()
	return paused
}

func (r *runner) poll() {
	r.box.polls++
	if r.box.launch.shouldPreempt(r.box.polls) {
		r.yield(true)
	}
}

// spares holds the idle runners that no helper has.
type spares struct {
	mu   spinLock
	idle []*runner
	made int
}

func (s *spares) get() *runner {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.idle) == 0 {
		s.made++
		return newRunner(s.made)
	}
	return pop(&s.idle)
}

func (s *spares) put(r *runner) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, r)
}

func (s *spares) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.idle) > 0 {
		pop(&s.idle).stop()
	}
}
