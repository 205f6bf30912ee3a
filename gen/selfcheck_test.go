package gen_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/selfcheck"
)

// It changes the pipeline, so it does not run in parallel.
func TestAMiscompilationWritesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	m := emptyModule(t)
	m.write("a.go", `package p

//lanes:compile Scale
func scale(x []int32, by int32) {
	//lanes:simd
	for i := range x {
		x[i] *= by
	}
}
`)
	t.Cleanup(func() { pass.Tamper = nil })
	pass.Tamper = func(stage pass.Stage) *ir.Func {
		stage.Func.Body.Walk(func(v *ir.Value) {
			if stage.Pass == "lowerchecks" && v.Op == ir.Mul && v.Type.IsVector() {
				v.Op = ir.Add
			}
		})
		return stage.Func
	}

	t.Setenv(selfcheck.SwitchVar, "")
	err := gen.Generate(m.dir)
	require.Error(t, err)
	for _, isa := range []string{"avx2", "avx512", "neon"} {
		assert.Regexp(t, `a\.go:4:6: internal compiler error in scale, please report it: the self-check fails after pass lowerchecks for `+isa+
			`.*\n\tx\[\d+\] is .*\n\ton this input:\n\t\tx = \[\d+\]\{.*\n\t\tby = `, err.Error())
	}
	assert.Empty(t, m.generated())

	t.Setenv(selfcheck.SwitchVar, "off")
	require.NoError(t, gen.Generate(m.dir))
	assert.NotEmpty(t, m.generated())
}
