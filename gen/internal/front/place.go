package front

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// placeOf returns where e lies. A value that has no address is put in a temporary.
func (l *lowerer) placeOf(e ast.Expr) place {
	if p, ok := l.location(e); ok {
		return p
	}
	return l.temporary(e.End(), l.expr(e))
}

// location returns where a variable, element, field or pointee lies.
func (l *lowerer) location(e ast.Expr) (place, bool) {
	info := l.frame.Info
	if obj := l.variableOf(e); obj != nil {
		l.at(e.Pos())
		if p, ok := l.frame.vars[obj]; ok {
			if l.frame.closure != nil {
				l.checkAlive(p.root, p.offset)
			}
			return p, true
		}
		return l.outside(obj), true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		pointer := l.expr(e.X)
		l.at(e.Star)
		return l.deref(pointer), true
	case *ast.IndexExpr:
		if _, function := info.TypeOf(e.X).(*types.Signature); !function {
			return l.indexed(e), true
		}
	case *ast.SelectorExpr:
		if s := info.Selections[e]; s != nil && s.Kind() == types.FieldVal {
			p := l.placeOf(e.X)
			l.at(e.Sel.Pos())
			return l.follow(p, s.Index()), true
		}
	}
	return place{}, false
}

// objectOf returns what a plain or qualified name refers to, or nil.
func (l *lowerer) objectOf(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return l.frame.Info.Uses[e]
	case *ast.SelectorExpr:
		if l.frame.Info.Selections[e] == nil {
			return l.frame.Info.Uses[e.Sel]
		}
	}
	return nil
}

func (l *lowerer) variableOf(e ast.Expr) *types.Var {
	v, _ := l.objectOf(e).(*types.Var)
	return v
}

func (l *lowerer) global(obj *types.Var) place {
	t := l.concrete(obj.Type())
	lay := l.layoutOf(t)
	if lay.size == 0 {
		return l.copyOf(obj.Pos(), l.zero(t))
	}
	if obj.Kind() == types.PackageVar {
		l.mention(obj)
	}
	if specType(t) != nil {
		l.needKernel()
		return l.copyOf(obj.Pos(), scalar(t, obtain(l.globals, obj, func() *ir.Value {
			return l.argument(Arg{Part: SpecValue, Global: obj}, lay.leaves[0].typ.Kind)
		})))
	}
	root := obtain(l.globals, obj, func() *ir.Value { return l.argument(Arg{Part: Address, Global: obj}, ir.Ptr) })
	p := l.object(t, root)
	p.class = obj.Name()
	return p
}

// follow selects fields, through pointers where it meets them.
func (l *lowerer) follow(p place, path []int) place {
	for _, i := range path {
		if isPointer(p.typ) {
			p = l.deref(l.load(p))
		}
		p = l.field(p, i)
	}
	return p
}

func (l *lowerer) field(p place, i int) place {
	s := under[*types.Struct](p.typ)
	p.typ, p.class = types.Unalias(s.Field(i).Type()), "."+s.Field(i).Name()
	p.offset = l.add(p.offset, l.Int(l.fieldOffset(s, i)))
	return p
}

// notNil returns whether a pointer or slice with this root is not nil.
func (l *lowerer) notNil(root *ir.Value) *ir.Value {
	root = root.Root()
	switch {
	case root.Op == ir.Const:
		return l.Bool(false)
	case root.Op == ir.Alloca, root.Op == ir.Data, root.Op == ir.BoxField:
		return l.Bool(true)
	case root.Op == ir.Param && root.Region.Depth == 0 && l.out.Args[slices.Index(root.Region.Params, root)].Part == Address:
		return l.Bool(true)
	}
	return l.DoInt(ir.Ne, l.Op(ir.Addr, ir.I64.Scalar(), root), 0)
}

func (l *lowerer) deref(pointer value) place {
	if specType(pointer.typ) != nil {
		l.refuse("a SpecConst can only be read with Get")
	}
	p := l.target(pointer)
	l.require(Site{Kind: Nil}, p.conds[0])
	if p.root.Op != ir.Span && p.root.Op != ir.Alloca {
		p.root = l.span(p.root, p.offset, l.Int(l.layoutOf(p.typ).size))
	}
	p.indexed = l.derived[referenceOf(pointer)].indexed
	return p
}

// target returns what a pointer points to unless it is nil.
func (l *lowerer) target(pointer value) place {
	p := l.pointee(types.Unalias(elemOf(pointer.typ)), pointer.leaves)
	p.conds, p.provenance = values(l.notNil(p.root)), l.provenanceOf(pointer, l.Int(l.layoutOf(p.typ).size))
	return p
}

func (l *lowerer) addressOf(p place) value {
	l.assume(l.notNil(p.root), l.guardsOf(p))
	return l.derive(value{types.NewPointer(p.typ), values(p.root, p.offset)}, p)
}
