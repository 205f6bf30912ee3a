package depend

import (
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/source/load"
)

// Layout is what the code assumes of one type. Of a type that is not a struct, it assumes the underlying type too.
// A struct is taken apart, so that the fields which the code leaves alone are free to differ between builds.
type Layout struct {
	Type   types.Type
	Sized  bool  // its size matters
	Whole  bool  // it is copied, compared or built, so it matters which fields it has
	Fields []int // those whose offsets and types matter
	// Floating marks a struct that holds an esimd.Item or its like, whose size a later release may change.
	// Compiled code shares no such struct with Go, so its size and offsets do not matter.
	Floating bool
}

// Layout returns what is assumed of t, or nil.
func (s *Set) Layout(t types.Type) *Layout {
	layout, _ := s.layouts.At(t).(*Layout)
	return layout
}

// used notes a type of which the code has a value, and returns nil if there is nothing to assume of it.
func (w *walker) used(t types.Type) *Layout {
	t = types.Unalias(t)
	if layout := w.Layout(t); layout != nil {
		return layout
	}
	switch t.(type) {
	case *types.Named, *types.Struct, *types.Array, *types.Slice, *types.Pointer:
	default:
		return nil
	}
	named, _ := t.(*types.Named)
	if named != nil && !w.defined(named) {
		return nil
	}
	layout := &Layout{Type: t, Floating: holds(t, isHandle)}
	w.layouts.Set(t, layout)
	w.Layouts = append(w.Layouts, layout)
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return layout
	case *types.Pointer:
		w.used(u.Elem())
	case *types.Slice:
		w.sized(u.Elem())
	case *types.Array:
		w.sized(u.Elem())
	}
	if !IsOpaque(t) && !w.CanSpell(t, t.Underlying()) {
		w.restsOn(t)
	}
	return layout
}

// defined notes the declaration and the type arguments of t, and reports whether its layout is for the user to change.
func (w *walker) defined(t *types.Named) bool {
	if t.Obj().Pkg() == nil || isGeneric(t) {
		return false
	}
	w.declaration(t.Obj(), asserted)
	if !w.isLanes(t.Obj().Pkg()) {
		return true
	}
	for arg := range t.TypeArgs().Types() {
		w.sized(arg)
	}
	return false
}

// sized notes a type whose size matters.
func (w *walker) sized(t types.Type) *Layout {
	layout := w.used(t)
	if layout == nil || layout.Sized {
		return layout
	}
	layout.Sized = true
	w.refuseUnknown(t, t)
	s, isStruct := t.Underlying().(*types.Struct)
	if isStruct && (layout.Floating || !w.CanSpell(t)) {
		w.restsOnFields(t, s)
	}
	return layout
}

// whole notes a type of which every part matters.
func (w *walker) whole(t types.Type) {
	if tuple, ok := t.(*types.Tuple); ok {
		for v := range tuple.Variables() {
			w.whole(v.Type())
		}
	}
	layout := w.sized(t)
	if layout == nil || layout.Whole {
		return
	}
	layout.Whole = true
	switch u := t.Underlying().(type) {
	case *types.Array:
		w.whole(u.Elem())
	case *types.Struct:
		for i := range u.NumFields() {
			if field := u.Field(i); field.Name() != "_" {
				w.field(t, i)
				w.whole(field.Type())
			}
		}
	}
}

// field notes that field i of struct t is used.
func (w *walker) field(t types.Type, i int) {
	layout := w.used(t)
	if layout == nil || slices.Contains(layout.Fields, i) {
		return
	}
	layout.Fields = append(layout.Fields, i)
	s := t.Underlying().(*types.Struct)
	for earlier := range i + 1 {
		w.refuseUnknown(t, s.Field(earlier).Type())
	}
	field := s.Field(i)
	w.used(field.Type())
	if layout.Floating || !w.CanSelect(field) || !w.CanSpell(t) || !w.CanSpell(field.Type()) && !IsOpaque(field.Type()) {
		w.restsOnFields(t, s)
	}
}

// restsOn notes that something of t cannot be asserted.
func (w *walker) restsOn(t types.Type) {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		w.declaration(named.Obj(), exposed)
	}
}

// restsOnFields is restsOn for a struct, whose fields may be type arguments that its declaration does not mention.
func (w *walker) restsOnFields(t types.Type, s *types.Struct) {
	w.restsOn(t)
	for field := range s.Fields() {
		switch field.Type().Underlying().(type) {
		case *types.Pointer, *types.Slice:
		default:
			w.sized(field.Type())
		}
	}
}

func (w *walker) refuseUnknown(t, part types.Type) {
	if holds(part, func(t types.Type) bool { return t.Underlying() == types.Typ[types.Invalid] }) {
		panic(load.UnknownType(w.pos, "a part of "+types.TypeString(t, (*types.Package).Name)))
	}
}

// isHandle reports whether t is a struct of package esimd that hides its fields.
func isHandle(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(s.Fields()), func(field *types.Var) bool {
		return !field.Exported() && strings.HasPrefix(field.Pkg().Path(), load.ESIMDPath)
	})
}

// holds reports whether t, or a type that lies within it, matches.
func holds(t types.Type, matches func(types.Type) bool) bool {
	if matches(t) {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		return holds(u.Elem(), matches)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(field *types.Var) bool { return holds(field.Type(), matches) })
	}
	return false
}

// IsOpaque reports whether compiled code can do nothing with a t but step over it.
func IsOpaque(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Map, *types.Chan, *types.Signature, *types.Interface:
		return true
	}
	return false
}
