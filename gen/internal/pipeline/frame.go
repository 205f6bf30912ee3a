package pipeline

import "github.com/lanes/lanes/gen/internal/ir"

// maxFrame lets a goroutine's stack, which grows by doubling, hold a frame within Go's default limit of 1 GB.
const maxFrame = 256 << 20

// refuseLargeFrame refuses a function whose arrays, with those of all that it inlines, would overflow the stack.
func refuseLargeFrame(f *ir.Func) *ir.Func {
	var bytes int64
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.Alloca {
			bytes += v.Aux
		}
		if bytes > maxFrame {
			panic(ir.Errorf(v.Pos, "with this one, the variables of %s take over %d MiB of stack, since each inlined call has its own: "+
				"declare one array, and pass a pointer to it", f.Name, maxFrame>>20))
		}
	})
	return f
}
