package front

import (
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// function lowers the marked function itself.
func (l *lowerer) function() {
	fn := l.request.Func.Origin()
	decl, ok := l.src.Decl(fn)
	if !ok || decl.Syntax.Body == nil {
		panic(ir.Errorf(fn.Pos(), "%s has no Go body to compile", fn.Name()))
	}
	if want := len(TypeParams(fn)); want != len(l.request.TypeArgs) {
		panic(ir.Errorf(fn.Pos(), "%s needs %d type arguments: list them in the directive, as in T=float32,float64", fn.Name(), want))
	}
	l.enter(l.facts.root, fn, decl, l.request.TypeArgs)
	if l.request.Region != nil {
		l.region()
		return
	}
	if params := fn.Signature().Params(); params.Len() > 0 && isNamed(params.At(0).Type(), esimdPath, "Item") {
		l.startKernel()
	}
	// All arguments come before anything that facts could change, so that their IDs are the same in each pass.
	params := Parameters(fn.Signature())
	l.out.Params, l.out.Results = l.concreteVars(slices.Clone(params)), l.concreteVars(slices.Collect(fn.Signature().Results().Variables()))
	passed := make([][]*ir.Value, len(params))
	for i, param := range params {
		l.at(param.Pos())
		passed[i] = l.arguments(i, l.concrete(param.Type()))
	}
	addresses := l.resultAddresses(fn.Signature().Results())
	for i, param := range params {
		l.at(param.Pos())
		l.receive(param, passed[i])
	}
	for i, result := range l.parts(l.body()) {
		if addresses[i] == nil {
			l.Func.Body.Out, l.out.Returned = append(l.Func.Body.Out, result.one()), append(l.out.Returned, i)
		} else {
			l.store(l.object(result.typ, addresses[i]), result)
		}
	}
}

// argument adds a parameter to the assembly.
func (l *lowerer) argument(arg Arg, kind ir.Kind) *ir.Value {
	l.out.Args = append(l.out.Args, arg)
	return l.Param(l.Func.Body, kind.Scalar())
}

func isScalar(t types.Type) bool {
	return has(t, types.IsBoolean|types.IsInteger|types.IsFloat)
}

// arguments adds the assembly's parameters for one Go parameter.
func (l *lowerer) arguments(index int, t types.Type) []*ir.Value {
	lay := l.usable(t)
	part := func(p Part, kind ir.Kind) *ir.Value { return l.argument(Arg{Part: p, Index: index}, kind) }
	switch {
	case isNamed(t, esimdPath, "Item") && l.Func.Kernel != nil:
		return nil
	case specType(t) != nil:
		l.needKernel()
		return values(part(SpecValue, lay.leaves[0].typ.Kind))
	case lay.masks:
		l.refuse("a twin cannot take a simd.Mask, whose width is not in its type: pass its Bits, and use simd.MaskOf")
	case lay.private:
		l.refuse("a twin cannot take a parameter of type %s: make esimd.Item the first parameter, and get the rest from it", l.typeName(t))
	case isScalar(t):
		return values(part(Scalar, kindOf(t)))
	case isPointer(t):
		return values(part(Pointer, ir.Ptr))
	case isString(t):
		return values(part(Data, ir.Ptr), part(Len, ir.I64))
	case under[*types.Slice](t) != nil:
		return values(part(Data, ir.Ptr), part(Len, ir.I64), part(Cap, ir.I64))
	}
	return values(part(Address, ir.Ptr))
}

// object returns the place of a whole t at root.
func (l *lowerer) object(t types.Type, root *ir.Value) place {
	return l.fixedPlace(t, l.span(root, l.Int(0), l.Int(l.layoutOf(t).size)))
}

// receive declares a parameter, given what arguments returned for it.
func (l *lowerer) receive(param *types.Var, passed []*ir.Value) {
	t := l.concrete(param.Type())
	v := value{t, passed}
	switch {
	case len(passed) == 0 || passed[0].Type.Kind != ir.Ptr:
	case isPointer(t):
		v.leaves = values(l.object(elemOf(t), passed[0]).root, l.Int(0))
	case len(passed) > 1:
		size := l.layoutOf(elemOf(t)).size
		for i := 1; i < len(passed) && size > 0; i++ {
			passed[i] = l.Do(ir.Length, passed[i])
		}
		reach := passed[1]
		if l.facts.reslicedPastLen[passed[0].ID] || l.facts.reslicedPastLen[anySlice] {
			reach = passed[len(passed)-1]
		}
		v.leaves = append(values(l.span(passed[0], l.Int(0), l.scale(reach, size)), l.Int(0)), passed[1:]...)
	case (l.layoutOf(t).large || l.variable(variableKey{pos: param.Pos()}).inMemory) && l.isReadOnly(param):
		l.frame.vars[param] = l.object(t, passed[0])
		return
	default:
		v = l.load(l.object(t, passed[0]))
	}
	l.declare(param, v)
}

// resultAddresses adds a parameter for each result that is returned through memory.
func (l *lowerer) resultAddresses(results *types.Tuple) []*ir.Value {
	addresses := make([]*ir.Value, results.Len())
	for i := range addresses {
		l.at(results.At(i).Pos())
		t := l.concrete(results.At(i).Type())
		switch lay := l.usable(t); {
		case l.Func.Kernel != nil:
			l.refuse("a work-item kernel has no results: write them to a slice")
		case lay.masks:
			l.refuse("a twin cannot return a simd.Mask, whose width is not in its type: return its Bits")
		case lay.pointers:
			l.refuse("a twin cannot return a %s, because the collector must see every store of a pointer: return indices or lengths", l.typeName(t))
		case !isScalar(t):
			addresses[i] = l.argument(Arg{Part: ResultAddress, Index: i}, ir.Ptr)
		}
	}
	return addresses
}
