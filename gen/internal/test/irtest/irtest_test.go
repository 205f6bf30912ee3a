package irtest_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/test/irtest"
	"github.com/lanes/lanes/internal/guardpage"
	"github.com/lanes/lanes/internal/isa"
)

type recorder struct {
	testing.TB
	errors []string
}

func (r *recorder) Error(args ...any) { r.errors = append(r.errors, fmt.Sprint(args...)) }

// A back end of fixed texts, for the function *q = *p; return *p, shows that each kind of fault is caught.
func TestFaultsAreCaught(t *testing.T) {
	if !guardpage.Enforced {
		t.Skip("no guard pages on this system")
	}
	const store, result = "MOVQ CX, (BX); ", "MOVQ CX, r0+16(FP); "
	backEnds := []struct{ text, want string }{
		{store + result, ""},
		{result, "differs at byte"},
		{store + "INCQ CX; " + result, "result 0 is"},
		{"UD2; ", "exit status"},
		{store + result + "MOVB 8(BX), CX; ", "guard page at the end"},
		{store + result + "MOVB -1(AX), CX; ", "guard page at the start"},
		{"CALL ·raise(SB); ", "panic is"},
		{store + result + "CALL ·yield(SB); ", ""},
	}
	var cases []irtest.Case
	var wants []string
	for _, backEnd := range backEnds {
		f := ir.NewFunc(backEnd.text, 0)
		b := ir.NewBuilder(f)
		x := b.Load(ir.F64.Scalar(), b.Param(f.Body, ir.Ptr.Scalar()), b.Int(0))
		b.Store(b.Param(f.Body, ir.Ptr.Scalar()), b.Int(0), x)
		f.Body.Out = []*ir.Value{x}
		shared := []float64{1, 2}
		cases = append(cases, irtest.Case{Func: f, MustYield: strings.Contains(f.Name, "yield"), Inputs: [][]interp.Value{
			{interp.Slice([]float64{math.NaN()}), interp.Slice([]float64{0})},
			{interp.Slice(shared), interp.Slice(shared[1:])},
		}})
		if backEnd.want != "" {
			wants = append(wants, backEnd.want)
		}
	}
	r := &recorder{TB: t}
	irtest.Run(r, &target.Target{ISA: "avx2", Arch: "amd64", Bundles: isa.AVX2.Bundles(), Assemble: func(f *ir.Func, link target.Link) (*target.Code, error) {
		const frame = "TEXT ·%s(SB), $24-24; NO_LOCAL_POINTERS; MOVQ p0+0(FP), AX; MOVQ p1+8(FP), BX; MOVQ (AX), CX; %sRET"
		return &target.Code{Text: fmt.Sprintf(frame, link.Symbol, f.Name)}, nil
	}}, cases)
	require.Len(t, r.errors, len(wants))
	for i, want := range wants {
		assert.Contains(t, r.errors[i], want)
	}
}
