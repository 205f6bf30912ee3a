package difftest

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"
)

// A twin hangs if it takes patience, and slowdown times what its source took. That is measured in CPU time,
// which a busy machine does not stretch.
const (
	patience = 2 * time.Second
	slowdown = 100
)

// watchdog ends the process when a twin hangs, since nothing else can stop a goroutine.
type watchdog struct {
	call atomic.Pointer[watched]
	done chan struct{}
}

// watched is a call of a twin.
type watched struct {
	sourceTook time.Duration
	failure    func(what string) error
}

func startWatchdog() *watchdog {
	w := &watchdog{done: make(chan struct{})}
	go w.run()
	return w
}

// watch says which call is in progress, or with nil that none is.
func (w *watchdog) watch(call *watched) { w.call.Store(call) }

func (w *watchdog) stop() { close(w.done) }

func (w *watchdog) run() {
	ticker := time.NewTicker(patience / 8)
	defer ticker.Stop()
	var last *watched
	var since time.Duration
	for {
		select {
		case <-w.done:
			return
		case <-ticker.C:
		}
		switch call := w.call.Load(); {
		case call != last:
			last, since = call, cpuTime()
		case call != nil && cpuTime()-since > patience+slowdown*call.sourceTook:
			fmt.Fprintln(os.Stderr, call.failure("the twin hangs, and the source returns"))
			os.Exit(1)
		}
	}
}
