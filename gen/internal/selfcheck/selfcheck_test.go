package selfcheck_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/selfcheck"
	"github.com/lanes/lanes/gen/internal/source/load"
)

var loadOnce = sync.OnceValues(func() (*load.Program, error) {
	return load.Packages(load.Config{}, "./testdata/open", "./testdata/simple")
})

// checkers returns, by name, a function that compiles and checks each marked function of a package in testdata.
func checkers(t *testing.T, name string) map[string]func(*target.Target) error {
	t.Setenv(selfcheck.SwitchVar, "")
	program, err := loadOnce()
	require.NoError(t, err)
	all := map[string]func(*target.Target) error{}
	for _, pkg := range program.Roots {
		require.Empty(t, pkg.Errors)
		for _, mark := range pkg.Marks {
			if pkg.Types.Name() != name {
				break
			}
			all[mark.Func.Name()] = func(tgt *target.Target) error {
				lowered, err := front.New(program, pkg.Types).Lower(front.Request{Func: mark.Func, Fast: mark.Fast, ISA: tgt.ISA})
				require.NoError(t, err)
				prepared, err := pipeline.Prepare(lowered.Func)
				require.NoError(t, err)
				_, _, err = pipeline.Finish(prepared, tgt, selfcheck.New(lowered, prepared, lowered.Args, selfcheck.Default()).Check)
				return err
			}
		}
	}
	require.NotEmpty(t, all)
	return all
}

func TestNoFalseAlarms(t *testing.T) {
	for name, check := range checkers(t, "open") {
		for _, tgt := range pipeline.Targets() {
			assert.NoError(t, check(tgt), name)
		}
	}
}

// edit changes an operation of a function that the test has just copied.
type edit func(v *ir.Value)

func replace(from, to ir.Op, k ir.Kind) edit {
	return func(v *ir.Value) {
		if v.Op == from && v.Type.Kind == k {
			v.Op = to
		}
	}
}

func breakPass(t *testing.T, name string, wrong edit) {
	t.Cleanup(func() { pass.Tamper = nil })
	pass.Tamper = func(stage pass.Stage) *ir.Func {
		if stage.Pass != name {
			return stage.Func
		}
		f := ir.NewCopier(stage.Func).Run(stage.Func)
		f.Body.Walk(wrong)
		return f
	}
}

func TestABrokenPassIsNamed(t *testing.T) {
	all := checkers(t, "simple")
	for _, c := range []struct {
		function, pass string
		wrong          edit
		symptom, input string
	}{
		{"sum", "legalize", replace(ir.FAdd, ir.FSub, ir.F32), `^it returns \S+, where the source returns \S+$`, "x = ["},
		{"sum", "vectorize", func(v *ir.Value) {
			if v.Op == ir.Select && v.Args[0].HasActive() {
				v.Args[2] = v.Args[1]
			}
		}, `an inactive lane reaches the caller`, "x = ["},
		{"brighten", "narrow", replace(ir.Add, ir.Or, ir.I8), `m\.Pixels\[\d+\]\[\d+\]\.G is \d+, where the source leaves`, "m = &{Pixels: ["},
		{"rare", "peel", replace(ir.Add, ir.Sub, ir.I32), `^it returns`, "123456789"},
		{"pick", "split", replace(ir.LtU, ir.LeU, ir.Bool), `outside|no object`, "at = ["},
		{"pick", "lowerchecks", func(v *ir.Value) {
			if v.Op == ir.Panic {
				v.Args[0] = v.Args[1]
			}
		}, `^it has a panic .*, where the source has a panic`, "table = "},
		{"halve", "preempt", replace(ir.ShrU, ir.RotL, ir.I32), `^a loop is still running`, "x = "},
		{"reverse", "itemloops", replace(ir.Mul, ir.Add, ir.I32), `^data\[\d+\] is`, "items from"},
	} {
		t.Run(c.function+"/"+c.pass, func(t *testing.T) {
			breakPass(t, c.pass, c.wrong)
			err := all[c.function](amd64.AVX512())
			d, differs := errors.AsType[*selfcheck.Difference](err)
			require.True(t, differs, "%v", err)
			assert.Equal(t, []string{c.function, c.pass, "avx512"}, []string{d.Func, d.Pass, d.ISA})
			assert.Regexp(t, c.symptom, d.Symptom)
			assert.Contains(t, strings.Join(d.Input, "\n"), c.input)
			assert.EqualError(t, all[c.function](amd64.AVX512()), err.Error(), "the check is deterministic")
		})
	}
}
