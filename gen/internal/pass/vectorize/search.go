package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// searchExit returns the loop's one exit, if an iteration does nothing else and the results follow from
// which one takes it. Otherwise it returns nil.
func (p *plan) searchExit() *ir.Value {
	var effects []*ir.Value
	p.body.Walk(func(v *ir.Value) {
		if (v.Op.HasEffect() || v.Op == ir.Exit) && !p.hoisted[v] || v.IsLoop() {
			effects = append(effects, v)
		}
	})
	changes := func(s *assumedUnchanged) bool { return !p.isUnchanged(s.slot) }
	isComputed := func(v *ir.Value) bool { return p.body.Contains(v) && v != p.body.Index }
	if len(effects) != 1 || effects[0].Op != ir.Exit || slices.ContainsFunc(effects[0].Carried(), isComputed) ||
		len(p.unchanged) != len(p.carried) || slices.ContainsFunc(p.unchanged, changes) || p.needsScalarEpilogue || p.uses[p.loop.Final.ID] > 0 {
		return nil
	}
	return effects[0]
}

// searchStage is stage for a loop with a searchExit. A lane that takes it gives the results, and leaves no iteration to run.
func (g *guard) searchStage(exit *ir.Value, index int, state []*ir.Value, end *ir.Value) []*ir.Value {
	lanes, start := g.widths[index], state[len(state)-1]
	masked := index == len(g.widths)-1 && g.masksTail()
	needed := int64(lanes)
	if masked {
		needed = 1
	}
	return g.If(g.hasTrips(index, needed, start, end), func() []*ir.Value {
		e := g.newEmitter(lanes)
		e.guard, e.seeks = g, e.matchLanesType(exit.Cond(), masked)
		loop, origin := e.vectorLoop(start, end, masked, []*ir.Value{g.Const(e.seeks, 0)}, func(carried []*ir.Value) []*ir.Value {
			e.mask = e.tail
			for _, s := range g.unchanged {
				s.start(e, g.state)
				s.enter(e, nil)
			}
			e.dryRun(carried)
			return []*ir.Value{e.matchLanes}
		})
		if index > 0 {
			loop.Mode = ir.Short
		}
		reached := loop.Final
		if masked {
			reached = end
		}
		return g.Rarely(g.Do(ir.LtS, loop.Final, loop.End()), func() []*ir.Value {
			g.Set(g.body.Index, g.Do(ir.Add, g.Do(ir.Add, origin, loop.Final), e.firstSet(e.found(loop.Results[0]))))
			return append(g.GetAll(exit.Carried()), g.Get(g.loop.End()))
		}, func() []*ir.Value { return append(slices.Clone(state[:len(state)-1]), reached) })
	}, func() []*ir.Value { return state })
}

// A search carries the lanes that match out of its loop: as a mask, or as integers that are 0 in those lanes.
// For x == y over four registers it takes the unsigned minimum of x^y and compares that once with 0, since
// AMD's cores fill a mask register slowly. That is valid only without a tail mask.
const xorMinRegisters = 4

// matchLanesType returns the type that holds the matching lanes of a search for cond.
func (e *emitter) matchLanesType(cond *ir.Value, masked bool) ir.Type {
	if e.target.MaskRegisters && !masked && (cond.Op == ir.Eq || cond.Op == ir.FEq && slices.ContainsFunc(cond.Args, e.uniform)) {
		k := cond.Args[0].Type.Kind
		if (k.IsInt() || k.IsFloat()) && e.lanes*k.Size() == xorMinRegisters*e.target.VectorBytes {
			return ir.IntKind(k.Bits()).Vector(e.lanes)
		}
	}
	return ir.Bool.Vector(e.lanes)
}

// seek leaves a search's loop if cond holds in any lane.
func (e *emitter) seek(cond *ir.Value) {
	if e.seeks.Kind == ir.Bool {
		e.matchLanes = e.contribution(e.vector(cond), e.Const(e.seeks, 0))
		e.Exit(e.Any(e.matchLanes), e.matchLanes)
		return
	}
	least, possible := e.difference(cond.Args[0], cond.Args[1])
	e.matchLanes = least
	for lanes := e.lanes / 2; lanes >= e.lanes/xorMinRegisters; lanes /= 2 {
		least = e.Do(ir.MinU, e.Slice(least, 0, lanes), e.Slice(least, lanes, lanes))
	}
	e.Exit(e.Any(e.Do(ir.And, e.found(least), possible)), e.matchLanes)
}

func (e *emitter) found(findings *ir.Value) *ir.Value {
	if findings.Type.Kind == ir.Bool {
		return findings
	}
	return e.DoInt(ir.Eq, findings, 0)
}

// difference returns integers that are 0 where x == y, and a register's mask that is false if they are never equal.
// Of floats, one must be uniform.
func (e *emitter) difference(x, y *ir.Value) (difference, possible *ir.Value) {
	register := e.lanes / xorMinRegisters
	if x.Type.Kind.IsInt() {
		return e.Do(ir.Xor, e.vector(x), e.vector(y)), e.Const(ir.Bool.Vector(register), 1)
	}
	if !e.uniform(y) {
		x, y = y, x
	}
	k, sought := ir.IntKind(x.Type.Kind.Bits()), e.Splat(e.Get(y), register)
	bits := func(old *ir.Value) *ir.Value { return e.Convert(ir.Bitcast, k, e.vector(old)) }
	// The sign of a zero does not count.
	counted := e.Do(ir.Select, e.Do(ir.FEq, sought, e.Float(sought.Type, 0)), e.Const(k.Vector(register), k.MaxInt()), e.Const(k.Vector(register), -1))
	counted = e.Shuffle(ir.Picks(e.lanes, 0, 1), slices.Repeat([]*ir.Value{counted}, xorMinRegisters)...)
	return e.Do(ir.And, e.Do(ir.Xor, bits(x), bits(y)), counted), e.Do(ir.FEq, sought, sought)
}
