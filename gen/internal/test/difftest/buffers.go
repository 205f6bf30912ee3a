package difftest

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/lanes/lanes/esimd"
)

// CheckOn is Check for the twin of a plain function that takes buffers, on one queue. Slices that overlap are views of one buffer.
func CheckOn(t testing.TB, q *esimd.Queue, on, source any, options ...Option) {
	t.Helper()
	twin := reflect.MakeFunc(reflect.TypeOf(source), func(args []reflect.Value) []reflect.Value {
		if overlapsAcrossTypes(args) {
			return reflect.ValueOf(source).Call(args)
		}
		passed := append([]reflect.Value{reflect.ValueOf(t.Context()), reflect.ValueOf(q)}, args...)
		for _, upload := range uploaders {
			defer upload(t, q, passed[2:])()
		}
		results := reflect.ValueOf(on).Call(passed)
		err, _ := results[len(results)-1].Interface().(error)
		err = errors.Join(err, q.Wait(t.Context()))
		if failed, ok := errors.AsType[*esimd.KernelError](err); ok {
			panic(failed.Value)
		}
		must(t, err)
		return results[:len(results)-1]
	})
	checkOn(t, q, newChecker(twin.Interface(), source, append(slices.Clip(options), AnyPanic(), setting(func(c *config) { c.sameText = false }))))
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func endOf(slice reflect.Value) uintptr {
	return slice.Pointer() + uintptr(slice.Len())*slice.Type().Elem().Size()
}

// overlapsAcrossTypes reports whether two arguments share memory in a way that buffers cannot.
func overlapsAcrossTypes(args []reflect.Value) bool {
	end := func(arg reflect.Value) uintptr {
		if arg.Kind() == reflect.Pointer {
			return arg.Pointer() + arg.Type().Elem().Size()
		}
		return endOf(arg)
	}
	refers := func(arg reflect.Value) bool { return arg.Kind() == reflect.Slice || arg.Kind() == reflect.Pointer }
	return slices.ContainsFunc(args, func(x reflect.Value) bool {
		return refers(x) && slices.ContainsFunc(args, func(y reflect.Value) bool {
			return refers(y) && x.Pointer() < end(y) && y.Pointer() < end(x) && (x.Type() != y.Type() || (x.Pointer()-y.Pointer())%x.Type().Elem().Size() != 0)
		})
	})
}

var uploaders = []func(testing.TB, *esimd.Queue, []reflect.Value) (download func()){
	upload[bool], upload[int8], upload[int16], upload[int32], upload[int64], upload[int],
	upload[uint8], upload[uint16], upload[uint32], upload[uint64], upload[uint], upload[float32], upload[float64],
}

// upload replaces the slices of T among args by buffers.
func upload[T any](t testing.TB, q *esimd.Queue, args []reflect.Value) (download func()) {
	var own []int
	for i, arg := range args {
		if arg.Type() == reflect.TypeFor[[]T]() {
			own = append(own, i)
		}
	}
	slices.SortFunc(own, func(i, j int) int { return int(args[i].Pointer() - args[j].Pointer()) })
	size, downloads := unsafe.Sizeof(*new(T)), []func(){}
	for len(own) > 0 {
		first, end, n := args[own[0]], endOf(args[own[0]]), 1
		for ; n < len(own) && args[own[n]].Pointer() < end; n++ {
			end = max(end, endOf(args[own[n]]))
		}
		host := unsafe.Slice((*T)(first.UnsafePointer()), (end-first.Pointer())/size)
		whole, err := esimd.NewBuffer[T](q, len(host))
		must(t, errors.Join(err, whole.Write(t.Context(), host)))
		for _, i := range own[:n] {
			at := int((args[i].Pointer() - first.Pointer()) / size)
			args[i] = reflect.ValueOf(whole.Slice(at, at+args[i].Len()))
		}
		own, downloads = own[n:], append(downloads, func() { must(t, errors.Join(whole.Read(context.Background(), host), whole.Close())) })
	}
	return func() {
		for _, read := range downloads {
			read()
		}
	}
}
