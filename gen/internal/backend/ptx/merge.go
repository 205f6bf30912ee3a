package ptx

import (
	"slices"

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

// maxOpenRuns bounds the search for the run that a load continues.
const maxOpenRuns = 8

// findRuns looks for loads at ascending addresses with nothing between them but pure operations.
// Those of less than a word gain so much that other loads may stand between them too, as in an unrolled dot product.
func findRuns(r *ir.Region, parts map[*ir.Value]part) {
	var runs [][]*ir.Value
	finish := func(ends func(run []*ir.Value) bool) {
		runs = slices.DeleteFunc(runs, func(run []*ir.Value) bool {
			if n := len(run); ends(run) && (n == 2 || n == 4 || n == 8 || n == 16) {
				for lane, load := range run {
					parts[load] = part{run[0], lane, n}
				}
			}
			return ends(run)
		})
	}
	for _, v := range r.Ops {
		if v.IsPure() {
			continue
		}
		mergeable := v.Op == ir.Load && !v.Type.IsVector() && v.Type.Kind != ir.Bool && isArgument(v.Args[0].Root())
		crowded := len(runs) > maxOpenRuns
		finish(func(run []*ir.Value) bool {
			return !mergeable || !continues(run, v) && (run[0].Type.Size() >= wordSize || crowded)
		})
		if !mergeable {
			continue
		}
		if i := slices.IndexFunc(runs, func(run []*ir.Value) bool { return continues(run, v) }); i >= 0 {
			runs[i] = append(runs[i], v)
		} else {
			runs = append(runs, values(v))
		}
	}
	finish(func([]*ir.Value) bool { return true })
}

func continues(run []*ir.Value, load *ir.Value) bool {
	bytes := int64(len(run) * load.Type.Size())
	distance, known := alias.AccessOf(load).Distance(alias.AccessOf(run[0]))
	return known && distance == bytes && bytes < widest && load.Type == run[0].Type
}
