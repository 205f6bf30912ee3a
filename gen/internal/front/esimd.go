package front

import (
	"go/token"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// The offsets of the fields of a groupframe.Frame on 64-bit platforms.
const (
	originField      = 0
	sizeField        = 24
	groupIDField     = 48
	groupRangeField  = 72
	localRangeField  = 96
	globalRangeField = 120
	dynamicSizeField = 144
	privateSizeField = 152
	localField       = 176
	dynamicField     = 184
	privateField     = 200
)

// kernelState is how much of its memory a kernel has handed out.
type kernelState struct {
	dynamic *ir.Value // bytes of the dynamic segment
	private int       // the cell that counts the bytes of the arena
}

func (l *lowerer) startKernel() {
	l.Func.Kernel = &ir.Kernel{}
	l.argument(Arg{Part: Frame}, ir.Ptr)
	l.kernel = kernelState{l.Int(0), l.newFlag(variableKey{pos: token.NoPos})}
	l.writeCells(l.kernel.private, values(l.Int(0)))
}

func (l *lowerer) needKernel() {
	if l.Func.Kernel == nil {
		l.refuse("only a work-item kernel can do this: make esimd.Item the marked function's first parameter")
	}
}

// ungrouped holds what a kernel may ask for in a range without tiles.
var ungrouped = map[string]intrinsic{
	"Item.GlobalID":       func(l *lowerer, _ *call) []*ir.Value { return l.globalID() },
	"Item.GlobalRange":    boxDims(globalRangeField),
	"Item.GlobalLinearID": func(l *lowerer, _ *call) []*ir.Value { return values(l.linear(l.globalID(), globalRangeField)) },
	"Item.Private":        func(l *lowerer, _ *call) []*ir.Value { return values(l.boxField(ir.Ptr, privateField), l.Int(0)) },
	"SpecConst.Get":       unchanged,
	"Copy.Wait":           func(*lowerer, *call) []*ir.Value { return nil },
}

var grouped = map[string]intrinsic{
	"Item.LocalID": func(l *lowerer, _ *call) []*ir.Value { return l.localID() },
	"Item.GroupID": boxDims(groupIDField), "Item.LocalRange": boxDims(localRangeField), "Item.GroupRange": boxDims(groupRangeField),
	"Item.TileOrigin": boxDims(originField), "Item.TileDim": boxDims(sizeField),
	"Item.LocalLinearID":   func(l *lowerer, _ *call) []*ir.Value { return values(l.memberID(ir.WorkGroup)) },
	"Item.GroupLinearID":   func(l *lowerer, _ *call) []*ir.Value { return values(l.linear(l.dims(groupIDField), groupRangeField)) },
	"Item.StaticLocalSize": func(l *lowerer, _ *call) []*ir.Value { return values(l.Int(int64(l.Func.Kernel.StaticLocal))) },
	"Item.LocalSize": func(l *lowerer, _ *call) []*ir.Value {
		return values(l.add(l.boxField(ir.I64, dynamicSizeField), l.Int(int64(l.Func.Kernel.StaticLocal))))
	},
	"Item.Group":    func(l *lowerer, _ *call) []*ir.Value { return values(l.Int(int64(ir.WorkGroup))) },
	"Item.SubGroup": func(l *lowerer, _ *call) []*ir.Value { return values(l.Int(int64(ir.SubGroup))) },
	"Item.Barrier":  func(l *lowerer, _ *call) []*ir.Value { return l.barrier(ir.WorkGroup) },
	"Group.Barrier": func(l *lowerer, c *call) []*ir.Value { return l.barrier(l.scopeOf(c)) },
	"Group.ID":      func(l *lowerer, c *call) []*ir.Value { return values(l.memberID(l.scopeOf(c))) },
	"Group.Size":    func(l *lowerer, c *call) []*ir.Value { return values(l.groupSize(l.scopeOf(c))) },

	"Local": staticLocal, "LocalSlice": localSlice, "AsyncCopyIn": groupCopy, "AsyncCopyOut": groupCopy,
	"Reduce": fold(ir.GroupReduce), "InclusiveScan": fold(ir.GroupInclusiveScan), "ExclusiveScan": fold(ir.GroupExclusiveScan),
	"Any": vote(ir.Or), "All": vote(ir.And), "Broadcast": broadcast,
	"Shuffle": shuffle(ir.Invalid), "ShuffleUp": shuffle(ir.Sub), "ShuffleDown": shuffle(ir.Add), "ShuffleXor": shuffle(ir.Xor),
}

func esimdIntrinsic(name string) intrinsic {
	if strings.HasPrefix(name, "Atomic") {
		return func(l *lowerer, c *call) []*ir.Value {
			var operands []*ir.Value
			for _, v := range c.args[1:] {
				operands = append(operands, v.one())
			}
			return values(l.atomic(name, l.deref(c.args[0]), operands))
		}
	}
	lower := choose(grouped[name] != nil, grouped[name], ungrouped[name])
	if lower == nil {
		return nil
	}
	return func(l *lowerer, c *call) []*ir.Value {
		l.needKernel()
		l.Func.Kernel.Groups = l.Func.Kernel.Groups || grouped[name] != nil
		return lower(l, c)
	}
}

func (l *lowerer) boxField(kind ir.Kind, offset int64) *ir.Value {
	return l.OpAux(ir.BoxField, kind.Scalar(), offset)
}

func (l *lowerer) dims(field int64) []*ir.Value {
	return values(l.boxField(ir.I64, field), l.boxField(ir.I64, field+8), l.boxField(ir.I64, field+16))
}

func boxDims(field int64) intrinsic {
	return func(l *lowerer, _ *call) []*ir.Value { return l.dims(field) }
}

func (l *lowerer) localID() []*ir.Value {
	id := make([]*ir.Value, 3)
	for d := range id {
		id[d] = l.OpAux(ir.LocalID, ir.I64.Scalar(), int64(d))
	}
	return id
}

func (l *lowerer) globalID() []*ir.Value {
	id := l.localID()
	for d, origin := range l.dims(originField) {
		id[d] = l.add(origin, id[d])
	}
	return id
}

// linear numbers id within the extent in the given field, X fastest.
func (l *lowerer) linear(id []*ir.Value, field int64) *ir.Value {
	extent := l.dims(field)
	return l.add(l.Do(ir.Mul, l.add(l.Do(ir.Mul, id[2], extent[1]), id[1]), extent[0]), id[0])
}
