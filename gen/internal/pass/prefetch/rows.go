package prefetch

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

const page = 4096 // bytes; a row is short if it takes less

// JammedRows asks for the next block of rows, in the order of memory, while a parallel loop walks along several short rows
// at once, as a matrix-vector product does. Hardware needs some misses to find a stream, and such a row ends soon after.
// A loop without the mark is left alone, since its data are more often in the cache.
func JammedRows(f *ir.Func) *ir.Func {
	if f.Spread == nil {
		return f
	}
	due := map[*ir.Value][]rowStream{} // by the first of their loads
	f.Body.Walk(func(v *ir.Value) {
		for _, rows := range blocksOfRows(v) {
			due[rows[0].Value] = rows
		}
	})
	if len(due) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if rows := due[old]; rows != nil {
			askAhead(c, rows)
		}
		c.Copy(old)
	}
	return ir.Prune(c.Run(f))
}

// askAhead asks for as many bytes as an iteration loads. If that is d bytes into n rows, which start at p and lie s apart,
// they begin at p + n*s + n*d. Rows that are long or have gaps between them get p, which is in the cache already.
func askAhead(c *ir.Copier, rows []rowStream) {
	first, n := rows[0], int64(len(rows))
	loop := first.Region.Owner
	bytesTo := func(counter *ir.Value) *ir.Value {
		return c.DoInt(ir.Mul, c.Do(ir.Sub, c.Get(counter), c.Get(loop.Start())), first.bytes/loop.Aux)
	}
	s, d := first.toNextRow.Build(c.Builder, c.Get), bytesTo(loop.Body().Index)
	length := c.DoInt(ir.Add, bytesTo(loop.End()), 2*first.bytes) // with what is left to the loops after this one
	factor := c.Do(ir.Select, c.Do(ir.LeU, s, c.DoInt(ir.MinU, length, page-1)), c.Int(n), c.Int(0))
	p := c.Do(ir.Sub, c.Get(first.Args[1]), d)
	at := c.Do(ir.Add, c.Do(ir.Add, p, c.Do(ir.Mul, factor, s)), c.Do(ir.Mul, d, factor))
	for line := int64(0); line < n*first.bytes; line += cacheLine {
		c.Op(ir.Prefetch, ir.Type{}, c.Get(first.Args[0].Root()), c.DoInt(ir.Add, at, line))
	}
}

// rowStream is the first load from one row in a loop.
type rowStream struct {
	*ir.Value
	offset, toNextRow affine.Polynomial
	bytes             int64 // by which it moves in an iteration
}

// blocksOfRows returns the successive rows of each matrix along which a vector loop walks.
func blocksOfRows(loop *ir.Value) (blocks [][]rowStream) {
	for _, s := range rowStreams(loop) {
		i := slices.IndexFunc(blocks, func(rows []rowStream) bool { return s.follows(rows[len(rows)-1]) })
		if i < 0 {
			blocks = append(blocks, []rowStream{s})
		} else {
			blocks[i] = append(blocks[i], s)
		}
	}
	return slices.DeleteFunc(blocks, func(rows []rowStream) bool { return len(rows) == 1 })
}

func (s rowStream) follows(before rowStream) bool {
	return s.Args[0].Root() == before.Args[0].Root() && s.offset.Equal(before.offset.Plus(before.toNextRow))
}

// rowStreams returns what moves with both loops, if loop lies directly in one over blocks of rows.
func rowStreams(loop *ir.Value) (streams []rowStream) {
	if loop.Op != ir.For || loop.Mode == ir.Short || loop.Mode == ir.Tail {
		return nil
	}
	body, outer := loop.Body(), loop.Region.Loop()
	if outer == nil || outer.Owner.Op != ir.Loop || outer.Owner.Mode != ir.Blocks || len(outer.Params) != 1 {
		return nil
	}
	for _, v := range body.Ops {
		if v.Op != ir.Load || !v.Type.IsVector() || !alias.IsGlobal(v.Args[0]) {
			continue
		}
		slope, linear := affine.Slope(v.Args[1], body)
		s := rowStream{Value: v, offset: affine.Expand(v.Args[1]), bytes: slope * loop.Aux}
		s.toNextRow, _ = s.offset.Around(outer.Params[0])
		isDense := linear && s.bytes > 0 && s.bytes <= int64(v.Type.Size())+cacheLine
		isNew := !slices.ContainsFunc(streams, func(other rowStream) bool {
			d, known := alias.AccessOf(v).Distance(alias.AccessOf(other.Value))
			return known && max(d, -d) < s.bytes
		})
		if isDense && isNew && len(s.toNextRow) > 0 && !s.toNextRow.Has(outer.Contains) {
			streams = append(streams, s)
		}
	}
	return streams
}
