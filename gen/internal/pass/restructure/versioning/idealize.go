package versioning

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Idealizer copies code as it would be if nothing unusual happened, with a Check for each thing that it takes for granted:
// the front end's tests for overlap pass, each header that it loads under a test is there, no header changes,
// and the rows of a table are equally long.
// Such code must not run. It is the input of New, which tests all that in front of it.
type Idealizer struct {
	headers, checked map[*ir.Value]bool
	loaded           map[address]*ir.Value
}

type address struct {
	root, offset *ir.Value
	kind         ir.Kind
}

// assumedSite is the site of a Check that stands for no panic of the source.
const assumedSite = -1

// NewIdealizer returns an Idealizer for the code in r.
func NewIdealizer(r *ir.Region) *Idealizer {
	z := &Idealizer{headers: deps.Headers(r), checked: map[*ir.Value]bool{}, loaded: map[address]*ir.Value{}}
	r.Walk(func(v *ir.Value) {
		if v.Op == ir.Check {
			z.checked[v.Args[0]] = true
		}
	})
	return z
}

// Assume adds a Check that New must be able to test.
func Assume(c *ir.Copier, ok *ir.Value) { c.Check(assumedSite, ok, c.Int(0), c.Int(0)) }

// Visit copies one operation with c.
func (z *Idealizer) Visit(c *ir.Copier, old *ir.Value) {
	switch {
	case isOverlapTest(old):
		// It keeps a store from a load beside it. Both are in the draft, so the tests of their extents do that too.
		c.SetAll(old.Results, c.Inline(old.Regions[1]))
	case z.isGuardedLoad(old):
		Assume(c, c.Get(old.Cond()))
		c.SetAll(old.Results, c.Inline(old.Regions[0]))
	case old.Op == ir.For && c.Current().Role == ir.Repeat && endsWithRow(old):
		c.SetLoop(old, c.CopyFor(old, c.Get(old.Start()), firstLength(c, old), c.GetAll(old.Carried())))
	case z.headers[old]:
		at := address{c.Get(old.Args[0]).Root(), c.Get(old.Args[1]), old.Type.Kind}
		if earlier := z.loaded[at]; earlier == nil || !earlier.Region.IsOpen() {
			z.loaded[at] = loadEarly(c, old)
		}
		c.Set(old, z.loaded[at])
	default:
		c.Copy(old)
	}
}

// loadEarly copies the load of a header out of the loops that do not change its address, with the checks that guard it.
func loadEarly(c *ir.Copier, old *ir.Value) *ir.Value {
	args, here := c.GetAll(old.Args), c.Current()
	var checks []*ir.Value
	needs := slices.Clone(args)
	for _, g := range c.GuardsOf(old) {
		switch {
		case g.At.Op == ir.Check && !g.All && c.Func.Body.Contains(g.At):
			checks, needs = append(checks, g.At.Args[0]), append(needs, g.At.Args[0])
		case g.At.Op != ir.Entry || g.All || g.At.Region.Role != ir.Repeat:
			needs = append(needs, g.At)
		}
	}
	home, table := here, args[0]
	for home.Role == ir.Repeat && !slices.ContainsFunc(needs, home.Contains) {
		home = home.Parent
	}
	if home == here || table.Op != ir.Span {
		c.Copy(old)
		return c.Get(old)
	}
	c.Reopen(home)
	for _, ok := range checks {
		Assume(c, ok)
	}
	assumeWithin(c, table, args[1]) // the entry of a loop may have been all that kept it there
	load := c.Guarded(c.Here(), func() *ir.Value { return c.Like(old, old.Type, args...) })
	c.Reopen(here)
	return load
}

// assumeWithin takes a word of a header to start inside its table. Both are aligned to words, so it ends there too.
func assumeWithin(c *ir.Copier, span, offset *ir.Value) {
	Assume(c, c.Do(ir.LtU, c.Do(ir.Sub, offset, span.Args[1]), c.Do(ir.Sub, span.Args[2], span.Args[1])))
}

// endsWithRow reports whether a loop runs to the length of the row that the loop around it picks, as in range m[i].
func endsWithRow(loop *ir.Value) bool {
	around, end := loop.Region.Loop(), loop.End()
	if around == nil || around.Index == nil || end.Op != ir.Length || end.Args[0].Op != ir.Load {
		return false
	}
	table, offset := end.Args[0].Args[0], end.Args[0].Args[1]
	slope, isLinear := affine.Slope(offset, around)
	return isLinear && slope != 0 && table.Op == ir.Span && !around.Contains(table)
}

// firstLength returns the length of the first row of a loop that endsWithRow, and takes this row to be as long.
func firstLength(c *ir.Copier, loop *ir.Value) *ir.Value {
	around, header, here := loop.Region.Loop(), loop.End().Args[0], c.Current()
	c.Reopen(here.Parent)
	table, offset := c.Get(header.Args[0]), affine.At(c, around, c.Get(around.Owner.Start())).Value(header.Args[1])
	assumeWithin(c, table, offset)
	length := c.Do(ir.Length, c.Guarded(c.Here(), func() *ir.Value { return c.Load(header.Type, table, offset) }))
	c.Reopen(here)
	Assume(c, c.Do(ir.Eq, c.Get(loop.End()), length))
	return length
}

// isOverlapTest reports whether v is a branch to the cautious copy of a loop.
func isOverlapTest(v *ir.Value) bool {
	return v.Op == ir.If && v.Regions[0].Role == ir.Cold && v.Cond().ComparesAddresses()
}

// isGuardedLoad matches a load that has left its loop ahead of its check, and gives zeros if that is going to fail.
func (z *Idealizer) isGuardedLoad(v *ir.Value) bool {
	if v.Op != ir.If || len(v.Regions[1].Ops) > 0 || !ir.All(v.Regions[1].Out, func(out *ir.Value) bool { return out.Is(0) }) {
		return false
	}
	return ir.All(v.Regions[0].Ops, func(op *ir.Value) bool { return op.IsPure() || op.Op == ir.Load }) &&
		slices.ContainsFunc(v.Results, func(result *ir.Value) bool { return result.Type.Kind == ir.Ptr || z.checked[v.Cond()] })
}
