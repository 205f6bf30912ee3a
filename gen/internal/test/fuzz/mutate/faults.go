package main

// fault replaces the one occurrence of right in a file under gen/internal.
type fault struct {
	file, what   string
	right, wrong string
}

// Each fault leaves the IR well formed and most results right, as real ones do.
var faults = []fault{
	{
		"pass/simplify/strength.go", "signed division by a power of two rounds down",
		"b.DoInt(ir.And, sign, int64(d-1))", "b.DoInt(ir.And, sign, int64(d-2))",
	},
	{
		"analysis/ranges/interval.go", "a range on both sides of zero keeps its ends when read as unsigned",
		"if r.Lo < 0 && r.Hi >= 0 {", "if r.Lo < 0 && r.Hi < r.Lo {",
	},
	{
		"pass/hoistchecks/hoistchecks.go", "a hoisted check misses the last trip",
		"last = h.DoInt(ir.Sub, end, 1)", "last = h.Do(ir.MaxS, start, h.DoInt(ir.Sub, end, 2))",
	},
	{
		"pass/split/split.go", "a loop is cut at < where its test says <=",
		"cuts[1] = until(test.Op, bound)", "cuts[1] = until(ir.LtS, bound)",
	},
	{
		"pass/itemloops/collective.go", "a collective counts one item too many in a partial sub-group",
		"w.DoInt(ir.MinS, n, subGroup)", "w.DoInt(ir.MinS, w.DoInt(ir.Add, n, 1), subGroup)",
	},
	{
		"pass/vectorize/emit/overlap.go", "the overlap test covers half a vector",
		"unsafeDistancesOf(t.A, t.B, l, g.plan.Widths[0])", "unsafeDistancesOf(t.A, t.B, l, g.plan.Widths[0]/2)",
	},
	{
		"pass/narrow/demand.go", "a right shift needs no more bits than its result",
		"d.need(v.Args[0], n+count)", "d.need(v.Args[0], max(n, count))",
	},
	{
		"pass/legalize/expand_int.go", "a narrow shift by its width or more leaves a bit",
		"if v.Op != ir.ShrS {", "if v.Op == ir.ShrS {",
	},
	{
		"backend/regalloc/slots.go", "a spill slot is reused halfway through its value's life",
		"slots[i].until, offsets[id] = life.to,", "slots[i].until, offsets[id] = (life.from+life.to)/2,",
	},
	{
		"backend/amd64/cond.go", "a scalar NaN equals itself",
		"return s.choose(unordered, x, s.choose(notEqual, x, y))", "return s.choose(notEqual, x, y)",
	},
}
