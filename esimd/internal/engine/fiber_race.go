//go:build race

package engine

import (
	"sync"

	"github.com/lanes/lanes/internal/groupframe"
)

// itemsOverlap says whether the items of one group run at the same time. The race detector takes each switch
// between coroutines for synchronisation, so under it they do, and nothing but their meetings orders them.
const itemsOverlap = true

// A fiber is a stack on which one item after another runs: here, a goroutine.
type fiber struct {
	wake    chan struct{}
	stopped chan bool // whether the goroutine lives on
	running bool
}

// resume lets it run until it waits or returns.
func (f *fiber) resume(it *Item) {
	if f.wake == nil {
		f.wake, f.stopped = make(chan struct{}, 1), make(chan bool, 1)
		go f.loop(it)
	}
	f.running = true
	f.wake <- struct{}{}
}

func (f *fiber) loop(it *Item) {
	defer func() { f.stopped <- false }()
	for range f.wake {
		it.runOnFiber()
		f.stopped <- true
	}
}

// await returns once a resumed item has stopped.
func (f *fiber) await() {
	if f.running && !<-f.stopped {
		f.wake = nil
	}
	f.running = false
}

func (f *fiber) park() {
	f.stopped <- true
	<-f.wake
}

func (f *fiber) close() {
	if f.wake != nil {
		close(f.wake)
		<-f.stopped
	}
}

// settleAll settles each sub-group, and reports whether all got that far.
// Each has a goroutine of its own for that, so that a sub-group's barrier orders no other's items.
func (b *Box) settleAll(host *Item) bool {
	var settled sync.WaitGroup
	for first := 0; first < len(b.members); first += groupframe.SubGroupSize {
		settled.Go(func() { b.settle(b.subGroup(first), host) })
	}
	settled.Wait()
	return !b.launch.halted()
}
