package engine

import "sync/atomic"

// A gate admits a limited number of helpers to a launch, and lets its caller wait until they have left.
// A helper may try it at any time, even between launches; only one that is inside may read the launch's plan.
type gate struct {
	state atomic.Int64 // free seats, whether the caller is parked, and helpers inside
	empty chan struct{}
}

const (
	gateSeat   = 1 << 32
	gateParked = 1 << 31
)

func (g *gate) open(seats int) { g.state.Store(int64(seats) * gateSeat) }

func (g *gate) freeSeats() int64 { return g.state.Load() / gateSeat }

func (g *gate) enter() bool {
	for {
		state := g.state.Load()
		if state < gateSeat {
			return false
		}
		if g.state.CompareAndSwap(state, state-gateSeat+1) {
			return true
		}
	}
}

func (g *gate) leave() {
	if g.state.Add(-1) == gateParked {
		g.empty <- struct{}{}
	}
}

// shut admits nobody more, and returns when those inside have left.
func (g *gate) shut(q *Queue) {
	g.state.And(gateSeat - 1)
	if q.spin(func() bool { return g.state.Load() == 0 }) {
		return
	}
	if g.state.Add(gateParked) != gateParked {
		<-g.empty
	}
}
