package abi

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	asmabi "github.com/lanes/lanes/asm/abi"
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/internal/crosscheck"
	"github.com/lanes/lanes/internal/isa"
)

// launchAndCompare launches the source on a copy of the arguments, then the compiled code, and panics if they differ.
func (k *Kernel[A]) launchAndCompare(ctx context.Context, q *esimd.Queue, r esimd.Range, level uint32, args A) error {
	var copied A
	vars := crosscheck.Vars(strings.Fields(k.Check.Names), slices.Concat(k.Check.Globals, fields(&args)))
	var sourceErr error
	trial := crosscheck.Call{
		Function: k.Check.Function, ISA: isa.Level(level).String(), Approximate: k.Check.Approximate, Unordered: k.Check.Unordered,
		Globals: vars[:len(k.Check.Globals)], Args: vars[len(k.Check.Globals):],
	}.Run(func(copies []reflect.Value) []reflect.Value {
		for i, field := range fields(&copied) {
			reflect.ValueOf(field).Elem().Set(copies[i])
		}
		sourceErr = k.launch(ctx, q, r, asmabi.PureGo, &copied)
		if sourceErr != nil {
			panic(sourceErr)
		}
		return nil
	})
	err := k.launch(ctx, q, r, level, &args)
	if ranToItsEnd(sourceErr) && ranToItsEnd(err) {
		trial.Compare(nil, err)
	}
	return err
}

// ranToItsEnd reports whether a launch's outcome is the kernel's doing, and not that of its context, queue or range.
func ranToItsEnd(err error) bool {
	_, panicked := errors.AsType[*esimd.KernelError](err)
	return err == nil || panicked
}

// fields returns pointers to the fields of a struct, exported or not.
func fields[A any](args *A) []any {
	var pointers []any
	for _, field := range reflect.ValueOf(args).Elem().Fields() {
		pointers = append(pointers, reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Interface())
	}
	return pointers
}
