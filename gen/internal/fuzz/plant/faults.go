package main

// fault replaces the one occurrence of right in a file under gen/internal.
type fault struct {
	file, what   string
	right, wrong string
}

// Each fault leaves the IR well formed and most results right, as real ones do.
var faults = []fault{
	{
		"simplify/strength.go", "signed division by a power of two rounds down",
		"b.DoInt(ir.And, sign, int64(d-1))", "b.DoInt(ir.And, sign, int64(d-2))",
	},
	{
		"shapes/interval.go", "a range on both sides of zero keeps its ends when read as unsigned",
		"if r.Lo < 0 && r.Hi >= 0 {", "if r.Lo < 0 && r.Hi < r.Lo {",
	},
	{
		"bounds/bounds.go", "a hoisted check misses the last trip",
		"last = h.DoInt(ir.Sub, end, 1)", "last = h.Do(ir.MaxS, start, h.DoInt(ir.Sub, end, 2))",
	},
	{
		"split/split.go", "a loop is cut at < where its test says <=",
		"cuts[1] = until(test.Op)", "cuts[1] = until(ir.LtS)",
	},
	{
		"barriers/varying.go", "a sub-group's reduction is taken to be the same for the whole group",
		"g.Kind != ir.GroupReduce || g.Scope != ir.WorkGroup", "g.Kind != ir.GroupReduce",
	},
	{
		"vectorize/overlap.go", "the overlap test covers half a vector",
		"windowOf(t.a, t.b, l, g.widths[0])", "windowOf(t.a, t.b, l, g.widths[0]/2)",
	},
	{
		"narrow/demand.go", "a right shift needs no more bits than its result",
		"d.need(v.Args[0], n+count)", "d.need(v.Args[0], max(n, count))",
	},
	{
		"legalize/expand_int.go", "a narrow shift by its width or more leaves a bit",
		"if v.Op != ir.ShrS {", "if v.Op == ir.ShrS {",
	},
	{
		"regalloc/edge.go", "a cycle of moves on an edge loses one move",
		"pending[k].from = t.to", "pending[k].from = pending[k].to",
	},
	{
		"amd64/cond.go", "a scalar NaN equals itself",
		"return s.choose(unordered, x, s.choose(notEqual, x, y))", "return s.choose(notEqual, x, y)",
	},
}
