package abi

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/esimd/internal/parallel"
	"github.com/lanes/lanes/internal/groupframe"
	"github.com/lanes/lanes/internal/loopframe"
)

// LoopGPU is a parallel loop's code for NVIDIA GPUs.
type LoopGPU[A any] struct {
	PTX         string
	SharedBytes int
	// A unit of its range is Width iterations for a thread, or with Team one iteration for a whole group.
	Width int
	Team  bool
	// Bind passes the arguments that the PTX takes, in order.
	Bind func(to *Args, grid *Grid, a *A)
	// Panic raises the value of a failed check. It is nil if there are no checks.
	Panic func(site, a, b int)

	once    sync.Once
	program engine.Program
}

// Grid is how one launch divides a parallel loop.
type Grid struct {
	Units       int64 // for each group
	Independent bool

	device          *Device
	groups, threads int64
	partials        []byte
}

// PassMemory passes the address of so many bytes: in a buffer, or of a copy if they are the CPU's.
func (g *Grid) PassMemory(to *Args, p unsafe.Pointer, size int, written bool) {
	switch at := g.device.locate(p); {
	case at.memory != nil:
		to.refer(engine.Reference{Memory: at.memory, Offset: at.offset})
	case p == nil:
		to.refer(engine.Reference{})
	default:
		to.refer(engine.Reference{Host: unsafe.Slice((*byte)(p), size), Written: written})
	}
}

// PassPartials passes the address at which the groups leave what they have carried.
func (g *Grid) PassPartials(to *Args) {
	to.refer(engine.Reference{Host: g.partials, Written: true, Fresh: true})
}

// The shape of a grid.
const (
	groupThreads   = 256
	workPerThread  = 256     // instructions of a team's iteration
	carryingGroups = 1 << 10 // about as many as a large GPU runs at once; the CPU merges what each has carried
	maxGroups      = 1 << 22
)

// divide sets the grid for so many units, each of which takes a team so much work.
func (g *Grid) divide(units int64, team, carries bool, work float64) {
	g.threads, g.Units = groupThreads, groupThreads
	switch {
	case team:
		wanted := uint64(min(max(work/workPerThread, groupframe.SubGroupSize), groupThreads))
		g.threads, g.Units = 1<<bits.Len64(wanted-1), 1
	case !g.Independent:
		g.threads = 1
	}
	most := int64(maxGroups)
	if !g.Independent {
		most = 1
	} else if carries {
		most = carryingGroups
	}
	g.Units *= (units-1)/(g.Units*most) + 1
	g.groups = (units-1)/g.Units + 1
}

// ProbeForGPU is Probe for a loop that is long unless it is empty.
func (l *Loop[A]) ProbeForGPU(f *LoopFrame) { f.Mode, f.Pace = loopframe.Probe, &l.pace }

// Launch is Spread on a GPU. It waits for the loop only if that carries values or writes the CPU's memory.
func (c *LoopCall[A]) Launch(d *Device, f *LoopFrame) {
	code, shape, g := c.loop.GPU, (*parallel.Shape)(&c.loop.Shape), &c.grid
	code.once.Do(func() {
		code.program = engine.Program{Name: d.name, PTX: code.PTX, SharedBytes: code.SharedBytes, Needs: engine.Needs{Groups: true}, Panic: code.Panic}
	})
	counts, independent := c.call.Inspect(shape, (*assembly[A])(c))
	units := (counts[len(counts)-1] + int64(code.Width) - 1) / int64(code.Width)
	for _, count := range counts[:len(counts)-1] {
		units *= count
	}
	*g = Grid{Independent: independent, device: d}
	if units > 0 {
		g.divide(units, code.Team, shape.Slots > 0, f.Work/float64(units))
	}
	g.partials = c.call.Gather(shape, g.groups, (*parallel.Frame)(f))
	d.check(d.flush())

	l := &c.to.launch
	*l = engine.DeviceLaunch{Program: &code.program, Early: true, Args: l.Args[:0], References: l.References[:0]}
	code.Bind(&c.to, g, &c.Args)
	c.to.shape = engine.NewRange([]int{int(g.groups)}, true)
	c.to.shape.SetTile([]int{max(int(g.threads), 1)})
	err := d.queue.LaunchOnDevice(d.ctx, &c.to.shape, l)
	clear(l.References)
	g.device = nil
	d.check(err)
}
