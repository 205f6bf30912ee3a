// Package crosscheck runs a function's source on a copy of its arguments, and compares what compiled code does with that.
package crosscheck

import (
	"fmt"
	"reflect"
)

// Call is one call of a twin.
type Call struct {
	Function, ISA string
	// Approximate allows the tolerance of fast. With Unordered, values depend on the order of atomics and are not compared.
	Approximate, Unordered bool
	Args, Globals          []Var
}

// Var is a variable. Value is addressable.
type Var struct {
	Name  string
	Value reflect.Value
}

// Vars names the variables that pointers point to.
func Vars(names []string, pointers []any) []Var {
	vars := make([]Var, len(pointers))
	for i, pointer := range pointers {
		vars[i] = Var{names[i], reflect.ValueOf(pointer).Elem()}
	}
	return vars
}

// Mismatch is the value of the panic over a difference.
type Mismatch string

func (m Mismatch) Error() string { return string(m) }

// Trial is what the source did.
type Trial struct {
	Call
	memory
	results []reflect.Value
	failure any
}

// Run calls source with copies of the arguments. It leaves the arguments and the globals as they were.
func (c Call) Run(source func(args []reflect.Value) (results []reflect.Value)) (t *Trial) {
	t = &Trial{Call: c}
	t.Approximate = c.Approximate || sourceFuses
	args := t.copy(c.Args, c.Globals)
	defer t.restore()
	defer func() { t.failure = recover() }()
	t.results = source(args)
	return t
}

// Compare panics with a Mismatch unless the compiled code did as the source. failure is what it panicked with, or nil.
func (t *Trial) Compare(results []Var, failure any) {
	switch {
	case t.Unordered || failure != nil && t.failure != nil: // what either wrote is unspecified
	case failure != nil:
		t.mismatch("it panicked with %q, and the source did not panic", fmt.Sprint(failure))
	case t.failure != nil:
		t.mismatch("it did not panic, and the source panicked with %q", fmt.Sprint(t.failure))
	default:
		for _, s := range t.spans {
			t.compareSpan(s)
		}
		for i, result := range results {
			want := reflect.New(result.Value.Type()).Elem()
			want.Set(t.results[i])
			t.compareResult(result, want)
		}
	}
}

func (t *Trial) mismatch(format string, args ...any) {
	panic(Mismatch(fmt.Sprintf("lanescheck: %s on %s: ", t.Function, t.ISA) + fmt.Sprintf(format, args...)))
}
