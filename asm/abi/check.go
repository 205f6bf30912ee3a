package abi

import (
	"reflect"
	"slices"
	"strings"

	"github.com/lanes/lanes/internal/crosscheck"
	"github.com/lanes/lanes/internal/isa"
)

// Check says how to compare a twin with its source when Checking is set.
type Check struct {
	Function    string
	Approximate bool // it is fast, or adds floats atomically
	Unordered   bool // its results depend on the order of atomics
	// Names names the globals, the parameters and the results, separated by spaces.
	Names   string
	Globals []any // pointers to the package variables that it uses
}

// Begin runs source, a function, on copies of the parameters. The twin defers what it returns,
// which compares. vars points to the parameters and then to the results.
func (c Check) Begin(level uint32, source any, vars ...any) (end func()) {
	if level == PureGo {
		return func() {}
	}
	fn := reflect.ValueOf(source)
	named := crosscheck.Vars(strings.Fields(c.Names), slices.Concat(c.Globals, vars))
	globals, params := len(c.Globals), len(c.Globals)+fn.Type().NumIn()
	call := fn.Call
	if fn.Type().IsVariadic() {
		call = fn.CallSlice
	}
	trial := crosscheck.Call{
		Function: c.Function, ISA: isa.Level(level).String(), Approximate: c.Approximate, Unordered: c.Unordered,
		Globals: named[:globals], Args: named[globals:params],
	}.Run(call)
	return func() {
		failure := recover()
		trial.Compare(named[params:], failure)
		if failure != nil {
			panic(failure)
		}
	}
}
