package emit

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

func (e *emitter) loadIndirect(a *plan.Access, t ir.Type) *ir.Value {
	index, check, term := a.Indirect.Index, a.Indirect.Check, a.VaryingPart.Terms[0]
	at, all := e.address(a), e.Const(t, 0)
	per := min(e.lanes, e.perRegister(t.Kind))
	var parts []*ir.Value
	var position, pair *ir.Value
	for lane := range e.lanes {
		if lane%per == 0 {
			parts = append(parts, e.Slice(all, 0, per))
		}
		if index.Size != 4 || index.Stride != 4 {
			position = e.Convert(term.Value.Op, ir.I64, e.Load(index.Type, e.Get(index.Ptr()), e.lane(index.Args[1], lane)))
		} else if lane%2 == 0 {
			// Loads are the limit, so one brings two indices.
			pair = e.Load(ir.I64.Scalar(), e.Get(index.Ptr()), e.lane(index.Args[1], lane))
			position = e.Convert(term.Value.Op, ir.I64, e.Convert(ir.Trunc, ir.I32, pair))
		} else {
			position = e.DoInt(map[ir.Op]ir.Op{ir.SExt: ir.ShrS, ir.ZExt: ir.ShrU}[term.Value.Op], pair, 32)
		}
		e.raise(check, e.Do(ir.LtU, position, e.Get(check.Args[0].Args[1])), func(arg *ir.Value) *ir.Value {
			if arg == term.Value {
				return position
			}
			return e.lane(arg, lane)
		})
		offset := e.Do(ir.Add, e.DoInt(ir.Add, at.offset, at.stride*int64(lane)), e.DoInt(ir.Mul, position, term.Scale))
		part := &parts[len(parts)-1]
		*part = e.OpAux(ir.Insert, (*part).Type, int64(lane%per), *part, e.Load(t.Kind.Scalar(), at.ptr, offset))
	}
	return e.Shuffle(ir.Picks(e.lanes, 0, 1), parts...)
}
