package cuda

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/internal/gpuframe"
)

// maxItems bounds the items that are started between two looks at whether a launch has failed or been cancelled.
const maxItems = 1 << 32

// job is a launch that is ready to start.
type job struct {
	*engine.DeviceLaunch
	aligned      bool                   // every address among the arguments suits the widest access
	functions    [edgeKinds + 1]uintptr // by grid.edges
	sharedBytes  int
	itemsPerGrid int64
	early        bool
}

// Launch implements engine.Device.
func (q *queue) Launch(ctx context.Context, l *engine.DeviceLaunch) error {
	return q.do(ctx, func() error {
		if volume(l.Frame.GlobalRange) == 0 {
			return nil
		}
		copies := layOut(l.References)
		j := job{DeviceLaunch: l, itemsPerGrid: maxItems}
		j.early = l.Early && len(copies.out) == 0 && copies.bytes <= maxKept && volume(l.Frame.GlobalRange) <= maxItems
		err := q.prepare(ctx, &j)
		if err == nil {
			err = q.passArgs(ctx, &j, &copies)
		}
		if err == nil {
			err = q.run(ctx, &j)
		}
		for i := 0; err == nil && i < len(copies.out); i++ {
			// Once the kernel has finished, its results arrive whole.
			err = q.download(context.WithoutCancel(ctx), copies.out[i].host, q.copies.address+uintptr(copies.out[i].offset))
		}
		if q.copies.bytes > maxKept {
			if freeErr := q.copies.release(); err == nil {
				err = freeErr
			}
		}
		return err
	})
}

// prepare checks the launch against the device, and gets its private memory.
func (q *queue) prepare(ctx context.Context, j *job) error {
	p, f := j.Program, &j.Frame
	j.sharedBytes = p.SharedBytes + gpuframe.Pad(int(f.DynamicSize), gpuframe.SharedAlign)
	if j.sharedBytes > q.device.LocalMemory {
		return fmt.Errorf("%w: %s needs %d static and %d dynamic bytes of local memory, and a group on %s has %d",
			engine.ErrInvalidRange, p.Name, p.SharedBytes, f.DynamicSize, q.device.Name, q.device.LocalMemory)
	}
	if p.Needs.Arenas != engine.NoArena {
		j.itemsPerGrid = min(max(maxKept/max(f.PrivateStride, 1), volume(f.LocalRange)), volume(f.GlobalRange))
		if err := q.reserve(ctx, &q.arenas, int(j.itemsPerGrid*f.PrivateStride)); err != nil {
			return err
		}
	}
	if j.early || len(q.reports.pending) == 0 {
		return nil
	}
	return q.drain(ctx)
}

// passArgs copies Go memory to the device, and puts the addresses among the arguments.
func (q *queue) passArgs(ctx context.Context, j *job, copies *layout) (err error) {
	if copies.offsets != nil {
		if err := q.reserve(ctx, &q.copies, copies.bytes); err != nil {
			return err
		}
	}
	j.aligned = true
	for i, r := range j.References {
		address := q.copies.address
		if r.Memory == nil {
			address += uintptr(copies.offsets[i])
		} else if address, err = r.Memory.(*memory).at(r.Offset); err != nil {
			return err
		}
		j.aligned = j.aligned && address%gpuframe.WideAlign == 0
		binary.LittleEndian.PutUint64(j.Args[r.At:], uint64(address))
	}
	for _, t := range copies.in {
		if err := q.upload(ctx, q.copies.address+uintptr(t.offset), t.host); err != nil {
			return err
		}
	}
	return nil
}

func (q *queue) run(ctx context.Context, j *job) (err error) {
	// All the code comes first, because loading some waits for every grid that is running.
	for all := range boxes(&j.Frame) {
		if j.functions[all.edges], err = q.function(ctx, j, all); err != nil {
			return err
		}
	}
	if err := q.admit(ctx, j.DeviceLaunch); err != nil {
		return err
	}
	if j.early {
		return q.startGrids(ctx, j)
	}
	defer q.reports.freeSlots()
	if err := q.startGrids(ctx, j); err != nil {
		return cmp.Or(q.stop(), err)
	}
	return q.settle(ctx)
}

// startGrids gives the device the launch's grids. When it returns, the main stream follows all of them.
func (q *queue) startGrids(ctx context.Context, j *job) (err error) {
	// Grids that share the arenas, or that are to be watched, run one after another.
	sideBySide := j.Program.Needs.Arenas == engine.NoArena && volume(j.Frame.GlobalRange) <= maxItems && volume(j.Frame.GroupRange) > 1
	var forked [edgeKinds]bool
	var unwatched int64
	for g := range grids(&j.Frame, j.itemsPerGrid) {
		on := q.main
		if sideBySide && g.edges != 0 {
			on, forked[g.edges-1] = q.sides[g.edges-1], true
			err = follow(on, q.main)
		}
		if err == nil && !j.early && unwatched >= j.itemsPerGrid {
			unwatched, err = 0, q.settle(ctx)
		}
		if err == nil {
			unwatched += volume(g.groups) * volume(g.size)
			err = q.start(j, g, on)
		}
		if err != nil {
			break
		}
	}
	for i, side := range q.sides {
		if forked[i] {
			err = errors.Join(err, follow(q.main, side))
		}
	}
	return err
}

// follow makes the later work of s wait for the work that leader has now.
func follow(s, leader stream) error {
	if err := cuEventRecord.call(leader.event, leader.handle); err != nil {
		return err
	}
	return cuStreamWaitEvent.call(s.handle, leader.event, 0)
}

func (q *queue) start(j *job, g grid, on stream) error {
	h, f := &q.header, &j.Frame
	h.FirstGroup = g.firstLinear(f)
	h.Size, h.GroupID, h.RowScale = g.size, g.first, gpuframe.RowScale(g.size[1])
	for d := range h.Origin {
		h.Origin[d] = g.first[d] * f.LocalRange[d]
	}
	h.GroupRange, h.LocalRange, h.GlobalRange = f.GroupRange, f.LocalRange, f.GlobalRange
	h.DynamicSize, h.PrivateSize, h.PrivateStride, h.Private = f.DynamicSize, f.PrivateSize, f.PrivateStride, uint64(q.arenas.address)
	q.params = [...]unsafe.Pointer{unsafe.Pointer(h), unsafe.Pointer(unsafe.SliceData(j.Args))}
	return cuLaunchKernel.call(j.functions[g.edges], uintptr(g.groups[0]), uintptr(g.groups[1]), uintptr(g.groups[2]),
		uintptr(g.size[0]), uintptr(g.size[1]*g.size[2]), 1, uintptr(j.sharedBytes), on.handle, uintptr(unsafe.Pointer(&q.params)), 0)
}
