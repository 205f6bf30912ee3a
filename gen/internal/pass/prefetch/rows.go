package prefetch

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

const (
	page      = 4096 // bytes; a row is short if it takes less
	headStart = 4 * cacheLine
)

// JammedRows asks for the next block of rows while a parallel loop walks along several at once, as a matrix-vector product does.
// Hardware needs some misses to find the stream of each row. A long row gets those lines early. Short ones would end
// soon after, so all of their block is asked for, in the order of memory.
// A loop without the mark is left alone, since its data are more often in the cache.
func JammedRows(f *ir.Func) *ir.Func {
	if f.Spread == nil || !f.Body.Has(func(v *ir.Value) bool { return len(blocksOfRows(v)) > 0 }) {
		return f
	}
	c, due := simplify.NewCopier(f), map[*ir.Value]block{} // by the first of their loads
	c.Visit = func(old *ir.Value) {
		for _, b := range blocksOfRows(old) {
			b.askForHeads(c)
			due[b[0].Value] = b
		}
		if b := due[old]; b != nil {
			b.askInOrder(c)
		}
		c.Copy(old)
	}
	return ir.Prune(c.Run(f))
}

// A block is n successive rows, which start at p and lie s bytes apart. Where one way of asking
// does not suit them, it asks for lines that are about to be loaded anyway, which takes no branch.
type block []rowStream

func (b block) loop() *ir.Value { return b[0].Region.Owner }

func (b block) n(c *ir.Copier) *ir.Value { return c.Int(int64(len(b))) }

func (b block) s(c *ir.Copier) *ir.Value { return b[0].toNextRow.Build(c.Builder, c.Get) }

func (b block) p(c *ir.Copier) *ir.Value {
	slope, rest := b[0].offset.Around(b.loop().Body().Index)
	return rest.Plus(slope.Times(affine.Expand(b.loop().Start()))).Build(c.Builder, c.Get)
}

// bytesTo returns how far along a row the loop is when its counter has that value.
func (b block) bytesTo(c *ir.Copier, counter *ir.Value) *ir.Value {
	return c.DoInt(ir.Mul, c.Do(ir.Sub, c.Get(counter), c.Get(b.loop().Start())), b[0].bytes/b.loop().Aux)
}

// isShort returns whether the rows are short, and have no gaps between them.
func (b block) isShort(c *ir.Copier) *ir.Value {
	length := c.DoInt(ir.Add, b.bytesTo(c, b.loop().End()), 2*b[0].bytes) // with what is left to the loops after this one
	return c.Do(ir.LeU, b.s(c), c.DoInt(ir.MinU, length, page-1))
}

func (b block) ask(c *ir.Copier, offset *ir.Value, bytes int64) {
	for line := int64(0); line < bytes; line += cacheLine {
		c.Op(ir.Prefetch, ir.Type{}, c.Get(b[0].Args[0].Root()), c.DoInt(ir.Add, offset, line))
	}
}

// askForHeads asks, in front of the loop, for the lines from p + (n+k)*s on, for each row k.
func (b block) askForHeads(c *ir.Copier) {
	rows := c.Do(ir.Select, b.isShort(c), c.Int(0), b.n(c))
	for k := range b {
		b.ask(c, c.Do(ir.Add, b.p(c), c.Do(ir.Mul, c.DoInt(ir.Add, rows, int64(k)), b.s(c))), headStart)
	}
}

// askInOrder asks for as many bytes as an iteration loads. If that is d bytes along the rows, they begin at p + n*s + n*d.
func (b block) askInOrder(c *ir.Copier) {
	n, d := c.Do(ir.Select, b.isShort(c), b.n(c), c.Int(0)), b.bytesTo(c, b.loop().Body().Index)
	b.ask(c, c.Do(ir.Add, c.Do(ir.Add, b.p(c), c.Do(ir.Mul, n, b.s(c))), c.Do(ir.Mul, d, n)), int64(len(b))*b[0].bytes)
}

// rowStream is the first load from one row in a loop.
type rowStream struct {
	*ir.Value
	offset, toNextRow affine.Polynomial
	bytes             int64 // by which it moves in an iteration
}

// blocksOfRows returns the successive rows of each matrix along which a vector loop walks.
func blocksOfRows(loop *ir.Value) (blocks []block) {
	for _, s := range rowStreams(loop) {
		i := slices.IndexFunc(blocks, func(rows block) bool { return s.follows(rows[len(rows)-1]) })
		if i < 0 {
			blocks = append(blocks, block{s})
		} else {
			blocks[i] = append(blocks[i], s)
		}
	}
	return slices.DeleteFunc(blocks, func(rows block) bool { return len(rows) == 1 })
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
		if v.Op != ir.Load || !v.Type.IsVector() || !alias.IsGlobal(v.Args[0]) || body.Contains(v.Args[0].Root()) {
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
