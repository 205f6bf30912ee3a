package front

import "github.com/lanes/lanes/gen/internal/ir"

func dotAddBFloat16(l *lowerer, c *call) []*ir.Value {
	acc, products := c.arg(0), c.arg(1).Type.Lanes
	if products != 2*acc.Type.Lanes {
		l.reject("lane counts disagree: %d products are not 2 for each of %d sums", products, acc.Type.Lanes)
	}
	pairs := acc.Type.With(ir.I32)
	return values(l.Op(ir.DotBF16, acc.Type, acc, l.recast(pairs, c.arg(1)), l.recast(pairs, c.arg(2))))
}
