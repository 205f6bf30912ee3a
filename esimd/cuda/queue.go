package cuda

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"
	"unsafe"

	"github.com/lanes/lanes/esimd/internal/engine"
	"github.com/lanes/lanes/internal/gpuframe"
)

// stream is a sequence of work on the device, with an event that marks a point in it.
type stream struct{ handle, event uintptr }

// queue is an engine.Device. Its calls take turns, and all their work is ordered in one stream.
type queue struct {
	device  Device
	owner   *engine.Queue
	context uintptr

	turn   chan struct{} // holds a value while a call has the rest
	closed bool
	undo   []func() error // frees what the queue has made, last first

	main    stream
	sides   [edgeKinds]stream // for the partial tiles of a launch, which run beside its whole ones
	control stream            // for stopping a launch

	kernels  map[*engine.Program]*kernel
	memories map[*memory]bool
	staging  staging
	copies   workspace // of Go memory, for a launch
	arenas   workspace
	reports  reports

	header gpuframe.Header
	params [2]unsafe.Pointer
	popped uintptr
}

func open(device Device, owner *engine.Queue) (*queue, error) {
	q := &queue{
		device: device, owner: owner, turn: make(chan struct{}, 1),
		kernels: map[*engine.Program]*kernel{}, memories: map[*memory]bool{},
	}
	handle, err := deviceHandle(device.Index)
	if err == nil {
		err = cuDevicePrimaryCtxRetain.call(uintptr(unsafe.Pointer(&q.context)), handle)
	}
	if err != nil {
		return nil, err
	}
	if err := q.do(context.Background(), q.setUp); err != nil {
		return nil, errors.Join(err, q.Close())
	}
	return q, nil
}

func (q *queue) setUp() error {
	err := errors.Join(q.newStream(&q.main), q.newStream(&q.control))
	for i := 0; err == nil && i < len(q.sides); i++ {
		err = q.newStream(&q.sides[i])
	}
	if err != nil {
		return err
	}
	return errors.Join(q.setUpStaging(), q.setUpReports())
}

// made notes how to free a handle, unless err says that there is none.
func (q *queue) made(err error, handle *uintptr, free *function) error {
	if err == nil {
		made := *handle
		q.undo = append(q.undo, func() error { return free.call(made) })
	}
	return err
}

func (q *queue) newEvent(event *uintptr) error {
	return q.made(cuEventCreate.call(uintptr(unsafe.Pointer(event)), eventDisableTiming), event, cuEventDestroy)
}

func (q *queue) newStream(s *stream) error {
	err := q.made(cuStreamCreate.call(uintptr(unsafe.Pointer(&s.handle)), streamNonBlocking), &s.handle, cuStreamDestroy)
	return errors.Join(err, q.newEvent(&s.event))
}

// pinned returns host memory that the device can reach.
func (q *queue) pinned(bytes int) (unsafe.Pointer, error) {
	var p unsafe.Pointer
	err := cuMemHostAlloc.call(uintptr(unsafe.Pointer(&p)), uintptr(bytes), hostDeviceMap)
	return p, q.made(err, new(uintptr(p)), cuMemFreeHost)
}

// do runs work in its turn. A context is current for one OS thread, so the goroutine stays on its thread meanwhile.
func (q *queue) do(ctx context.Context, work func() error) (err error) {
	select {
	case q.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-q.turn }()
	if q.closed {
		return engine.ErrQueueClosed
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cuCtxPushCurrent.call(q.context); err != nil {
		return err
	}
	defer func() {
		if popErr := cuCtxPopCurrent.call(uintptr(unsafe.Pointer(&q.popped))); err == nil {
			err = popErr
		}
	}()
	return work()
}

// A wait that can be cancelled spins at first, and then sleeps for a small share of the time that has passed.
// The clock only saves CPU time. In a bubble of testing/synctest it stands still, so the wait spins to its end,
// and no deadline passes while the device works.
const (
	spinFor    = 2 * time.Millisecond
	sleepShare = 32
	maxSleep   = time.Millisecond
)

// await waits for a stream or an event, given the driver's functions to test it and to wait for it.
func await(ctx context.Context, query, synchronize *function, handle uintptr) error {
	if ctx.Done() == nil {
		return synchronize.call(handle)
	}
	for start := time.Now(); ; {
		if s := invoke(query.address, handle); s != statusNotReady {
			return query.failure(s)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if waited := time.Since(start); waited > spinFor {
			time.Sleep(min(waited/sleepShare, maxSleep))
		}
	}
}

// drain waits for all the work that the device has been given.
func (q *queue) drain(ctx context.Context) error {
	if err := await(ctx, cuStreamQuery, cuStreamSynchronize, q.main.handle); err != nil {
		return err
	}
	q.collectReports()
	return nil
}

// Wait implements engine.Device.
func (q *queue) Wait(ctx context.Context) error {
	return q.do(ctx, func() error { return q.wait(ctx) })
}

func (q *queue) wait(ctx context.Context) error {
	if err := q.drain(ctx); err != nil {
		return err
	}
	return q.reports.takeFailure()
}

// Close implements engine.Device. It reports a failure that no Wait has.
func (q *queue) Close() error {
	closing := false
	err := q.do(context.Background(), func() error {
		closing, q.closed = true, true
		errs := []error{q.wait(context.Background()), q.copies.release(), q.arenas.release()}
		for m := range q.memories {
			errs = append(errs, m.free())
		}
		for _, free := range slices.Backward(q.undo) {
			errs = append(errs, free())
		}
		q.undo, q.kernels = nil, nil
		return errors.Join(errs...)
	})
	if !closing {
		if errors.Is(err, engine.ErrClosed) {
			return nil
		}
		return err
	}
	handle, releaseErr := deviceHandle(q.device.Index)
	if releaseErr == nil {
		releaseErr = cuDevicePrimaryCtxRelease.call(handle)
	}
	return errors.Join(err, releaseErr)
}
