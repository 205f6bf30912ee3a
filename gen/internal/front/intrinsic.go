package front

import (
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

// intrinsic lowers a call without its source, and returns the leaves of its results.
type intrinsic func(l *lowerer, c *call) []*ir.Value

// arg returns the only leaf of an argument.
func (c *call) arg(i int) *ir.Value { return c.args[i].one() }

// qualifiedName returns "F" for a function and "T.M" for a method.
func qualifiedName(fn *types.Func) string {
	recv := fn.Signature().Recv()
	if recv == nil {
		return fn.Name()
	}
	t := recv.Type()
	if isPointer(t) {
		t = elemOf(t)
	}
	return types.Unalias(t).(*types.Named).Obj().Name() + "." + fn.Name()
}

// intrinsicOf returns how to lower fn, or nil if it is to be inlined.
func intrinsicOf(fn *types.Func) intrinsic {
	switch name := qualifiedName(fn); fn.Pkg().Path() {
	case "math":
		return mathIntrinsic(fn)
	case "math/bits":
		return bitsIntrinsic(name)
	case "encoding/binary":
		return binaryIntrinsic(name)
	case "bytes", "strings", "internal/bytealg", "internal/stringslite":
		return modelIntrinsic(fn)
	case "crypto/internal/constanttime":
		if name == "boolToUint8" {
			return boolToByte
		}
	case "slices":
		if name == "Chunk" {
			return chunk
		}
	case modelPath:
		return wordIntrinsic(name)
	case vmathPath:
		if op, ok := exactMath[name]; ok {
			return lanewise(op)
		}
	case asmPath:
		if name == "Active" {
			return activeISA
		}
	case simdPath:
		return simdIntrinsic(name)
	case esimdPath:
		return esimdIntrinsic(name)
	case privmemPath:
		return privmemIntrinsic(name)
	}
	return leafIntrinsics[fn.FullName()]
}

// lanewise is the intrinsic that applies op to all its arguments.
func lanewise(op ir.Op) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		args := make([]*ir.Value, len(c.args))
		for i := range args {
			args[i] = c.arg(i)
		}
		return values(l.Do(op, args...))
	}
}

func activeISA(l *lowerer, c *call) []*ir.Value {
	l.out.UsesISA = true
	return l.text(c.result, l.request.ISA).leaves
}

// bitcast returns the bits of x, lane by lane, as another kind of the same size.
func (l *lowerer) bitcast(to ir.Kind, x *ir.Value) *ir.Value { return l.Convert(ir.Bitcast, to, x) }

// bitsOf returns the bits of a float, and an integer as it is.
func (l *lowerer) bitsOf(x *ir.Value) *ir.Value { return l.bitcast(ir.IntKind(x.Type.Kind.Bits()), x) }

// boolToByte stands for a function whose body only panics, since the Go compiler replaces it. Package crypto/subtle leads to it.
func boolToByte(l *lowerer, c *call) []*ir.Value {
	return values(l.Do(ir.Select, c.arg(0), l.Const(ir.I8.Scalar(), 1), l.Const(ir.I8.Scalar(), 0)))
}
