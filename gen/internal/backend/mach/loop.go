package mach

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// The trips that a loop is taken to make.
const (
	shortTrips = 2
	usualTrips = 16
)

// lowerLoop tests a For's counter before the first trip and at the end of each.
func (b *Builder) lowerLoop(v *ir.Value) {
	body := v.Body()
	carried, results, first := slices.Clone(body.Params), slices.Clone(v.Results), slices.Clone(v.Carried())
	if v.Op == ir.For {
		carried, results, first = append(carried, body.Index), append(results, v.Final), append(first, v.Start())
	}
	done := b.newLabel(results...)
	if v.Op == ir.For && !v.Entered && !b.guard(v, results, first, done) {
		b.enter(done)
		return
	}
	b.assign(carried, first)
	changing := carried
	if body.Has(ir.Poll.Is) {
		changing = append(slices.Clip(carried), b.fuel)
	}
	// A loop with a longer step has been unrolled by hand.
	scalar := v.Mode == ir.Plain && v.Aux <= 1 && !body.Has(func(op *ir.Value) bool { return op.Accessed().IsVector() })
	b.repeat(&Loop{Pos: v.Pos, Short: v.Mode == ir.Short, Tail: v.Mode == ir.Tail, Scalar: scalar, Exits: len(v.Exits()) > 0}, changing, func(again *label) {
		b.body, b.exit, again.body = body, done, body
		b.region(body.Ops, nil)
		if b.block == nil {
			return
		}
		b.pos = v.Pos
		b.begin(true)
		if v.Op == ir.Loop {
			b.assign(carried, body.Out)
			b.jump(again)
			return
		}
		next := b.Compute(ir.Add, ir.I64, body.Index, Constant(ir.I64, uint64(v.Aux)))
		b.assign(carried, append(slices.Clone(body.Out), next))
		b.assign(results, carried)
		b.branch(Synthetic(ir.LtS, ir.Bool.Scalar(), next, v.End()), again, done)
	})
	b.enter(done)
}

// guard goes to done if the For v makes no trip, and reports whether it may make one.
func (b *Builder) guard(v *ir.Value, results, first []*ir.Value, done *label) bool {
	b.assign(results, first)
	start, knownStart := v.Start().Int()
	if end, ok := v.End().Int(); ok && knownStart {
		if start >= end {
			b.jump(done)
		}
		return start < end
	}
	some := b.newLabel()
	b.branch(Synthetic(ir.LtS, ir.Bool.Scalar(), v.Start(), v.End()), some, done)
	if v.Mode != ir.Short { // a remainder is often empty
		done.edges[0].from.Weight /= usualTrips
	}
	return b.enter(some)
}

// repeat emits a loop in which the given values change. Body goes to again for another trip.
func (b *Builder) repeat(loop *Loop, values []*ir.Value, body func(again *label)) {
	outer := b.place
	if outer.loop != nil && outer.cold == outer.loop.Header.Cold {
		outer.loop.Innermost = false
	}
	b.loop = loop
	b.weight *= shortTrips
	if !loop.Short {
		b.weight = outer.weight * usualTrips
	}
	loop.Parent, loop.Header, loop.Innermost = outer.loop, b.newBlock(), true
	b.passTo(loop.Header, values)
	b.open(loop.Header)
	for _, v := range values {
		b.regs[v] = b.newParam(v.Type)
	}
	again := &label{place: b.place, values: values}
	body(again)
	if b.enter(again) {
		b.passTo(loop.Header, values)
	}
	loop.End = b.Blocks[len(b.Blocks)-1]
	b.place = outer
}

func (b *Builder) passTo(header *Block, values []*ir.Value) {
	jump := &Instr{Op: Jump}
	for _, r := range b.current(values) {
		jump.Operands = append(jump.Operands, b.Whole(r))
	}
	b.end(jump, header)
}
