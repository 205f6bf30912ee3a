package engine

// A role is a goroutine's way of coming by launches to work on.
type role interface {
	next() *launch // nil when the goroutine should end
	runCompiled(l *launch)
	done(l *launch)
}

// serve starts a goroutine that works on r's launches with b. If a kernel ends it with runtime.Goexit,
// another takes over where it left off.
func (q *Queue) serve(r role, b *Box) {
	q.goroutines.Go(func() {
		dismissed := false
		defer func() {
			if !dismissed {
				q.serve(r, b)
			}
		}()
		for {
			if l := b.launch; l != nil {
				b.leave()
				r.done(l)
			}
			l := r.next()
			if l == nil {
				break
			}
			if l.kernel.Compiled == nil {
				b.work(l)
			} else {
				r.runCompiled(l)
				r.done(l)
			}
		}
		b.closeFibers()
		dismissed = true
	})
}

// A helper joins any launch that has boxes and a seat left.
type helper struct {
	queue  *Queue
	wake   chan struct{}
	runner *runner // nil until it needs one
}

// post tells the helpers of a launch with so many seats, waking or starting some if fewer than limit are awake.
func (q *Queue) post(seats, limit int) {
	q.posted.Add(1)
	if q.awake.Load() >= int64(limit) {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for range min(seats, limit-int(q.awake.Load())) {
		q.awake.Add(1)
		if len(q.parked) > 0 {
			pop(&q.parked).wake <- struct{}{}
		} else {
			q.serve(&helper{queue: q, wake: make(chan struct{}, 1)}, new(Box))
		}
	}
}

func (h *helper) next() *launch {
	q := h.queue
	for {
		seen := q.posted.Load()
		for _, l := range *q.launches.Load() {
			if (l.unclaimed.Load() > 0 || l.relay.hasPaused()) && l.gate.enter() {
				return l
			}
		}
		if !q.spin(func() bool { return q.posted.Load() != seen }) && !h.park(seen) {
			h.closeRunners()
			return nil
		}
	}
}

func (h *helper) runCompiled(l *launch) {
	if h.runner == nil {
		h.runner = h.queue.spares.get()
	}
	h.runner = l.takeTurns(h.runner)
}

func (h *helper) done(l *launch) { l.gate.leave() }

// closeRunners also ends the spare ones, since the goroutine that closes the queue may be locked to a thread.
func (h *helper) closeRunners() {
	if h.runner != nil {
		h.runner.stop()
	}
	h.queue.spares.close()
}

// park sleeps until there is a launch later than seen. It reports false if the queue stops instead.
func (h *helper) park(seen uint64) bool {
	q := h.queue
	q.mu.Lock()
	// post changes posted and then reads awake. Doing the reverse here means that one side sees the other.
	q.awake.Add(-1)
	if q.posted.Load() != seen {
		q.awake.Add(1)
		q.mu.Unlock()
		return true
	}
	q.parked = append(q.parked, h)
	q.mu.Unlock()
	select {
	case <-h.wake:
		return true
	case <-q.stopped:
		return false
	}
}

// A standIn does the caller's share of a launch's Go source or paused boxes, while the caller waits.
type standIn struct {
	start    chan *launch
	finished chan struct{}
}

func (s *standIn) work(l *launch) {
	if s.start == nil {
		s.start, s.finished = make(chan *launch, 1), make(chan struct{}, 1)
		l.queue.serve(s, l.box)
	}
	s.start <- l
	<-s.finished
}

func (s *standIn) next() *launch { return <-s.start }

func (s *standIn) runCompiled(l *launch) { l.finishPaused() }

func (s *standIn) done(*launch) { s.finished <- struct{}{} }

func (s *standIn) dismiss() {
	if s.start != nil {
		close(s.start)
	}
}
