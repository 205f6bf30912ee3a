// Package irtest tests a back end: it runs IR functions as machine code and compares them with the interpreter.
//
// One call of Run builds one program, which takes about a second, so give it many cases.
// With LANES_TEST_KEEP=folder its source stays there. With LANES_TEST_SAVE=folder it is built
// there and not run; on any machine it then checks itself and exits with 0 if all is well.
package irtest

import (
	"errors"
	"fmt"
	"go/token"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/test/irtest/replay"
	"github.com/lanes/lanes/gen/internal/test/scratch"
)

// The passes and the interpreter keep little and drop much, as under the lanes command.
func init() { debug.SetGCPercent(400) }

// Case is a function and the calls to make of it.
//
// Results, memory and panics must match bit for bit, except that a NaN which is stored or
// returned as a float matches any NaN. So keep out of them whatever ir calls "some value".
type Case struct {
	Func *ir.Func // what Target.Legalize takes; its results are numbers or Bools
	// Inputs holds the arguments of each call. Each object lies against a guard page, once at
	// its start and once at its end; objects that overlap stay so. They are left unchanged.
	Inputs [][]interp.Value
	// MustYield fails the case unless a call yields. Yields overwrite registers and move the stack.
	MustYield bool
}

// assembled is a case that is ready to link.
type assembled struct {
	Case
	symbol  string
	legal   *ir.Func
	lowered *ir.Func
	code    *target.Code
	record  replay.Func
}

// detailed is how many failures are shown with their code.
const detailed = 5

// Run checks the cases on tgt, natively or under qemu, and skips the test if neither can run it.
// A nil tgt.Legalize changes nothing.
func Run(t testing.TB, tgt *target.Target, cases []Case) {
	t.Helper()
	require.NotEmpty(t, cases)
	failures := 0
	report := func(a *assembled, problem string) {
		t.Helper()
		failures++
		if failures > detailed {
			problem, _, _ = strings.Cut(problem, "\n")
		} else {
			problem += "\n" + a.listing()
		}
		t.Error(problem)
	}
	var funcs []*assembled
	for i, c := range cases {
		a := &assembled{Case: c, symbol: "f" + strconv.Itoa(i)}
		if err := a.assemble(tgt); err != nil {
			report(a, fmt.Sprintf("%s: %v", c.Func.Name, err))
			continue
		}
		funcs = append(funcs, a)
	}
	m, err := scratch.New(t.Name() + "-" + tgt.ISA)
	require.NoError(t, err)
	defer func() { assert.NoError(t, m.Close()) }()
	program, err := build(m, tgt, funcs)
	require.NoError(t, err)
	for first := 0; first < len(funcs); {
		first = runFrom(t, program, funcs, first, report)
	}
}

// runFrom checks funcs from first until the end or a crash, and returns where to go on.
func runFrom(t testing.TB, program *scratch.Program, funcs []*assembled, first int, report func(*assembled, string)) int {
	t.Helper()
	out, err := program.Run(t.Context(), "-first", strconv.Itoa(first))
	if scratch.NotRun(err) {
		t.Skip(err)
	}
	running, rest := -1, ""
	for line := range strings.Lines(out) {
		scan := func(format string, args ...any) bool {
			_, err := fmt.Sscanf(line, format, args...)
			return err == nil
		}
		var i, call int
		var text string
		switch {
		case scan(replay.SkipLine, &text):
			t.Skip(text)
		case scan(replay.RunLine, &running):
		case scan(replay.FailLine, &i, &call, &text):
			report(funcs[i], fmt.Sprintf("%s\n%s", text, funcs[i].describeCall(call)))
		case scan(replay.DoneLine, &i):
			return len(funcs)
		case len(rest) < 2000:
			rest += line
		}
	}
	require.GreaterOrEqual(t, running, first, "%v\n%s", err, out)
	report(funcs[running], fmt.Sprintf("%s: %v: %s", funcs[running].Func.Name, err, rest))
	return running + 1
}

func (a *assembled) assemble(tgt *target.Target) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
		}
	}()
	if err := ir.Verify(a.Func); err != nil {
		return fmt.Errorf("the case is ill-formed: %w", err)
	}
	a.record = replay.Func{Name: a.Func.Name, MustYield: a.MustYield}
	for i, args := range a.Inputs {
		call, err := record(a.Func, args)
		if err != nil {
			return fmt.Errorf("interpreting input %d: %w", i, err)
		}
		a.record.Calls = append(a.record.Calls, call)
	}
	a.legal, a.lowered = a.Func, a.Func
	if tgt.Legalize != nil {
		a.legal = tgt.Legalize(a.Func)
		a.lowered = tgt.Lower(a.legal)
	}
	if err := errors.Join(ir.Verify(a.legal), ir.Verify(a.lowered)); err != nil {
		return fmt.Errorf("after Legalize: %w", err)
	}
	link := target.Link{Symbol: a.symbol, Panic: "raise", Yield: "yield", Line: func(token.Pos) string { return "" }}
	if a.Func.Kernel != nil {
		link.Yield = "yieldKernel"
	}
	a.code, err = tgt.Assemble(a.lowered, link)
	return err
}

// describeCall shows the arguments of a call that failed, and says which stage is at fault.
func (a *assembled) describeCall(i int) string {
	call := a.record.Calls[i]
	text := fmt.Sprintf("input %d: %v\n", i, a.Inputs[i])
	for j, block := range call.Memory {
		text += fmt.Sprintf("block %d began [% x]\n", j, block.Bytes[:min(len(block.Bytes), 128)])
	}
	legal, err := record(a.legal, a.Inputs[i])
	if err != nil {
		return text + "Legalize is at fault: " + err.Error()
	}
	if diff := call.Want.Diff(legal.Want); diff != "" {
		return text + "Legalize is at fault: " + diff
	}
	return text + "Lower or Assemble is at fault, unless the legal IR depends on \"some value\""
}

func (a *assembled) listing() string {
	text := a.Func.String()
	if a.lowered != nil && a.lowered != a.Func {
		text += "lowered " + a.lowered.String()
	}
	if a.code != nil {
		text += a.code.Text
	}
	return text
}
