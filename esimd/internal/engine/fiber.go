//go:build !race

package engine

import (
	"iter"

	"github.com/lanes/lanes/internal/groupframe"
)

// itemsOverlap says whether the items of one group run at the same time.
const itemsOverlap = false

// A fiber is a stack on which one item after another runs: here, a coroutine.
// Only the queue's own goroutines may resume it.
type fiber struct {
	next  func() (struct{}, bool)
	stop  func()
	yield func(struct{}) bool
}

// resume runs it until it waits or returns. If it calls runtime.Goexit, the caller exits too.
func (f *fiber) resume(it *Item) {
	if f.next == nil {
		f.start(it)
	}
	f.next()
}

func (f *fiber) start(it *Item) {
	f.next, f.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() { f.next = nil }()
		f.yield = yield
		for more := true; more; more = yield(struct{}{}) {
			it.runOnFiber()
		}
	})
}

// await has nothing to wait for: resume only returns once the item has stopped.
func (f *fiber) await() {}

func (f *fiber) park() { f.yield(struct{}{}) }

func (f *fiber) close() {
	if f.next != nil {
		f.stop()
	}
}

// settleAll settles each sub-group, and reports whether all got that far.
func (b *Box) settleAll(host *Item) bool {
	for first := 0; first < len(b.members); first += groupframe.SubGroupSize {
		if !b.settle(b.subGroup(first), host) {
			return false
		}
	}
	return true
}
