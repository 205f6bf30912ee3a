package difftest

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/lanes/lanes/esimd"
)

// outcome is what a call did.
type outcome struct {
	state    []segment // memory, then results
	panicked any       // or the error of a launch
	stack    []byte    // where it panicked
	smashed  bool      // it changed the canary
}

func snapshot(segments []segment) []segment {
	copies := slices.Clone(segments)
	for i := range copies {
		copies[i].bytes = bytes.Clone(copies[i].bytes)
	}
	return copies
}

func resultSegments(results []reflect.Value) []segment {
	var segments []segment
	for i, result := range results {
		held := reflect.New(result.Type()).Elem()
		held.Set(result)
		segments = append(segments, segment{name: fmt.Sprint("result", i), layout: layoutOf(held.Type()), bytes: bytesOf(held)})
	}
	return segments
}

// headerSegment holds three numbers for each slice and string, which a kernel may have resliced: how far its start has moved, its length
// and its capacity. Go leaves open where one without capacity starts, but it is never past the end.
func (in *inputs) headerSegment() segment {
	var numbers []int
	for _, v := range in.views {
		if v.value.Kind() == reflect.Pointer {
			continue
		}
		moved, length, capacity := int(uintptr(v.value.UnsafePointer())-uintptr(v.start)), v.value.Len(), v.value.Len()
		if v.value.Kind() == reflect.Slice {
			capacity = v.value.Cap()
		}
		if capacity == 0 && moved < v.size() {
			moved = 0
		}
		numbers = append(numbers, moved, length, capacity)
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(0)))
	return segment{name: "the headers", layout: layoutOf(reflect.TypeFor[int]()), bytes: bytes}
}

// faulted reports whether the call touched a guard page.
func (o outcome) faulted() bool {
	_, ok := o.panicked.(interface{ Addr() uintptr })
	return ok
}

func samePanic(got, want any) bool {
	if _, ok := want.(runtime.Error); ok {
		_, ok = got.(runtime.Error)
		return ok
	}
	if err, ok := want.(error); ok && errors.Is(err, esimd.ErrBarrierDivergence) {
		err, _ = got.(error)
		return errors.Is(err, esimd.ErrBarrierDivergence)
	}
	return got == want
}

func sameText(got, want string) bool {
	return got == want || runtime.GOARCH == "arm64" && lostConstant(got, want)
}

// compare describes the first way in which got differs from want, or returns "".
func (c *checker) compare(t trial, got, want outcome) string {
	exact := !c.isLauncher && !c.anyPanic && !c.onCores
	// Otherwise lanes that fail for different reasons may be found in another order than the source finds them.
	anyReason := !exact && (c.arbitrary || c.anyPanic || t.flaw != sound)
	switch {
	case got.faulted():
		return fmt.Sprintf("it touched a guard page\n%s", got.stack)
	case got.smashed:
		return "it wrote to its caller's stack"
	case strings.Contains(fmt.Sprint(got.panicked), "a fault that Go does not have"):
		return fmt.Sprintf("the twin's panic is %v, which no iteration or item can raise", got.panicked)
	case (got.panicked == nil) != (want.panicked == nil), !anyReason && !samePanic(got.panicked, want.panicked),
		(exact || c.sameText) && !sameText(fmt.Sprint(got.panicked), fmt.Sprint(want.panicked)):
		return fmt.Sprintf("the twin's panic is %v, and the source's is %v", got.panicked, want.panicked)
	}
	for i, w := range want.state {
		if want.panicked != nil && !exact && !w.fence {
			continue
		}
		diff := w.diff(got.state[i], c.tolerance)
		if diff != "" && want.panicked != nil {
			return fmt.Sprintf("after the panic %q, %s", fmt.Sprint(want.panicked), diff)
		} else if diff != "" {
			return diff
		}
	}
	return ""
}

func (s segment) diff(got segment, tolerance float64) string {
	if bytes.Equal(s.bytes, got.bytes) {
		return ""
	}
	for at := 0; at < len(s.bytes); at += s.layout.size {
		for _, f := range s.layout.leaves {
			if have, want := f.get(got.bytes[at:]), f.get(s.bytes[at:]); !f.matches(have, want, tolerance) {
				return fmt.Sprintf("%s[%d]%s is %s (%#x), want %s (%#x)\n   got %s\n  want %s",
					s.name, at/s.layout.size, f.path, f.format(have), have, f.format(want), want, got, s)
			}
		}
	}
	return ""
}

const shownValues = 72

func (s segment) String() string {
	var values []string
	for at := 0; at < len(s.bytes); at += s.layout.size {
		for _, f := range s.layout.leaves {
			if len(values) == shownValues {
				return fmt.Sprintf("%s: %s ... (%d elements)", s.name, strings.Join(values, " "), len(s.bytes)/s.layout.size)
			}
			values = append(values, f.format(f.get(s.bytes[at:])))
		}
	}
	return s.name + ": " + strings.Join(values, " ")
}

// describe shows a trial's arguments, given their state before the call.
func (in *inputs) describe(before []segment) string {
	var s strings.Builder
	for _, seg := range before[:min(len(before), 48)] {
		if !seg.fence {
			fmt.Fprintf(&s, "\n  %s", seg)
		}
	}
	for _, v := range in.views[:min(len(in.views), 48)] {
		if v.isNil {
			fmt.Fprintf(&s, "\n  %s is nil", v.name)
		} else if in.trial.placement == overlapped || v.spare > 0 {
			fmt.Fprintf(&s, "\n  %s starts at byte %d of block %d, with length %d and capacity %d", v.name, v.offset, v.block, v.length, v.length+v.spare)
		}
	}
	return s.String()
}
