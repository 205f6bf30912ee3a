package cuda

import (
	"cmp"
	"context"
	"errors"
	"unsafe"

	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/internal/gpuframe"
)

// maxPending bounds the launches under way.
const maxPending = 1024

// reports gives each launch under way a word that stops it and a record of its fault. Both count only if they hold
// the launch's serial number, so neither is ever cleared. The records are host memory, so reading them takes no copy.
type reports struct {
	host     *mapped
	onDevice uintptr // the device's address of host.faults
	stops    uintptr // device memory

	pending []pending // slot i has the serial number first+i
	first   uint64
	failure error // the first among the launches that returned early
}

// pending is what it takes to explain a launch's fault.
type pending struct {
	program      *engine.Program
	global, tile [3]int64
}

type mapped struct {
	faults [maxPending]gpuframe.Fault
	serial uint64 // the source of the copy that stops a launch
}

func (q *queue) setUpReports() error {
	r := &q.reports
	p, err := q.pinned(int(unsafe.Sizeof(mapped{})))
	if err != nil {
		return err
	}
	r.host, r.first = (*mapped)(p), 1
	*r.host = mapped{}
	r.stops, err = q.allocate(8 * maxPending)
	if err := q.made(err, &r.stops, cuMemFree); err != nil {
		return err
	}
	return errors.Join(
		cuMemHostGetDevicePointer.call(uintptr(unsafe.Pointer(&r.onDevice)), uintptr(p), 0),
		cuMemsetD8Async.call(r.stops, 0, 8*maxPending, q.main.handle),
		cuStreamSynchronize.call(q.main.handle))
}

// admit gives a launch its slot, in q.header.
func (q *queue) admit(ctx context.Context, l *engine.DeviceLaunch) error {
	r := &q.reports
	if len(r.pending) == maxPending {
		if err := q.drain(ctx); err != nil {
			return err
		}
	}
	slot := uint64(len(r.pending))
	r.pending = append(r.pending, pending{l.Program, l.Frame.GlobalRange, l.Frame.LocalRange})
	q.header.Serial, q.header.Stop = r.first+slot, uint64(r.stops)+8*slot
	q.header.Report = uint64(r.onDevice) + slot*uint64(unsafe.Sizeof(gpuframe.Fault{}))
	return nil
}

// faultAt returns the error of the finished launch in a slot, or nil.
func (q *queue) faultAt(slot int) error {
	r := &q.reports
	if fault, l := &r.host.faults[slot], &r.pending[slot]; fault.Serial == r.first+uint64(slot) {
		return q.owner.Blame(l.program, fault, fault.GlobalID(l.global, l.tile))
	}
	return nil
}

// collectReports frees the slots, once the device has finished.
func (q *queue) collectReports() {
	r := &q.reports
	for slot := 0; slot < len(r.pending) && r.failure == nil; slot++ {
		r.failure = q.faultAt(slot)
	}
	r.freeSlots()
}

func (r *reports) freeSlots() {
	r.first += uint64(len(r.pending))
	r.pending = r.pending[:0]
}

func (r *reports) takeFailure() error {
	err := r.failure
	r.failure = nil
	return err
}

// settle waits for the grids so far of the only launch under way, and returns its error.
// If ctx ends first, it stops the launch.
func (q *queue) settle(ctx context.Context) error {
	err := await(ctx, cuStreamQuery, cuStreamSynchronize, q.main.handle)
	if err == nil {
		return q.faultAt(0)
	}
	return cmp.Or(q.stop(), err)
}

// stop ends the only launch under way, and waits for it.
func (q *queue) stop() error {
	serial := &q.reports.host.serial
	*serial = q.header.Serial
	return errors.Join(
		cuMemcpyHtoDAsync.call(uintptr(q.header.Stop), uintptr(unsafe.Pointer(serial)), 8, q.control.handle),
		cuStreamSynchronize.call(q.control.handle),
		cuStreamSynchronize.call(q.main.handle))
}
