package front

import "github.com/lanes/lanes/gen/internal/ir"

const (
	flagsPath      = modulePath + "/internal/packbits"
	smallFloatPath = modulePath + "/internal/smallfloat"
	saturatePath   = modulePath + "/internal/saturate"
)

// leafIntrinsics holds, by full name, the internal functions that packages asm and bulk use in place of simd, which imports bulk.
var leafIntrinsics = map[string]intrinsic{
	smallFloatPath + ".Float16ToFloat32": func(l *lowerer, c *call) []*ir.Value {
		return values(l.Convert(ir.F16ToF32, ir.F32, c.arg(0)))
	},
	smallFloatPath + ".Float16FromFloat32": func(l *lowerer, c *call) []*ir.Value {
		return values(l.Convert(ir.F32ToF16, ir.I16, c.arg(0)))
	},
	saturatePath + ".Int32": saturating(ir.I32),
	saturatePath + ".Int64": saturating(ir.I64),
	modulePath + "/internal/fault.Check": func(l *lowerer, c *call) []*ir.Value {
		op, fixedOp := textOf(c.args[1])
		cause, fixedCause := textOf(c.args[2])
		if !fixedOp || !fixedCause {
			l.refuse("the text of a fault must be constant")
		}
		l.check(fault(op+": "+cause), c.arg(0), c.arg(3), c.arg(4))
		return nil
	},
	flagsPath + ".Pack8":  packing(8),
	flagsPath + ".Pack16": packing(16),
	flagsPath + ".Pack32": packing(32),
}

func packing(flags int) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		first := l.deref(c.args[0])
		set := l.DoInt(ir.Ne, l.Load(ir.I8.Vector(flags), first.root, first.offset), 0)
		return values(l.Convert(ir.Trunc, ir.I32, l.Op(ir.MaskBits, ir.I64.Scalar(), set)))
	}
}

func saturating(to ir.Kind) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value { return values(l.Convert(ir.FToSSat, to, c.arg(0))) }
}
