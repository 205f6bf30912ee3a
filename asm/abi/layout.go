package abi

import "reflect"

// Part is what compiled code assumes of a field or element that its twin cannot name.
type Part struct {
	Path   []string // the names of fields, with "*" for an element or what a pointer points to
	Kind   reflect.Kind
	Offset uintptr // of a field
	Size   uintptr // 0 if it does not matter
}

// Fits reports whether T still has these parts. If not, twins run their source.
func Fits[T any](pointer *T, parts ...Part) bool {
	for _, part := range parts {
		t, offset := follow(reflect.TypeOf(pointer).Elem(), part.Path)
		if t == nil || t.Kind() != part.Kind || offset != part.Offset || part.Size != 0 && t.Size() != part.Size {
			return false
		}
	}
	return true
}

// follow returns the type at the end of path, or nil, and its offset in the last step.
func follow(t reflect.Type, path []string) (_ reflect.Type, offset uintptr) {
	for _, step := range path {
		switch kind := t.Kind(); {
		case step == "*" && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array):
			t, offset = t.Elem(), 0
		case kind == reflect.Struct:
			field, _ := t.FieldByName(step)
			if len(field.Index) != 1 {
				return nil, 0
			}
			t, offset = field.Type, field.Offset
		default:
			return nil, 0
		}
	}
	return t, offset
}

// If returns code if fits, and otherwise the zero value.
func If[T any](fits bool, code T) (result T) {
	if fits {
		result = code
	}
	return result
}
