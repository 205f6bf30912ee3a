package rawmem

import (
	"reflect"
	"sync"
)

// structs remembers the verdict on each struct type, since walking fields is slow.
var structs sync.Map

// PointerFree reports whether t may live in memory that the collector does not scan.
func PointerFree(t reflect.Type) bool {
	switch kind := t.Kind(); kind {
	case reflect.Array:
		return PointerFree(t.Elem())
	case reflect.Struct:
		free, known := structs.Load(t)
		if !known {
			free = fieldsPointerFree(t)
			structs.Store(t, free)
		}
		return free.(bool)
	default:
		return reflect.Bool <= kind && kind <= reflect.Complex128
	}
}

func fieldsPointerFree(t reflect.Type) bool {
	for field := range t.Fields() {
		if !PointerFree(field.Type) {
			return false
		}
	}
	return true
}

// MustBePointerFree panics in the name of caller if t holds pointers.
func MustBePointerFree(caller string, t reflect.Type) {
	if !PointerFree(t) {
		panic(Errorf("%s: %v holds pointers; only numbers, bools, and arrays and structs of them are allowed", caller, t))
	}
}
