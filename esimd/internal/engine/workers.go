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
	successor := b.launch != nil // read here, since the caller goes on to use a new stand-in's box
	q.goroutines.Go(func() {
		dismissed := false
		defer func() {
			if !dismissed {
				q.serve(r, b)
			}
		}()
		if successor {
			finishSource(r, b)
		}
		for l := r.next(); l != nil; l = r.next() {
			if l.kernel.Compiled == nil {
				b.work(l)
				finishSource(r, b)
			} else {
				r.runCompiled(l)
				r.done(l)
			}
		}
		b.pool.close()
		dismissed = true
	})
}

func finishSource(r role, b *Box) {
	l := b.launch
	b.leave()
	r.done(l)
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
			q.helpers.Add(1)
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
		// stop sets stopped and then changes posted, so a helper that misses the one sees the other.
		if q.stopped.Load() {
			h.closeRunners()
			return nil
		}
		if !q.spin(func() bool { return q.posted.Load() != seen }) {
			h.park(seen)
		}
	}
}

func (h *helper) runCompiled(l *launch) {
	if h.runner == nil {
		h.runner = h.queue.spares.get()
	}
	h.runner = l.runTimeSliced(h.runner)
}

func (h *helper) done(l *launch) { l.gate.leave() }

// closeRunners also ends the spare ones, since the goroutine that closes the queue may be locked to a thread.
func (h *helper) closeRunners() {
	if h.runner != nil {
		h.runner.stop()
	}
	h.queue.spares.close()
}

// park sleeps until there is a launch later than seen, or the queue stops.
func (h *helper) park(seen uint64) {
	q := h.queue
	q.mu.Lock()
	// post changes posted and then reads awake. Doing the reverse here means that one side sees the other.
	q.awake.Add(-1)
	if q.posted.Load() != seen {
		q.awake.Add(1)
		q.mu.Unlock()
		return
	}
	q.parked = append(q.parked, h)
	q.mu.Unlock()
	<-h.wake
}

// A standIn does the caller's share of a launch's Go source or paused boxes, while the caller waits.
type standIn struct {
	start    chan *launch
	finished chan struct{}
}

func (s *standIn) work(l *launch) {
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
