package front

import (
	"encoding/binary"
	"go/ast"
	"go/types"
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// exactMath holds the functions that math and vmath share with the IR.
var exactMath = map[string]ir.Op{
	"Sqrt": ir.FSqrt, "Abs": ir.FAbs, "Floor": ir.FFloor, "Ceil": ir.FCeil, "Trunc": ir.FTrunc,
	"RoundToEven": ir.FRoundEven, "FMA": ir.FMA,
}

// exactSource lists the other exact functions of math. Their Go source is inlined.
var exactSource = []string{"Dim", "Frexp", "Ilogb", "Ldexp", "Logb", "Modf", "Nextafter", "Nextafter32", "Remainder"}

// absentMath lists the functions that vmath lacks and whose Go source does not compile.
var absentMath = []string{"Gamma", "Lgamma", "J0", "J1", "Jn", "Y0", "Y1", "Yn"}

var mathIntrinsics = map[string]intrinsic{
	"Float32bits": reinterpret, "Float64bits": reinterpret, "Float32frombits": reinterpret, "Float64frombits": reinterpret,
	"Min": extreme(ir.FMinInf, ir.FMin), "Max": extreme(ir.FMaxInf, ir.FMax),
	"NaN":     func(l *lowerer, _ *call) []*ir.Value { return values(l.Float(ir.F64.Scalar(), math.NaN())) },
	"IsNaN":   func(l *lowerer, c *call) []*ir.Value { return values(l.Do(ir.FNe, c.arg(0), c.arg(0))) },
	"Signbit": func(l *lowerer, c *call) []*ir.Value { return values(l.DoInt(ir.LtS, l.bitsOf(c.arg(0)), 0)) },
	"Inf": func(l *lowerer, c *call) []*ir.Value {
		return values(l.Do(ir.Select, l.DoInt(ir.LtS, c.arg(0), 0), l.infinity(-1), l.infinity(1)))
	},
	"IsInf": func(l *lowerer, c *call) []*ir.Value {
		x, sign := c.arg(0), c.arg(1)
		return values(l.or(
			l.and(l.Do(ir.LeS, l.Int(0), sign), l.Do(ir.FEq, x, l.infinity(1))),
			l.and(l.Do(ir.LeS, sign, l.Int(0)), l.Do(ir.FEq, x, l.infinity(-1)))))
	},
	"Copysign": func(l *lowerer, c *call) []*ir.Value { return values(l.copySign(c.arg(0), c.arg(1))) },
	"Round":    roundHalfAway,
	"Pow10":    powerOfTen,
}

func mathIntrinsic(fn *types.Func) intrinsic {
	if op, ok := exactMath[fn.Name()]; ok {
		return lanewise(op)
	}
	if fn.Name() == "Mod" {
		return floatRemainder
	}
	if isInexactMath(fn) {
		return inexactMath
	}
	return mathIntrinsics[fn.Name()]
}

func isInexactMath(fn *types.Func) bool {
	_, exact := exactMath[fn.Name()]
	return fn.Pkg() != nil && fn.Pkg().Path() == "math" && fn.Exported() &&
		!exact && mathIntrinsics[fn.Name()] == nil && fn.Name() != "Mod" && !slices.Contains(exactSource, fn.Name())
}

func reinterpret(l *lowerer, c *call) []*ir.Value {
	return values(l.bitcast(kindOf(c.result), c.arg(0)))
}

func (l *lowerer) infinity(sign int) *ir.Value { return l.Float(ir.F64.Scalar(), math.Inf(sign)) }

func (l *lowerer) copySign(x, sign *ir.Value) *ir.Value {
	kind := x.Type.Kind
	x, sign = l.bitsOf(l.Do(ir.FAbs, x)), l.bitsOf(sign)
	return l.bitcast(kind, l.Do(ir.Or, x, l.DoInt(ir.And, sign, sign.Type.Kind.MinInt())))
}

// extreme is math.Min or Max, where the infinity with the given sign wins even over NaN.
func extreme(exact, fast ir.Op) intrinsic {
	return func(l *lowerer, c *call) []*ir.Value {
		return values(l.Do(choose(l.request.Fast, fast, exact), c.arg(0), c.arg(1)))
	}
}

// roundHalfAway adds the greatest number below one half: a true half would round 0.49999999999999994 up.
func roundHalfAway(l *lowerer, c *call) []*ir.Value {
	x := c.arg(0)
	return values(l.Do(ir.FTrunc, l.Do(ir.FAdd, x, l.copySign(l.Float(x.Type, math.Nextafter(0.5, 0)), x))))
}

// powerOfTen reads a table of its own, since a twin cannot name those of math.
func powerOfTen(l *lowerer, c *call) []*ir.Value {
	const zero, infinite = -324, 309
	var table []byte
	for n := zero; n <= infinite; n++ {
		table = binary.LittleEndian.AppendUint64(table, math.Float64bits(math.Pow10(n)))
	}
	index := l.DoInt(ir.Sub, l.DoInt(ir.MinS, l.DoInt(ir.MaxS, c.arg(0), zero), infinite), zero)
	return values(l.Load(ir.F64.Scalar(), l.span(l.Data(table), l.Int(0), l.Int(int64(len(table)))), l.scale(index, 8)))
}

// vmathCall returns the call of vmath's function of that name, or nil if there is none.
func (l *lowerer) vmathCall(name string, pos *call, args []*ir.Value, typeArgs ...types.Type) *call {
	fn, ok := l.src.Lookup(vmathPath, name).(*types.Func)
	if !ok || fn.Signature().Params().Len() != len(args) {
		return nil
	}
	c := &call{fn: fn, typeArgs: typeArgs, result: typeArgs[0], pos: pos.pos}
	if results := fn.Signature().Results(); results.Len() == 2 {
		result := types.NewVar(pos.pos, nil, "", typeArgs[0])
		c.result = types.NewTuple(result, result)
	}
	for _, arg := range args {
		c.args = append(c.args, scalar(floatType(arg), arg))
	}
	return c
}

func floatType(x *ir.Value) types.Type {
	return types.Typ[choose(x.Type.Kind == ir.F32, types.Float32, types.Float64)]
}

func scalarArgs(c *call) (args []*ir.Value) {
	for i := range c.args {
		args = append(args, c.arg(i))
	}
	return args
}

// floatRemainder lowers math.Mod to vmath's, which is as exact. So the remainder of two float32s is a float32.
func floatRemainder(l *lowerer, c *call) []*ir.Value {
	if narrow := l.singleCall(c); narrow != nil {
		return values(l.Convert(ir.FToF, ir.F64, l.inline(narrow).one()))
	}
	return l.inline(l.vmathCall("Mod", c, scalarArgs(c), types.Typ[types.Float64])).leaves
}

// inexactMath lowers a function of math whose last bits differ between platforms.
func inexactMath(l *lowerer, c *call) []*ir.Value {
	name := c.fn.Name()
	ours := l.vmathCall(name, c, scalarArgs(c), types.Typ[types.Float64])
	switch {
	case slices.Contains(absentMath, name):
		l.refuse("math.%s does not compile: call it outside the compiled function", name)
	case !l.request.Fast && ours != nil:
		l.refuse("math.%s gives different bits on different platforms: call vmath.%[1]s, or add fast to the directive", name)
	case !l.request.Fast:
		l.refuse("math.%s gives different bits on different platforms: build it from the functions of vmath, or add fast to the directive", name)
	case ours != nil:
		// The results may be narrowed later. Whichever form is not used is pruned.
		results := l.inline(ours).leaves
		if narrow := l.singleCall(c); narrow != nil {
			for i, single := range l.inline(narrow).leaves {
				l.singles[results[i]] = single
			}
		}
		return results
	case name == "Hypot": // which is assembly on amd64
		if portable, ok := l.src.Lookup("math", "hypot").(*types.Func); ok {
			c.fn = portable
		}
	}
	return l.inline(c).leaves
}

// narrowedCall returns the call in float32(math.F(...)), if fast lets vmath stand in for it.
func (l *lowerer) narrowedCall(conversion *ast.CallExpr) *ast.CallExpr {
	inner, ok := ast.Unparen(conversion.Args[0]).(*ast.CallExpr)
	if t := l.typeOf(conversion); !ok || !l.request.Fast || !has(t, types.IsFloat) || kindOf(t) != ir.F32 {
		return nil
	}
	if fn, ok := l.objectOf(inner.Fun).(*types.Func); ok && isInexactMath(fn) && has(l.typeOf(inner), types.IsFloat) {
		return inner
	}
	return nil
}

// narrowedMath lowers such a conversion, in float32 if the arguments are no wider.
func (l *lowerer) narrowedMath(conversion *ast.CallExpr) (value, bool) {
	inner := l.narrowedCall(conversion)
	if inner == nil {
		return value{}, false
	}
	t, c := l.typeOf(conversion), l.resolve(inner)
	l.at(c.pos)
	if narrow := l.singleCall(c); narrow != nil {
		return scalar(t, l.inline(narrow).one()), true
	}
	return scalar(t, l.Convert(ir.FToF, ir.F32, l.invoke(c).one())), true
}

// singleCall returns the call of vmath that gives the results of a call of math as float32s, or nil.
func (l *lowerer) singleCall(c *call) *call {
	single, args := types.Typ[types.Float32], scalarArgs(c)
	isPow := c.fn.Name() == "Pow"
	for i, arg := range args {
		if narrow := l.asSingle(arg); narrow != nil {
			args[i] = narrow
		} else if !isPow {
			return nil
		}
	}
	if isPow {
		return l.vmathCall("pow", c, args, single, floatType(args[0]), floatType(args[1]))
	}
	return l.vmathCall(c.fn.Name(), c, args, single)
}

// asSingle returns the F32 that the F64 x was widened from, or nil.
func (l *lowerer) asSingle(x *ir.Value) *ir.Value {
	switch {
	case x.Type.Kind != ir.F64:
	case x.Op == ir.FToF:
		return x.Args[0]
	case x.Op == ir.Const:
		// A function may magnify the error of a rounded constant without bound.
		if single := l.Convert(ir.FToF, ir.F32, x); l.Convert(ir.FToF, ir.F64, single) == x {
			return single
		}
	case x.Op == ir.FNeg || x.Op == ir.FAbs:
		if single := l.asSingle(x.Args[0]); single != nil {
			return l.Do(x.Op, single)
		}
	}
	return nil
}
