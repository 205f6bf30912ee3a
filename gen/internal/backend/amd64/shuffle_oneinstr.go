package amd64

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// single returns the one instruction that does a shuffle, or nil. The cheapest are tried first.
func (l *lowerer) single(p picks) *ir.Value {
	if len(p.sources()) > 2 {
		return nil
	}
	for _, match := range []func(picks) *ir.Value{
		l.asBlend, l.asBroadcast, l.asShift, l.asDwords, l.asUnpack, l.asAlign, l.asBytes, l.asExtension, l.asBlocks, l.asPermute,
	} {
		if x := match(p); x != nil {
			return x
		}
	}
	return nil
}

// completed returns the operands of a model for p, with the missing one filled in.
func (l *lowerer) completed(p picks, operands [2]*ir.Value) (x, y *ir.Value) {
	filler := p.sources()[0]
	if p.hasZero() {
		filler = l.Const(byteVector(len(p)), 0)
	}
	return cmp.Or(operands[0], filler), cmp.Or(operands[1], filler)
}

func (l *lowerer) asBlend(p picks) *ir.Value {
	sources, t := p.sources(), byteVector(len(p))
	x, y := sources[0], sources[len(sources)-1]
	switch {
	case !p.inPlace() || x != y && p.hasZero():
		return nil
	case p.hasZero():
		return l.Do(ir.And, l.As(ir.I8, x), l.constant(len(p), func(i int) int { return either(p[i] == zeroPick, 0, -1) }))
	case x == y:
		return x
	case l.evex:
		size := min(p.unit(), 4)
		return l.instr("VPBLENDM"+sizeLetter(size), t, y, x, l.maskOf(p.inUnits(size), func(q pick) bool { return q.from == y }))
	case p.unit() >= 4:
		return l.immediate("VPBLENDD", t, p.inUnits(4).chosen(y), y, x)
	case p.pattern(2) != nil:
		return l.immediate("VPBLENDW", t, p.pattern(2).chosen(y), y, x)
	}
	return l.instr("VPBLENDVB", t, l.constant(len(p), func(i int) int { return either(p[i].from == y, -1, 0) }), y, x)
}

// maskOf returns a constant for a mask register.
func (l *lowerer) maskOf(units picks, set func(pick) bool) *ir.Value {
	lanes := make([]uint64, len(units))
	for i, q := range units {
		lanes[i] = either[uint64](set(q), 1, 0)
	}
	return l.Lanes(ir.Bool.Vector(len(units)), lanes)
}

func (l *lowerer) asBroadcast(p picks) *ir.Value {
	for size := 8; size >= 1; size /= 2 {
		if in, ok := p.operands(func(i int) (int, int) { return 0, i % size }); ok && in[0] != nil {
			return l.expanding("VPBROADCAST"+sizeLetter(size), byteVector(len(p)), in[0], size)
		}
	}
	return nil
}

func (l *lowerer) asShift(p picks) *ir.Value {
	first := slices.IndexFunc(p, func(q pick) bool { return q.from != nil })
	down := p[first].at - first
	for size := 2; size <= blockBytes; size *= 2 {
		if _, ok := p.operands(func(i int) (int, int) { return either(uint(i%size+down) < uint(size), 0, -1), i + down }); !ok || len(p.sources()) > 1 {
			continue
		}
		name, count := either(down > 0, "VPSRL", "VPSLL"), max(down, -down)
		if size == blockBytes {
			return l.immediate(name+"DQ", byteVector(len(p)), count, p[first].from)
		}
		return l.immediate(name+sizeLetter(size), byteVector(len(p)), 8*count, p[first].from)
	}
	return nil
}

func (l *lowerer) asDwords(p picks) *ir.Value {
	pattern, t := p.pattern(4), byteVector(len(p))
	if pattern == nil || p.hasZero() {
		return nil
	}
	if sources := p.sources(); len(sources) == 1 {
		return l.immediate("VPSHUFD", t, pattern.fields(2), sources[0])
	}
	if low, high := pattern[:2].sources(), pattern[2:].sources(); len(low) == 1 && len(high) == 1 {
		return l.immediate("VSHUFPS", t, pattern.fields(2), high[0], low[0])
	}
	return nil
}

// unpack interleaves the units in the lower or the upper half of each block of x and y.
func (l *lowerer) unpack(size, half int, x, y *ir.Value) *ir.Value {
	name := fmt.Sprintf("VPUNPCK%c%s", "LH"[half], map[int]string{1: "BW", 2: "WD", 4: "DQ", 8: "QDQ"}[size])
	return l.binary(name, byteVector(x.Type.Size()), x, y)
}

func unpackModel(size, half int) model {
	return func(i int) (int, int) {
		unit := i % blockBytes / size
		return unit % 2, i - i%blockBytes + half*blockBytes/2 + unit/2*size + i%size
	}
}

func (l *lowerer) asUnpack(p picks) *ir.Value {
	for size := 8; size >= 1; size /= 2 {
		for half := range 2 {
			if in, ok := p.operands(unpackModel(size, half)); ok {
				x, y := l.completed(p, in)
				return l.unpack(size, half, x, y)
			}
		}
	}
	return nil
}

func (l *lowerer) asAlign(p picks) *ir.Value {
	first := slices.IndexFunc(p, func(q pick) bool { return q.from != nil })
	align := func(name string, span, unit int) *ir.Value {
		down := (p[first].at - first) & (span - 1)
		in, ok := p.operands(func(i int) (int, int) { return (i%span + down) / span, i - i%span + (i+down)%span })
		if !ok || down%unit != 0 {
			return nil
		}
		low, high := l.completed(p, in)
		return l.immediate(name, byteVector(len(p)), down/unit, low, high)
	}
	if x := align("VPALIGNR", blockBytes, 1); x != nil || !l.evex {
		return x
	}
	return align("VALIGND", len(p), 4)
}

func (l *lowerer) asBytes(p picks) *ir.Value {
	sources := p.sources()
	if len(sources) > 1 || !p.withinBlocks() {
		return nil
	}
	index := l.constant(len(p), func(i int) int { return either(p[i].from == nil, 0x80, p[i].at%blockBytes) })
	return l.binary("VPSHUFB", index.Type, sources[0], index)
}

func (l *lowerer) asExtension(p picks) *ir.Value {
	for from := 1; from < 8; from *= 2 {
		for to := 2 * from; to <= 8; to *= 2 {
			if in, ok := p.operands(func(i int) (int, int) { return either(i%to < from, 0, -1), i/to*from + i%to }); ok {
				return l.expanding("VPMOVZX"+sizeLetter(from)+sizeLetter(to), byteVector(len(p)), in[0], len(p)*from/to)
			}
		}
	}
	return nil
}

func (l *lowerer) asBlocks(p picks) *ir.Value {
	blocks, half, t := p.inUnits(blockBytes), len(p)/2, byteVector(len(p))
	if blocks == nil || len(blocks) == 1 {
		return nil
	}
	if in, ok := p.operands(func(i int) (int, int) { return i / half, i % half }); ok {
		low, high := l.completed(p, in)
		return l.withPart(len(p), low, half, l.view(high, half))
	}
	low, high := blocks[:len(blocks)/2].sources(), blocks[len(blocks)/2:].sources()
	if len(low) > 1 || len(high) > 1 || l.evex && p.hasZero() {
		return nil
	}
	x, y := append(low, high...)[0], append(high, low...)[0]
	if l.evex {
		return l.immediate("VSHUFI64X2", t, blocks.fields(len(blocks)/2), y, x)
	}
	field := func(b int) int { return either(blocks[b].from == nil, 8, 2*b+blocks[b].at) }
	return l.immediate("VPERM2I128", t, field(0)|field(1)<<4, y, x)
}

func (l *lowerer) asPermute(p picks) *ir.Value {
	sources, size, t := p.sources(), min(p.unit(), 4), byteVector(len(p))
	switch {
	case size < l.permuteUnit(), !l.evex && (len(sources) > 1 || p.hasZero()):
		return nil
	case len(p) == 32 && len(sources) == 1 && p.unit() >= 8 && !p.hasZero():
		return l.immediate("VPERMQ", t, p.inUnits(8).fields(2), sources[0])
	}
	units := p.inUnits(size)
	index := l.constant(len(p), func(i int) int {
		q := units[i/size]
		return either(i%size > 0 || q.from == nil, 0, q.at+slices.Index(sources, q.from)*len(units))
	})
	name, flags, args := "VPERM", int64(0), []*ir.Value{sources[len(sources)-1], index}
	if p.hasZero() {
		args = append(args, l.maskOf(units, func(q pick) bool { return q != zeroPick }))
	}
	if len(sources) == 2 {
		name, flags, args = "VPERMT2", overwrites, append(args, sources[0])
	}
	return l.flagged(name+sizeLetter(size)+either(p.hasZero(), ".Z", ""), t, flags, args...)
}
