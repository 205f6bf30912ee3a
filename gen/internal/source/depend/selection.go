package depend

import (
	"go/types"
	"slices"
)

// Selection is a field or method that a name selects in a type, and that another could come to hide or replace.
type Selection struct {
	In, Owner types.Type // where the search starts and ends; neither is a pointer
	Member    types.Object
	Depth     int // the number of embedded fields between them
}

// selection notes what x.name means where x has type t. For a type parameter, member is the constraint's method.
func (w *walker) selection(t types.Type, member types.Object) {
	member, path, _ := types.LookupFieldOrMethod(t, true, member.Pkg(), member.Name())
	if member == nil {
		return
	}
	s := Selection{In: indirect(t), Owner: indirect(t), Member: member, Depth: len(path) - 1}
	for _, i := range path[:s.Depth] {
		w.field(s.Owner, i)
		s.Owner = indirect(s.Owner.Underlying().(*types.Struct).Field(i).Type())
	}
	method, isMethod := member.(*types.Func)
	if !isMethod {
		w.field(s.Owner, path[s.Depth])
	}
	_, isStruct := s.In.Underlying().(*types.Struct)
	if !isStruct || s.Depth == 0 && !isMethod || !w.isUsers(s.In) {
		return
	}
	c := cover(w.CanSelect(member) && w.CanSpell(s.In, s.Owner) && (!isMethod || method.Signature().TypeParams().Len() == 0))
	if c == asserted && !slices.ContainsFunc(w.Selections, s.equal) {
		w.Selections = append(w.Selections, s)
	}
	w.notHidden(s.In, member.Name(), s.Depth, c)
	if isMethod && w.isUsers(s.Owner) && len(embedded(s.In)) > 0 {
		w.alwaysDeclared(method.Origin(), keyOf(method), c)
	}
}

func (s Selection) equal(t Selection) bool {
	return s.Member.Id() == t.Member.Id() && types.Identical(s.In, t.In)
}

// notHidden notes that name is not declared in t, nor in what it embeds above the given depth.
func (w *walker) notHidden(t types.Type, name string, depth int, c cover) {
	if depth == 0 || !w.isUsers(t) {
		return
	}
	if named, ok := t.(*types.Named); ok && isTopLevel(named.Obj()) {
		key := named.Obj().Name() + "." + name
		w.declaration(named.Obj(), c)
		w.record(named.Obj().Pkg(), key)
		w.undeclared(named.Obj().Pkg(), key, c)
	}
	for _, inner := range embedded(t) {
		w.notHidden(inner, name, depth-1, c)
	}
}

// isUsers reports whether t comes from neither the standard library nor Lanes.
func (w *walker) isUsers(t types.Type) bool {
	named, ok := t.(*types.Named)
	if !ok {
		return true
	}
	pkg := named.Obj().Pkg()
	return pkg != nil && !w.isLanes(pkg) && !w.isStandard(pkg)
}

func embedded(t types.Type) []types.Type {
	var all []types.Type
	if s, ok := t.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			if field.Embedded() {
				all = append(all, indirect(field.Type()))
			}
		}
	}
	return all
}

// indirect returns what t points to, or else t.
func indirect(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}
