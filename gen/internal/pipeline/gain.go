package pipeline

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/carry"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
)

// packs is the last pass that makes vectors out of scalars.
const packs = "slp"

// Prediction is what becomes of a function on one target.
type Prediction struct {
	Reports []vectorize.Report
	// Gains says that the code is expected to beat the Go compiler's. Scalar code as it was written only ties with that, and costs a call.
	Gains bool
}

// Predict runs the passes for t until the loops have their lanes.
func Predict(prepared *ir.Func, t *target.Target) (Prediction, error) {
	var reports []vectorize.Report
	passes := For(t, &reports)
	f, err := pass.Apply(prepared, passes[:1+slices.IndexFunc(passes, func(p pass.Pass) bool { return p.Name == packs })])
	if err != nil {
		return Prediction{}, err
	}
	return Prediction{reports, Gains(f, reports)}, nil
}

// scalarGains are the transformations that pay without lanes too.
const scalarGains = ir.Promoted | ir.Commoned | ir.Interchanged | ir.Jammed | ir.Tiled

// Gains is Prediction.Gains, for a function at any portable stage after its scalars were packed.
func Gains(packed *ir.Func, reports []vectorize.Report) bool {
	computes := func(v *ir.Value) bool {
		return v.Type.IsVector() && v.Type.Kind != ir.Bool && (v.Op == ir.Add || v.Op == ir.FAdd) && !packed.LibraryLoops[v.Pos]
	}
	return slices.ContainsFunc(reports, func(r vectorize.Report) bool { return r.BeatsGo() || r.Transforms&scalarGains != 0 }) ||
		packed.Body.Has(computes)
}

// ChainsCarries reports whether the front end's f has a loop over the words of a long number. That gains without lanes:
// it is unrolled, and keeps its carry in the flag, which the Go compiler saves and restores for each word.
func ChainsCarries(f *ir.Func) bool {
	return f.Body.Has(func(v *ir.Value) bool { return carry.Passed(v) == 1 })
}

// CheckStorable refuses a function for a reason that Prepare would give, and that no mark is to blame for. It is quick if there is none.
func CheckStorable(f *ir.Func) error {
	if !f.Body.Has(simplify.IsUnstorable) {
		return nil
	}
	_, err := pass.Apply(f, Shared()[:3])
	return err
}
