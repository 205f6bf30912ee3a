package front

import (
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// simdIntrinsic returns a function or method of simd. Those of its derived_*.go files have none.
func simdIntrinsic(name string) intrinsic {
	for _, table := range []map[string]intrinsic{
		laneIntrinsics, conversionIntrinsics, maskIntrinsics, memoryIntrinsics, shuffleIntrinsics, shapeIntrinsics, galoisIntrinsics,
	} {
		if lower := table[name]; lower != nil {
			return lower
		}
	}
	switch op, exact := exactMath[name]; {
	case exact:
		return lanewise(op)
	case slices.Contains(mappedMath, name):
		return mapped
	case strings.HasSuffix(name, ".String"):
		return func(l *lowerer, _ *call) []*ir.Value {
			panic(l.errorf("String allocates: format values outside the compiled function"))
		}
	}
	return nil
}

// mappedMath lists the functions that apply vmath's function of the same name to each lane.
var mappedMath = []string{"Exp", "Exp2", "Log", "Log2", "Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Tanh", "Erf", "Pow", "Atan2", "Mod"}

func mapped(l *lowerer, c *call) []*ir.Value {
	var vectors []*ir.Value
	body := l.newArm(ir.Repeat, func() {
		for i := range c.args {
			vectors = append(vectors, c.arg(i))
			l.Param(l.Current(), c.arg(i).Type.Kind.Scalar())
		}
		results := l.inline(l.vmathCall(c.fn.Name(), c, l.Current().Params, c.lane(0))).leaves
		l.Current().Out = results
	})
	return values(l.MapOf(vectors, body.region))
}

// laneType returns the T of a Vec.
func laneType(vec types.Type) types.Type {
	return types.Unalias(elemOf(under[*types.Struct](vec).Field(0).Type()))
}

// lane returns the lane type of an argument that is a Vec.
func (c *call) lane(i int) types.Type { return laneType(c.args[i].typ) }

// vectorType returns the IR type of the call's first result, which is a Vec.
func (l *lowerer) vectorType(c *call) ir.Type {
	t := c.result
	if tuple, ok := t.(*types.Tuple); ok {
		t = tuple.At(0).Type()
	}
	return l.layoutOf(t).leaves[0].typ
}

// operation returns the name by which the uncompiled call reports its faults.
func (c *call) operation() string { return "simd." + strings.TrimPrefix(qualifiedName(c.fn), "Vec.") }

// outOfRange returns the site of an index a outside a length b.
func (c *call) outOfRange() Site {
	return fault(c.operation() + ": index %d out of range with length %d")
}

// variadic returns the values of the last parameter, which is the from-th. It needs their number to be constant.
func (l *lowerer) variadic(c *call, from int) []*ir.Value {
	var all []*ir.Value
	if !c.spread {
		for i := from; i < len(c.args); i++ {
			all = append(all, c.arg(i))
		}
		return all
	}
	if c.args[from].isNil() {
		return nil
	}
	s := l.elements(c.args[from])
	n, fixed := s.length.Int()
	if !fixed || n > maxLanes {
		l.refuse("%s needs to know how many values it is given: list them, or slice an array", c.operation())
	}
	for i := range n {
		all = append(all, l.load(l.element(s, l.Int(i))).one())
	}
	return all
}

const maxLanes = 256

// sliceArg returns the elements of the i-th argument, which may be an untyped nil.
func (l *lowerer) sliceArg(c *call, i int, elem types.Type) sequence {
	if c.args[i].isNil() {
		return l.elements(l.zero(types.NewSlice(elem)))
	}
	return l.elements(c.args[i])
}
