package ptx

import (
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
)

// part is a lane of the wider load that a scalar load has become.
type part struct {
	first       *ir.Value
	lane, lanes int
}

// mergeLoads makes one vector load of the loads of neighbouring fields or elements of an argument.
// In shared memory the driver's compiler does that itself, since it knows the alignment there.
func mergeLoads(f *ir.Func) *ir.Func {
	parts, merged := map[*ir.Value]part{}, map[*ir.Value]*ir.Value{}
	findRuns(f.Body, parts)
	f.Body.Walk(func(v *ir.Value) {
		for _, r := range v.Regions {
			findRuns(r, parts)
		}
	})
	return rewrite(f, func(c *ir.Copier, old *ir.Value) *ir.Value {
		p, ok := parts[old]
		if !ok {
			return nil
		}
		if p.lane == 0 {
			merged[old] = c.Load(old.Type.Kind.Vector(p.lanes), c.Get(old.Args[0]), c.Get(old.Args[1]))
		}
		return c.Extract(merged[p.first], p.lane)
	})
}

// findRuns looks for loads at ascending addresses with nothing between them but pure operations.
func findRuns(r *ir.Region, parts map[*ir.Value]part) {
	var run []*ir.Value
	finish := func() {
		if n := len(run); n == 2 || n == 4 || n == 8 || n == 16 {
			for lane, load := range run {
				parts[load] = part{run[0], lane, n}
			}
		}
		run = nil
	}
	for _, v := range r.Ops {
		if v.IsPure() {
			continue
		}
		mergeable := v.Op == ir.Load && !v.Type.IsVector() && v.Type.Kind != ir.Bool && isArgument(v.Args[0].Root())
		if !mergeable || len(run) > 0 && !continues(run, v) {
			finish()
		}
		if mergeable {
			run = append(run, v)
		}
	}
	finish()
}

func continues(run []*ir.Value, load *ir.Value) bool {
	bytes := int64(len(run) * load.Type.Size())
	distance, known := alias.AccessOf(load).Distance(alias.AccessOf(run[0]))
	return known && distance == bytes && bytes < widest && load.Type == run[0].Type
}
