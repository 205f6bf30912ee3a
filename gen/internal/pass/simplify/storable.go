package simplify

import "github.com/lanes/lanes/gen/internal/ir"

// RefuseUnstorable refuses a simplified function that still keeps a pointer or a mask in memory.
func RefuseUnstorable(f *ir.Func) *ir.Func {
	f.Body.Walk(func(v *ir.Value) {
		if IsUnstorable(v) {
			panic(ir.Errorf(v.Pos, "a local array of slices, pointers or masks must stay in registers; "+
				"index it only with constants, or with the counter of a short loop with constant bounds"))
		}
	})
	return f
}

// IsUnstorable reports whether v would keep a mask or a pointer in memory.
func IsUnstorable(v *ir.Value) bool {
	if v.Op != ir.Load && v.Op != ir.Store {
		return false
	}
	t, local := v.Accessed(), v.Args[0].Root().Op == ir.Alloca
	return t.Kind == ir.Bool && t.IsVector() || t.Kind == ir.Ptr && (local || v.Op == ir.Store)
}
