// Package unmask turns masked accesses to a group's own memory into plain ones.
package unmask

import (
	"unsafe"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/internal/groupframe"
)

// Run uses plain accesses and blends on targets where masks are slow.
// No other goroutine sees that memory, so its inactive lanes may be read and written back, as long as they lie within it.
func Run(f *ir.Func, t *target.Target) *ir.Func {
	isMasked := func(v *ir.Value) bool {
		return (v.Op == ir.LoadMasked || v.Op == ir.StoreMasked) && v.Args[0].Root().Op == ir.BoxField &&
			v.Args[0].Root().Aux != int64(groupframe.PrivateOffset)
	}
	if t.MaskedTails || !f.Body.Has(isMasked) {
		return f
	}
	u := unmasker{simplify.NewCopier(f)}
	u.Visit = func(old *ir.Value) {
		if isMasked(old) {
			u.SetAll(old.Defs(), u.access(old))
		} else {
			u.Copy(old)
		}
	}
	return simplify.Run(u.Run(f))
}

type unmasker struct{ *ir.Copier }

// extent returns the bytes from root.
func (u unmasker) extent(root *ir.Value) *ir.Value {
	switch uintptr(root.Aux) {
	case groupframe.LocalOffset:
		return u.Int(int64(u.Func.Kernel.LocalBytes))
	case groupframe.ScratchOffset:
		return u.Int(int64(u.Func.Kernel.ScratchBytes))
	}
	return u.OpAux(ir.BoxField, ir.I64.Scalar(), int64(unsafe.Offsetof(groupframe.Frame{}.DynamicSize)))
}

func (u unmasker) access(old *ir.Value) []*ir.Value {
	u.Guards = nil // the plain accesses are safe by the tests here
	args, t := u.GetAll(old.Args), old.Accessed()
	ptr, offset, mask, zero := args[0], args[1], args[len(args)-1], u.Const(t, 0)
	last := u.DoInt(ir.Sub, u.extent(ptr.Root()), int64(t.Size()))
	if at, fixed := offset.Int(); fixed && at < 0 && at%int64(t.Kind.Size()) == 0 && old.Op == ir.LoadMasked {
		// The lanes before the start are inactive, as in x[l-1] for l > 0.
		if room, known := last.Int(); known && room >= 0 && at > -int64(t.Size()) {
			picks := ir.Picks(t.Lanes, t.Lanes+int(at)/t.Kind.Size(), 1)
			return []*ir.Value{u.Do(ir.Select, mask, u.Shuffle(picks, zero, u.Load(t, ptr, u.Int(0))), zero)}
		}
	}
	within := u.Do(ir.LtU, offset, u.DoInt(ir.MaxS, u.DoInt(ir.Add, last, 1), 0))
	return u.Rarely(u.Do(ir.Not, within), func() []*ir.Value { return u.Like(old, old.Type, args...).Defs() }, func() []*ir.Value {
		if old.Op == ir.LoadMasked {
			return []*ir.Value{u.Do(ir.Select, mask, u.Load(t, ptr, offset), zero)}
		}
		u.Store(ptr, offset, u.Do(ir.Select, mask, args[2], u.Load(t, ptr, offset)))
		return nil
	})
}
