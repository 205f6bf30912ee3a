package amd64

import (
	"github.com/lanes/lanes/gen/internal/analysis/bytetable"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/isa"
)

// tables describes VPSHUFB and the permutes. AVX2 takes lanes of 2 and 8 bytes in halves.
func (l *level) tables() target.Tables {
	if !l.evex {
		return target.Tables{Bytes: [4]int{blockBytes, blockBytes, l.vectorBytes, l.vectorBytes}, Whole: [4]bool{0: true, 2: true}}
	}
	pair := 2 * l.vectorBytes
	return target.Tables{Bytes: [4]int{either(l.features.Has(isa.VBMI), pair, blockBytes), pair, pair, pair}, Whole: [4]bool{true, true, true, true}}
}

// permuteUnit returns the fewest bytes that one instruction moves anywhere in a register.
func (l *level) permuteUnit() int {
	return either(l.features.Has(isa.VBMI), 1, either(l.evex, 2, 4))
}

// takesTable reports whether a Permute or a Lookup is one instruction. Only VPSHUFB can find 0.
func (l *level) takesTable(v *ir.Value) bool {
	if k := v.Type.Kind; k != ir.I8 {
		return l.evex || k.Size() == 4
	}
	return v.Op == ir.Permute || v.Args[0].Type.Lanes <= blockBytes
}

func (l *lowerer) permute(v *ir.Value) *ir.Value {
	x, index, k := v.Args[0], v.Args[len(v.Args)-1], v.Type.Kind
	if k == ir.I8 && x.Type.Lanes <= blockBytes {
		return l.lookUpInBlock(v)
	}
	size := max(registerOf(v), registerOf(x), 2*blockBytes)
	index = l.view(l.lowBits(index, uint64((len(v.Args)-1)*size/k.Size()-1)), size)
	t := k.Vector(size / k.Size())
	if len(v.Args) == 2 {
		return l.typed(v.Type, l.flagged("VPERM"+laneSuffix(k), t, either[int64](k.Size() < 4, maskable, 0), l.view(x, size), index))
	}
	return l.typed(v.Type, l.flagged("VPERMI2"+laneSuffix(k), t, overwrites, v.Args[1], x, index))
}

// lookUpInBlock is VPSHUFB, which gives 0 for an index with its top bit set, and otherwise heeds only its low nibble.
func (l *lowerer) lookUpInBlock(v *ir.Value) *ir.Value {
	x, index := v.Args[0], v.Args[1]
	if and := l.From(index, ir.And); and != nil && and.Args[1].Is(bytetable.NibbleOrNone) {
		index = and.Args[0]
	} else if v.Op == ir.Lookup && l.Width(index).Unsigned > 4 {
		index = l.DoInt(ir.AddSatU, index, 0x80-blockBytes)
	}
	inEachBlock := l.arrange(makePicks(registerOf(v), func(i int) pick { return pick{x, i % blockBytes} }))
	return l.binary("VPSHUFB", v.Type, inEachBlock, index)
}
