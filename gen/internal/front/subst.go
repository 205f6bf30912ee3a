package front

import (
	"go/ast"
	"go/types"
	"slices"
)

// typeOf returns the type of e in the current instance.
func (l *lowerer) typeOf(e ast.Expr) types.Type { return l.concrete(l.frame.Info.TypeOf(e)) }

// concrete replaces the type parameters in t, removes aliases and gives constants their default type.
func (l *lowerer) concrete(t types.Type) types.Type {
	t = types.Default(types.Unalias(t))
	if _, basic := t.(*types.Basic); basic {
		return t
	}
	done, ok := l.frame.types[t]
	if !ok {
		done = l.substitute(t)
		l.frame.types[t] = done
	}
	return done
}

func (l *lowerer) substitute(t types.Type) types.Type {
	switch t := t.(type) {
	case *types.Pointer:
		return types.NewPointer(l.concrete(t.Elem()))
	case *types.Slice:
		return types.NewSlice(l.concrete(t.Elem()))
	case *types.Array:
		return types.NewArray(l.concrete(t.Elem()), t.Len())
	case *types.Struct:
		return types.NewStruct(l.concreteVars(slices.Collect(t.Fields())), nil)
	case *types.Tuple:
		return types.NewTuple(l.concreteVars(slices.Collect(t.Variables()))...)
	case *types.Named:
		return l.substituteNamed(t)
	}
	return t
}

func (l *lowerer) concreteVars(vars []*types.Var) []*types.Var {
	for i, v := range vars {
		vars[i] = types.NewField(v.Pos(), v.Pkg(), v.Name(), l.concrete(v.Type()), v.Embedded())
	}
	return vars
}

func (l *lowerer) concreteList(list *types.TypeList) []types.Type {
	all := slices.Collect(list.Types())
	for i, t := range all {
		all[i] = l.concrete(t)
	}
	return all
}

func (l *lowerer) substituteNamed(t *types.Named) types.Type {
	obj := t.Obj()
	// A type declared in a generic function may mention its type parameters.
	if body := l.frame.Syntax.Body; len(TypeParams(l.frame.fn)) > 0 && body.Pos() <= obj.Pos() && obj.Pos() < body.End() {
		named := types.NewNamed(types.NewTypeName(obj.Pos(), obj.Pkg(), obj.Name(), nil), nil, nil)
		l.frame.types[t] = named
		named.SetUnderlying(l.concrete(t.Underlying()))
		return named
	}
	if t.TypeArgs().Len() == 0 {
		return t
	}
	instance, err := types.Instantiate(l.instances, t.Origin(), l.concreteList(t.TypeArgs()), false)
	if err != nil {
		l.refuse("%v", err)
	}
	return instance
}

// under returns the underlying type of t if it is a T, else nil.
func under[T types.Type](t types.Type) T {
	u, _ := t.Underlying().(T)
	return u
}

func has(t types.Type, info types.BasicInfo) bool {
	basic := under[*types.Basic](t)
	return basic != nil && basic.Info()&info != 0
}

func isUnsigned(t types.Type) bool { return has(t, types.IsUnsigned) }
func isString(t types.Type) bool   { return has(t, types.IsString) }
func isPointer(t types.Type) bool  { return under[*types.Pointer](t) != nil }

// isNamed reports whether t is, or is an instance of, the type path.name.
func isNamed(t types.Type, path, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path
}

// elemOf returns the element type of a slice, array, pointer or string.
func elemOf(t types.Type) types.Type {
	if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return byteType
}

var (
	byteType   = types.Typ[types.Uint8]
	stringType = types.Typ[types.String]
	intType    = types.Typ[types.Int]
)

// TypeParams lists the type parameters of fn, the receiver's first.
func TypeParams(fn *types.Func) []*types.TypeParam {
	sig := fn.Signature()
	return slices.AppendSeq(slices.Collect(sig.RecvTypeParams().TypeParams()), sig.TypeParams().TypeParams())
}

// Parameters lists the receiver, if any, and the parameters. Arg.Index counts them.
func Parameters(sig *types.Signature) []*types.Var {
	var all []*types.Var
	if sig.Recv() != nil {
		all = append(all, sig.Recv())
	}
	return slices.AppendSeq(all, sig.Params().Variables())
}
