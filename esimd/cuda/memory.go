package cuda

import (
	"context"
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanes/lanes/esimd/internal/engine"
)

// allocate returns the address of so many bytes on the device, aligned to 256.
func (q *queue) allocate(bytes int) (uintptr, error) {
	var address uintptr
	err := error(ErrOutOfMemory)
	if bytes <= q.device.Memory {
		err = cuMemAlloc.call(uintptr(unsafe.Pointer(&address)), uintptr(max(bytes, 1)))
	}
	if !errors.Is(err, ErrOutOfMemory) {
		return address, err
	}
	var free, total uintptr
	if err := cuMemGetInfo.call(uintptr(unsafe.Pointer(&free)), uintptr(unsafe.Pointer(&total))); err != nil {
		return 0, err
	}
	return 0, fmt.Errorf("%w: %d bytes are needed, and %d of the %d on %s are free", ErrOutOfMemory, bytes, free, total, q.device.Name)
}

// memory is an engine.Memory.
type memory struct {
	queue   *queue
	address uintptr // 0 once freed
}

// Allocate implements engine.Device.
func (q *queue) Allocate(bytes int) (engine.Memory, error) {
	m := &memory{queue: q}
	return m, q.do(context.Background(), func() (err error) {
		if m.address, err = q.allocate(bytes); err != nil {
			return err
		}
		q.memories[m] = true
		if err := cuMemsetD8Async.call(m.address, 0, uintptr(bytes), q.main.handle); err != nil {
			return errors.Join(err, m.free())
		}
		return nil
	})
}

func (m *memory) at(offset int) (uintptr, error) {
	if m.address == 0 {
		return 0, engine.ErrBufferClosed
	}
	return m.address + uintptr(offset), nil
}

// Write implements engine.Memory.
func (m *memory) Write(ctx context.Context, offset int, src []byte) error {
	return m.queue.do(ctx, func() error {
		address, err := m.at(offset)
		if err != nil {
			return err
		}
		return m.queue.upload(ctx, address, src)
	})
}

// Read implements engine.Memory.
func (m *memory) Read(ctx context.Context, offset int, dst []byte) error {
	return m.queue.do(ctx, func() error {
		address, err := m.at(offset)
		if err == nil {
			err = m.queue.wait(ctx)
		}
		if err != nil {
			return err
		}
		return m.queue.download(ctx, dst, address)
	})
}

// Free implements engine.Memory. It waits for the launches that may use m.
func (m *memory) Free() error {
	err := m.queue.do(context.Background(), func() error {
		if m.address == 0 {
			return nil
		}
		return errors.Join(m.queue.drain(context.Background()), m.free())
	})
	if errors.Is(err, engine.ErrQueueClosed) {
		return nil // That freed it.
	}
	return err
}

func (m *memory) free() error {
	address := m.address
	m.address = 0
	delete(m.queue.memories, m)
	return cuMemFree.call(address)
}

// maxKept bounds, in bytes, a workspace that outlasts its launch.
const maxKept = 256 << 20

// workspace is device memory that one launch after another uses.
type workspace struct {
	address uintptr
	bytes   int
}

// reserve makes w hold at least so many bytes.
func (q *queue) reserve(ctx context.Context, w *workspace, bytes int) (err error) {
	if w.address != 0 && w.bytes >= bytes {
		return nil
	}
	if err := q.drain(ctx); err != nil {
		return err
	}
	// Doubling spares a program whose slices keep growing most of the allocations.
	bytes = max(bytes, min(2*w.bytes, maxKept))
	if err := w.release(); err != nil {
		return err
	}
	if w.address, err = q.allocate(bytes); err == nil {
		w.bytes = bytes
	}
	return err
}

func (w *workspace) release() error {
	address := w.address
	*w = (workspace{})
	if address == 0 {
		return nil
	}
	return cuMemFree.call(address)
}
