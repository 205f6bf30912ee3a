package interp

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// lanewise computes an operation of the table. The commonest ones have loops of their own, which save two calls a lane.
func (t *thread) lanewise(in *instr) {
	out := t.lanes(in.out)
	x, y, mask := t.regs[in.x:][:len(out)], t.regs[in.y:][:len(out)], in.to.Wrap(math.MaxUint64)
	switch in.op {
	case ir.Add:
		for i := range out {
			out[i] = (x[i] + y[i]) & mask
		}
	case ir.Sub:
		for i := range out {
			out[i] = (x[i] - y[i]) & mask
		}
	case ir.Mul:
		for i := range out {
			out[i] = x[i] * y[i] & mask
		}
	case ir.And:
		for i := range out {
			out[i] = x[i] & y[i]
		}
	case ir.Or:
		for i := range out {
			out[i] = x[i] | y[i]
		}
	case ir.Xor:
		for i := range out {
			out[i] = x[i] ^ y[i]
		}
	case ir.ZExt, ir.Trunc, ir.Length:
		for i := range out {
			out[i] = x[i] & mask
		}
	case ir.Eq:
		for i := range out {
			out[i] = either(x[i] == y[i], mask, 0)
		}
	case ir.LtU:
		for i := range out {
			out[i] = either(x[i] < y[i], mask, 0)
		}
	case ir.DivS, ir.DivU, ir.RemS, ir.RemU:
		t.observe(in.Value, in.args[1], "a divisor")
		if slices.Contains(y, 0) {
			fail(in.Value, "it divides by zero")
		}
		fallthrough
	default:
		z := t.regs[in.z:][:len(out)]
		for i := range out {
			out[i] = in.lane(in.from, in.to, x[i], y[i], z[i]) & mask
		}
	}
	if t.tracking || t.Reference && in.op == ir.F32ToF16 {
		t.trackLanewise(in)
	}
}

// across computes an operation each of whose lanes comes from an equal share of the lanes of each argument.
func (t *thread) across(in *instr) {
	t.lists = t.lists[:0]
	for _, arg := range in.args {
		t.lists = append(t.lists, t.lanes(arg))
	}
	if !ir.EvalAcross(in.Value, t.lists, t.lanes(in.out)) {
		fail(in.Value, "it cannot be interpreted")
	}
	if t.tracking || t.Reference && in.from.IsFloat() {
		t.trackAcross(in)
	}
}

// pick copies to each lane of out the slot that picks names.
func (t *thread) pick(out operand, picks []int32) {
	gather(t.regs, out, picks)
	if t.tracking {
		gather(t.poison, out, picks)
	}
	if t.bounds != nil {
		gather(t.bounds, out, picks)
	}
}

func gather[T any](slots []T, out operand, picks []int32) {
	lanes := slots[out.slot:][:len(picks)]
	for i, slot := range picks {
		lanes[i] = slots[slot]
	}
}

func (t *thread) choose(in *instr) {
	cond := in.args[0]
	if cond.count == 1 {
		t.move(move{in.out.slot, either(t.regs[in.x] != 0, in.y, in.z), in.out.count})
	} else {
		t.picks = t.picks[:0]
		for i, on := range t.lanes(cond) {
			t.picks = append(t.picks, either(on != 0, in.y, in.z)+int32(i))
		}
		t.pick(in.out, t.picks)
	}
	t.inherit(in.out, cond)
}

func (t *thread) permute(in *instr) {
	parts, index := in.args[:len(in.args)-1], in.args[len(in.args)-1]
	n := uint64(parts[0].count)
	outside := either(in.op == ir.Lookup, zeroSlot, garbageSlot(in.to))
	t.picks = t.picks[:0]
	for _, i := range t.lanes(index) {
		slot := outside
		if i/n < uint64(len(parts)) {
			slot = parts[i/n].slot + int32(i%n)
		}
		t.picks = append(t.picks, slot)
	}
	t.pick(in.out, t.picks)
	t.inherit(in.out, index)
}

func (t *thread) compress(in *instr) {
	t.picks = t.picks[:0]
	zeroes := in.Aux == ir.ZeroRest
	certain := in.out.count // the lanes that come before any poison in the mask
	for i, on := range t.lanes(in.args[1]) {
		if t.tracking && t.poison[in.y+int32(i)] {
			certain = min(certain, int32(len(t.picks)))
		}
		if on != 0 {
			t.picks = append(t.picks, in.x+int32(i))
		}
	}
	for len(t.picks) < int(in.out.count) {
		t.picks = append(t.picks, either(zeroes, zeroSlot, garbageSlot(in.to)))
	}
	t.pick(in.out, t.picks)
	for i := certain; i < in.out.count; i++ {
		t.poison[in.out.slot+i] = true
	}
}

func (t *thread) expand(in *instr) {
	t.picks = t.picks[:0]
	next, certain := in.x, in.out.count // the lanes that come before any poison in the mask
	for i, on := range t.lanes(in.args[1]) {
		if t.tracking && t.poison[in.y+int32(i)] {
			certain = min(certain, int32(i))
		}
		t.picks = append(t.picks, either(on != 0, next, zeroSlot))
		next += either[int32](on != 0, 1, 0)
	}
	t.pick(in.out, t.picks)
	for i := certain; i < in.out.count; i++ {
		t.poison[in.out.slot+i] = true
	}
}

func (t *thread) reduce(in *instr) {
	t.cells = t.cells[:0]
	for i := range in.args[0].count {
		t.cells = append(t.cells, t.cell(in.x+i))
	}
	for n := len(t.cells); n > 1; n = (n + 1) / 2 {
		for i, c := range t.cells[(n+1)/2 : n] {
			t.cells[i] = t.combine(ir.Op(in.Aux), in.to, t.cells[i], c)
		}
	}
	t.setCell(in.out.slot, t.cells[0])
}

// combine computes a binary operation on lanes of kind k.
func (r *run) combine(op ir.Op, k ir.Kind, x, y cell) cell {
	c := cell{bits: k.Wrap(op.Lane()(k, k, x.bits, y.bits, 0))}
	c.poison = (x.poison || y.poison) && !absorbs(op, k, x.bits, y.bits, x.poison, y.poison)
	if r.Reference && r.program.f.Fast && k.IsFloat() && !c.poison {
		return loosen(op, k, k, c.bits, x, y, x)
	}
	if r.Reference && r.program.f.Fast && k.IsInt() {
		c.bound.mass = integerMass(op, k, x, y)
	}
	return c
}

func either[T any](cond bool, x, y T) T {
	if cond {
		return x
	}
	return y
}
