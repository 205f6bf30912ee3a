package restructure

import "github.com/lanes/lanes/gen/internal/ir"

// A row of a product with quantised weights is often a few vector iterations, which take less time than the tests
// in front of each jammed block of rows. So such a nest is tested once as a whole, and jammed afterwards.

// versionWhole replaces such a nest by its clean draft, and reports whether it did.
func (r *restructurer) versionWhole(loop *ir.Value) bool {
	if len(loop.Results) > 0 || !loop.Has(sumsBlocks) {
		return false
	}
	v := r.versionOf(loop, 0)
	if v == nil || v.Doubtful || v.ComparesRows() {
		return false
	}
	passed, fast := r.adopt(v, &draft{Func: v.Clean()})
	slow := r.Build(ir.Cold, func() []*ir.Value { return r.CopyFor(loop, r.Get(loop.Start()), r.Get(loop.End()), nil).Defs() })
	r.SetAll(loop.Defs(), r.IfOf(r.Do(ir.Not, passed), slow, fast).Results)
	return true
}

// sumsBlocks reports whether v converts the result of a loop of constant length, inside another loop with a result.
func sumsBlocks(v *ir.Value) bool {
	if v.Op != ir.SToF || v.Args[0].Op != ir.Result {
		return false
	}
	return v.Args[0].Owner.ConstTrips() > 0 && len(v.Region.Loop().Params) > 0
}
