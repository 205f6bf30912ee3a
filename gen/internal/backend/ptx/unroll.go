package ptx

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// Limits on unrolling, in trips and in operations after it.
const (
	maxFixedTrips = 16
	maxFixedSize  = 600
)

// unrollFixedLoops unrolls the uncounted loops that constants steer, such as the halving steps of a reduction.
// Their strides become constants, and most of their checks go.
func unrollFixedLoops(f *ir.Func) *ir.Func {
	c, unrolled := simplify.NewCopier(f), false
	c.Visit = func(old *ir.Value) {
		if old.Op != ir.Loop {
			c.Copy(old)
			return
		}
		body, carried := old.Body(), c.GetAll(old.Args)
		trips, fixed := fixedTrips(old, carried)
		if !fixed || trips*body.Size() > maxFixedSize {
			c.Copy(old)
			return
		}
		exit := old.Exits()[0]
		at := slices.Index(body.Ops, exit)
		for trip := 0; ; trip++ {
			c.SetAll(body.Params, carried)
			c.Hand(body.Entry, c.Here())
			c.VisitAll(body.Ops[:at])
			if trip == trips {
				break
			}
			c.HandTo(exit, nil)
			c.VisitAll(body.Ops[at+1:])
			carried = c.GetAll(body.Out)
		}
		c.SetAll(old.Results, c.GetAll(exit.Carried()))
		unrolled = true
	}
	if copied := c.Run(f); unrolled {
		return simplify.Run(copied)
	}
	return f
}

// fixedTrips counts the whole trips of a Loop with one exit, by running what of it follows from constants.
func fixedTrips(loop *ir.Value, inits []*ir.Value) (int, bool) {
	if len(loop.Exits()) != 1 {
		return 0, false
	}
	known := map[*ir.Value][]uint64{}
	lanesOf := func(values []*ir.Value) [][]uint64 {
		all := make([][]uint64, len(values))
		for i, v := range values {
			all[i] = known[v]
			if v.Op == ir.Const {
				all[i] = v.Table
			}
		}
		return all
	}
	body, carried := loop.Body(), lanesOf(inits)
	for trip := 0; trip <= maxFixedTrips; trip++ {
		clear(known)
		for k, param := range body.Params {
			known[param] = carried[k]
		}
		for _, v := range body.Ops {
			if args := lanesOf(v.Args); v.Op.Lanewise() && !slices.ContainsFunc(args, func(lanes []uint64) bool { return lanes == nil }) {
				known[v], _ = ir.Eval(v, args)
			}
		}
		if cond := lanesOf(values(loop.Exits()[0].Cond()))[0]; cond == nil || cond[0] != 0 {
			return trip, cond != nil
		}
		carried = lanesOf(body.Out)
	}
	return 0, false
}

// Limits on the copies of an inner loop's body. With a trip count that is not known, it takes a second loop for the rest.
const (
	maxCopies, maxCopiedSize         = 16, 512
	unknownCopies, unknownCopiedSize = 4, 96
)

// unrollInnerLoops repeats the bodies of small counted loops, which the driver's compiler does not.
// That lets it start the loads of several trips at once, and merge those from shared memory.
func unrollInnerLoops(f *ir.Func) *ir.Func {
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		copies, exact := copiesOf(old)
		if copies == 1 {
			c.Copy(old)
			return
		}
		body, end, reach := old.Body(), c.Get(old.End()), (copies-1)*old.Aux
		mainEnd := c.DoInt(ir.Sub, c.DoInt(ir.MaxS, end, math.MinInt64+reach), reach)
		loop := c.For(c.Get(old.Start()), mainEnd, copies*old.Aux, c.GetAll(old.Carried()), func(i *ir.Value, carried []*ir.Value) []*ir.Value {
			for k := range copies {
				c.Set(body.Index, c.DoInt(ir.Add, i, k*old.Aux))
				c.SetAll(body.Params, carried)
				carried = c.Inline(body)
			}
			return carried
		})
		if !exact {
			loop = c.CopyFor(old, loop.Final, end, loop.Results)
			loop.Mode = ir.Short
		}
		c.SetLoop(old, loop)
	}
	return simplify.Run(c.Run(f))
}

// copiesOf returns how many of v's trips to make at once, and whether that leaves none over.
func copiesOf(v *ir.Value) (copies int64, exact bool) {
	if v.Op != ir.For || v.Aux > math.MaxInt32 || v.Body().Has(func(op *ir.Value) bool {
		return op.IsLoop() || op.Op == ir.Exit || op.Op == ir.Barrier || op.Op == ir.Collective
	}) {
		return 1, true
	}
	size := int64(0)
	v.Body().Walk(func(op *ir.Value) { size += int64(op.Type.Count()) })
	start, startKnown := v.Start().Int()
	end, endKnown := v.End().Int()
	if trips := (end-start-1)/v.Aux + 1; startKnown && endKnown && start < end && trips > 0 {
		for copies = maxCopies; copies > 1; copies /= 2 {
			if trips%copies == 0 && copies*size <= maxCopiedSize {
				return copies, true
			}
		}
	}
	if unknownCopies*size <= unknownCopiedSize {
		return unknownCopies, false
	}
	return 1, true
}
