package interp

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Poison is a lane whose value must not matter. A LoadMasked or Gather whose mask HasActive gives it in inactive lanes.
//
// It flows lane by lane through operations, shuffles and Allocas. A Select takes it from its condition and from the
// chosen side. An operand that decides the result alone absorbs it:
//
//	x & 0    x | ^0    0 &^ x    x &^ ^0    x * 0    MaskAny with a true lane    MaskAll with a false one
//
// It must not reach an address, a divisor, the mask of an access, a branch, an exit, a loop's bound, a check,
// a result, or other memory than an Alloca.

// track starts to follow poison.
func (t *thread) track() {
	if t.tracking {
		return
	}
	t.tracking = true
	t.poison = slices.Grow(t.poison[:0], len(t.regs))[:len(t.regs)]
	clear(t.poison)
}

// observe is called where every lane of an operand of v matters.
func (t *thread) observe(v *ir.Value, o operand, as string) {
	if t.tracking {
		t.observeTracked(v, o, as)
	}
}

func (t *thread) observeTracked(v *ir.Value, o operand, as string) {
	switch {
	case !slices.Contains(t.poison[o.slot:o.slot+o.count], true):
	case t.Reference:
		t.Unspecified = true
	default:
		fail(v, "an inactive lane reaches %s", as)
	}
}

// inherit adds to out the poison of an operand that is a scalar or has as many lanes.
func (t *thread) inherit(out, from operand) {
	if !t.tracking {
		return
	}
	for i := range out.count {
		if t.poison[from.slot+min(i, from.count-1)] {
			t.poison[out.slot+i] = true
		}
	}
}

// absorbs reports whether an operand that is not poison decides the result of op.
func absorbs(op ir.Op, k ir.Kind, x, y uint64, xPoison, yPoison bool) bool {
	ones := k.Wrap(math.MaxUint64)
	switch op {
	case ir.And, ir.Mul:
		return !xPoison && x == 0 || !yPoison && y == 0
	case ir.Or:
		return !xPoison && x == ones || !yPoison && y == ones
	case ir.AndNot:
		return !xPoison && x == 0 || !yPoison && y == ones
	}
	return false
}

func (t *thread) trackLanewise(in *instr) {
	t.track()
	loose := t.bounds != nil && in.from.IsFloat()
	for i := range in.out.count {
		out, x, y, z := in.out.slot+i, in.x+i, in.y+i, in.z+i
		switch {
		case t.poison[x] || t.poison[y] || t.poison[z]:
			t.poison[out] = !absorbs(in.op, in.to, t.regs[x], t.regs[y], t.poison[x], t.poison[y])
		case loose:
			t.setCell(out, loosen(in.op, in.from, in.to, t.regs[out], t.cell(x), t.cell(y), t.cell(z)))
		case t.bounds != nil && in.from.IsInt():
			t.poison[out], t.bounds[out].mass = false, integerMass(in.op, in.from, t.cell(x), t.cell(y))
		default:
			t.poison[out] = in.op == ir.F32ToF16 && t.Reference && isNaN(in.from, t.regs[x])
		}
	}
}

func (t *thread) trackAcross(in *instr) {
	t.track()
	for i := range in.out.count {
		out := in.out.slot + i
		t.poison[out] = t.poisonAcross(in, i)
		if in.op == ir.DotBF16 && t.bounds != nil && !t.poison[out] {
			t.setCell(out, loosenDot(t.regs[out], t.cell(in.x+i), t.regs[in.y+i], t.regs[in.z+i]))
		}
	}
}

func (t *thread) poisonAcross(in *instr, lane int32) (poison bool) {
	// share returns the slots of an argument that the lane comes from.
	share := func(arg operand) (first, end int32) {
		return arg.slot + lane*arg.count/in.out.count, arg.slot + ((lane+1)*arg.count-1)/in.out.count + 1
	}
	if in.op == ir.CarrylessMul {
		return t.poison[in.x+int32(in.FactorLane(0, int(lane)))] || t.poison[in.y+int32(in.FactorLane(1, int(lane)))]
	}
	if in.op == ir.DotAdd {
		first, end := share(in.args[1])
		for x, y := first, first-in.y+in.z; x < end; x, y = x+1, y+1 {
			poison = poison || (t.poison[x] || t.poison[y]) && !absorbs(ir.Mul, in.to, t.regs[x], t.regs[y], t.poison[x], t.poison[y])
		}
		return poison || t.poison[in.x+lane]
	}
	for _, arg := range in.args {
		for slot, end := share(arg); slot < end; slot++ {
			switch c := t.cell(slot); {
			case c.poison, in.op == ir.Bitcast && t.Reference && c.hasLooseBits(in.from):
				poison = true
			case in.op == ir.MaskAny && c.bits != 0, in.op == ir.MaskAll && c.bits == 0:
				return false
			}
		}
	}
	return poison
}
