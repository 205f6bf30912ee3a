package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// member is a field or element of a literal.
type member struct {
	offset int64
	value
}

func (l *lowerer) composite(e *ast.CompositeLit) value {
	t := l.typeOf(e)
	l.usable(t)
	if isPointer(t) { // &T{...} with the &T left out
		return l.addressOf(l.copyOf(e.Rbrace, l.literal(elemOf(t), e)))
	}
	return l.literal(t, e)
}

func (l *lowerer) literal(t types.Type, e *ast.CompositeLit) value {
	l.usable(t)
	if s := under[*types.Struct](t); s != nil {
		return l.assemble(e.Lbrace, t, l.fieldsOf(s, e))
	}
	elem := types.Unalias(elemOf(t))
	var members []member
	var next, length int64
	for _, element := range e.Elts {
		if keyed, ok := element.(*ast.KeyValueExpr); ok {
			next, _ = constant.Int64Val(constant.ToInt(l.frame.Info.Types[keyed.Key].Value))
			element = keyed.Value
		}
		members = append(members, member{next * l.layoutOf(elem).size, l.as(elem, l.expr(element))})
		next++
		length = max(length, next)
	}
	if under[*types.Slice](t) != nil {
		return l.sliceOf(e.Lbrace, t, length, members)
	}
	return l.assemble(e.Lbrace, t, members)
}

func (l *lowerer) fieldsOf(s *types.Struct, e *ast.CompositeLit) []member {
	var members []member
	for i, element := range e.Elts {
		path := []int{i}
		if keyed, ok := element.(*ast.KeyValueExpr); ok {
			// The key may be a promoted field, though never one behind a pointer.
			key := l.frame.Info.Uses[keyed.Key.(*ast.Ident)]
			_, path, _ = types.LookupFieldOrMethod(s, false, key.Pkg(), key.Name())
			element = keyed.Value
		}
		t, offset := l.fieldAt(s, path)
		members = append(members, member{offset, l.as(t, l.expr(element))})
	}
	return members
}

// fieldAt returns the type and offset of the field that path selects, through nested structs.
func (c *Compiler) fieldAt(t types.Type, path []int) (_ types.Type, offset int64) {
	for _, i := range path {
		s := under[*types.Struct](t)
		t, offset = types.Unalias(s.Field(i).Type()), offset+c.fieldOffset(s, i)
	}
	return t, offset
}

// sliceOf returns a slice of a fresh array in the frame.
func (l *lowerer) sliceOf(pos token.Pos, t types.Type, length int64, members []member) value {
	array := l.elementsAt(l.copyOf(pos+1, l.assemble(pos, types.NewArray(elemOf(t), length), members)))
	return value{t, values(array.first.root, array.first.offset, array.length, array.length)}
}

// assemble returns the t that is zero but for the members.
func (l *lowerer) assemble(pos token.Pos, t types.Type, members []member) value {
	l.at(pos)
	if len(members) == 0 {
		return l.zero(t)
	}
	if lay := l.layoutOf(t); lay.large && lay.size <= maxVariableBytes {
		bytes := make(table, lay.size)
		if !slices.ContainsFunc(members, func(m member) bool {
			return l.layoutOf(m.typ).large || !bytes.put(m.offset, l.layoutOf(m.typ), m.value)
		}) {
			return value{t, values(l.Data(bytes), l.Int(0))}
		}
	}
	whole := l.allocate(variableKey{pos, -3}, t)
	l.store(whole, l.zero(t))
	for _, m := range members {
		part := whole
		part.typ, part.offset = m.typ, l.Int(m.offset)
		l.store(part, m.value)
	}
	return l.load(whole)
}
