package ptx

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/gpuframe"
)

// Passing is how a launch hands over one parameter. Those that are used lie in order in the kernel's arguments,
// each at a multiple of gpuframe.ArgAlign.
type Passing uint8

// The ways of passing.
const (
	Unused  Passing = iota
	ByValue         // a number; or for an address, the variable itself
	Read            // the address of a copy on the device
	Written         // the same, and the kernel may change the copy
)

// Limits, in bytes, on the variables that travel among the arguments. CUDA takes 4 KiB in all.
const (
	maxByValue    = 256
	maxAllByValue = 2048
)

// passings decides how each parameter of f is passed, and returns the offsets and the size of the arguments.
func passings(f *ir.Func, params []Param) (passed []Passing, offsets []int, size int) {
	written, addressed := pointerUses(f)
	uses := f.Uses()
	for i, p := range f.Body.Params {
		how, bytes := ByValue, gpuframe.ArgAlign
		switch variable := params[i].Bytes; {
		case uses[p.ID] == 0:
			how, bytes = Unused, 0
		case p.Type != ptr:
		case written[p]:
			how = Written
		case !addressed[p] && variable > 0 && variable <= maxByValue && size+variable <= maxAllByValue:
			bytes = gpuframe.Pad(variable, gpuframe.ArgAlign)
		default:
			how = Read
		}
		passed, offsets, size = append(passed, how), append(offsets, size), size+bytes
	}
	return passed, offsets, size
}

// pointerUses returns the roots that f may write through, and those that it does more with than to access memory.
func pointerUses(f *ir.Func) (written, addressed map[*ir.Value]bool) {
	written, addressed = map[*ir.Value]bool{}, map[*ir.Value]bool{}
	f.Body.Walk(func(v *ir.Value) {
		if v.Op.Writes() {
			for _, root := range origins(v.Args[0]) {
				written[root] = true
			}
		}
		used := v.Args
		if v.Op == ir.PtrAdd || v.Op.Reads() || v.Op.Writes() {
			used = used[1:]
		}
		for _, r := range v.Regions {
			used = slices.Concat(used, r.Out)
		}
		for _, arg := range used {
			addressed[arg] = true
		}
	})
	return written, addressed
}
