package cuda

import (
	"context"
	"errors"
	"slices"
	"sync"
	"unsafe"
)

const (
	stageBytes = 8 << 20
	// One core copies several times slower than the bus does, so large copies are shared out in parts of this size.
	partBytes = 1 << 20
)

// staging is pinned memory, which the device reaches many times faster than Go's.
// It has two stages, so that the host copies one while the device copies the other.
type staging struct {
	stages [2]stage
	next   int
}

type stage struct {
	bytes []byte
	used  int     // by uploads since it was last free
	event uintptr // follows the last copy that used it
}

func (q *queue) setUpStaging() error {
	for i := range q.staging.stages {
		s := &q.staging.stages[i]
		p, err := q.pinned(stageBytes)
		if err = errors.Join(err, q.newEvent(&s.event)); err != nil {
			return err
		}
		s.bytes = unsafe.Slice((*byte)(p), stageBytes)
	}
	return nil
}

func (s *stage) await(ctx context.Context) error {
	return await(ctx, cuEventQuery, cuEventSynchronize, s.event)
}

// take returns n bytes that the device is not using. Small copies share a stage, so that they wait for nothing.
func (s *staging) take(ctx context.Context, n int) (*stage, []byte, error) {
	at := &s.stages[s.next]
	if at.used+n > len(at.bytes) {
		at = &s.stages[1-s.next]
		if err := at.await(ctx); err != nil {
			return nil, nil, err
		}
		s.next, at.used = 1-s.next, 0
	}
	piece := at.bytes[at.used:][:n]
	at.used += (n + copyAlign - 1) &^ (copyAlign - 1)
	return at, piece, ctx.Err()
}

// upload has read all of src when it returns. Later work in the stream sees the copy.
func (q *queue) upload(ctx context.Context, to uintptr, src []byte) error {
	for part := range slices.Chunk(src, stageBytes) {
		s, piece, err := q.staging.take(ctx, len(part))
		if err != nil {
			return err
		}
		copyShared(piece, part)
		err = cuMemcpyHtoDAsync.call(to, uintptr(unsafe.Pointer(&piece[0])), uintptr(len(part)), q.main.handle)
		if err = errors.Join(err, cuEventRecord.call(s.event, q.main.handle)); err != nil {
			return err
		}
		to += uintptr(len(part))
	}
	return nil
}

// download fills dst. It asks for each part before it copies out the one before.
func (q *queue) download(ctx context.Context, dst []byte, from uintptr) error {
	finish := func() error { return nil }
	for part := range slices.Chunk(dst, stageBytes) {
		s, piece, err := q.staging.take(ctx, len(part))
		if err != nil {
			return err
		}
		err = cuMemcpyDtoHAsync.call(uintptr(unsafe.Pointer(&piece[0])), from, uintptr(len(part)), q.main.handle)
		if err = errors.Join(err, cuEventRecord.call(s.event, q.main.handle)); err != nil {
			return err
		}
		if err := finish(); err != nil {
			return err
		}
		from += uintptr(len(part))
		finish = func() error {
			err := s.await(ctx)
			if err == nil {
				copyShared(part, piece)
			}
			return err
		}
	}
	return finish()
}

func copyShared(dst, src []byte) {
	if len(src) <= partBytes {
		copy(dst, src)
		return
	}
	var parts sync.WaitGroup
	for at := 0; at < len(src); at += partBytes {
		parts.Go(func() { copy(dst[at:], src[at:min(at+partBytes, len(src))]) })
	}
	parts.Wait()
}
