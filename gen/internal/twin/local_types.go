package twin

import (
	"go/types"
	"slices"
)

// withoutLocalTypes puts their parts in place of the types that only their function can name.
func withoutLocalTypes(all []types.Type) (named []types.Type) {
	all = slices.Clone(all)
	for i := 0; i < len(all); i++ {
		if !mentionsLocalType(all[i]) {
			named = append(named, all[i])
		} else if !slices.ContainsFunc(all[:i], func(t types.Type) bool { return types.Identical(t, all[i]) }) {
			all = append(all, partsOf(all[i].Underlying())...)
		}
	}
	return named
}

func mentionsLocalType(t types.Type) bool {
	if named, ok := t.(interface{ Obj() *types.TypeName }); ok && named.Obj().Pkg() != nil && named.Obj().Parent() != named.Obj().Pkg().Scope() {
		return true
	}
	return slices.ContainsFunc(partsOf(t), mentionsLocalType)
}

// partsOf returns the types that t is written with.
func partsOf(t types.Type) (parts []types.Type) {
	switch t := t.(type) {
	case interface{ TypeArgs() *types.TypeList }:
		return slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	}
	return parts
}
