package vectortest

import (
	"math/bits"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// contents are tables that each have a formula of another kind.
var contents = []func(i int) int{
	func(i int) int { return bits.OnesCount(uint(i)) },
	func(i int) int { return int(bits.Reverse8(uint8(i))) ^ 0x63 },
	func(i int) int { return strings.IndexByte("0123456789abcdef", byte(i)) },
	func(i int) int { return strings.IndexByte(base64Digits, byte(i)) },
	func(i int) int { return int(base64Digits[i%64]) },
	func(i int) int { return min(strings.IndexByte("\t\n {}\x80\xff", byte(i))+1, 1) },
	func(i int) int { return min(i, 150) },
}

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

// tables looks up in tables of several registers.
func (s *suite) tables() {
	for which, entry := range contents {
		t := ir.I8.Vector(oneOf(s, 256, 256, 128, 64, 100))
		s.add(func(b *builder) {
			table, index := b.Lanes(t, picksOf(t.Lanes, entry)), ir.I8.Vector(s.length())
			b.check(b.Op(ir.Permute, index, table, b.vectorOf(index, below(t.Lanes))))
			b.check(b.Op(ir.Lookup, index, table, b.vector(index)))
		}, "constant table", which)
	}
	for _, t := range []ir.Type{
		ir.I8.Vector(32), ir.I8.Vector(48), ir.I8.Vector(100), ir.I8.Vector(128), ir.I8.Vector(256),
		ir.I16.Vector(40), ir.F32.Vector(32), ir.I64.Vector(11),
	} {
		s.add(func(b *builder) {
			table, index := b.vector(t), t.Kind.Vector(s.length())
			indices := b.buffer(ir.I8.Vector(2*index.Lanes), below(t.Lanes))
			out := b.buffer(t.Kind.Vector(2*index.Lanes), anyLanes)
			b.For(b.Int(0), b.Int(int64(2*index.Lanes)), int64(index.Lanes), nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
				found := b.Op(ir.Permute, index, table, b.Load(index.With(ir.I8), indices, i))
				b.Store(out, b.DoInt(ir.Mul, i, int64(t.Kind.Size())), found)
				return nil
			})
		}, "invariant table", t)
	}
}
