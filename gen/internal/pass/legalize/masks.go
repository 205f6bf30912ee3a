package legalize

import "github.com/lanes/lanes/gen/internal/ir"

// maskKinds chooses for each mask the width of the lanes that it is kept for.
//
// A comparison has that of its operands. Masks that are combined or carried form a web, whose
// width is the one that most of the comparisons and users around it have.
type maskKinds struct {
	parent map[*ir.Value]*ir.Value
	votes  map[*ir.Value]*[ir.I64 + 1]float64
	chosen map[*ir.Value]ir.Kind
}

// adapts reports whether a mask is made afresh at whatever width it is needed.
func adapts(v *ir.Value) bool { return v.Op == ir.Const || v.Op == ir.Splat || v.Op == ir.MaskFromBits }

func inWeb(v *ir.Value) bool { return isMask(v) && !adapts(v) && !v.Op.IsCompare() }

func newMaskKinds(f *ir.Func) *maskKinds {
	m := &maskKinds{map[*ir.Value]*ir.Value{}, map[*ir.Value]*[ir.I64 + 1]float64{}, map[*ir.Value]ir.Kind{}}
	eachInflow(f, func(v, from *ir.Value) {
		if inWeb(v) && inWeb(from) && m.web(v) != m.web(from) {
			m.parent[m.web(v)] = m.web(from)
		}
	})
	eachInflow(f, func(v, from *ir.Value) {
		if inWeb(v) && from.Op.IsCompare() {
			m.vote(v, m.of(from), from.Region)
		} else if k := obeyedBy(v); inWeb(from) && k != ir.Void {
			m.vote(from, intOf(k), v.Region)
		}
	})
	return m
}

func eachInflow(f *ir.Func, visit func(v, from *ir.Value)) {
	f.Body.Walk(func(op *ir.Value) {
		values := append([]*ir.Value{op}, op.Results...)
		if op.IsLoop() {
			values = append(values, op.Body().Params...)
		}
		for _, v := range values {
			if v != op && !isMask(v) { // finding a slot's inflows takes a pass over its loop
				continue
			}
			for _, from := range inflows(v) {
				visit(v, from)
			}
		}
	})
}

// obeyedBy returns the kind of the lanes that the mask of v governs, or Void.
func obeyedBy(v *ir.Value) ir.Kind {
	switch {
	case v.Op.Writes():
		return v.Args[2].Type.Kind
	case v.Type.IsVector() && !isMask(v):
		return v.Type.Kind
	}
	return ir.Void
}

func (m *maskKinds) web(v *ir.Value) *ir.Value {
	if m.parent[v] == nil {
		return v
	}
	m.parent[v] = m.web(m.parent[v])
	return m.parent[v]
}

func (m *maskKinds) vote(v *ir.Value, k ir.Kind, where *ir.Region) {
	weight := 1.0
	for r := where; r != nil; r = r.Parent {
		weight *= [...]float64{ir.Branch: 1, ir.Cold: 1.0 / 64, ir.Repeat: 8}[r.Role]
	}
	if m.votes[m.web(v)] == nil {
		m.votes[m.web(v)] = new([ir.I64 + 1]float64)
	}
	m.votes[m.web(v)][k] += weight
}

func (m *maskKinds) of(v *ir.Value) ir.Kind {
	if v.Op.IsCompare() {
		return intOf(v.Args[0].Type.Kind)
	}
	if m.chosen[v] == ir.Void {
		m.chosen[v] = m.choose(v)
	}
	return m.chosen[v]
}

func (m *maskKinds) choose(v *ir.Value) ir.Kind {
	agreed := map[ir.Kind]bool{}
	var k ir.Kind
	for _, arg := range v.Args {
		if isMask(arg) && !adapts(arg) {
			k = m.of(arg)
			agreed[k] = true
		}
	}
	if len(agreed) == 1 {
		return k
	}
	k = ir.I8
	if votes := m.votes[m.web(v)]; votes != nil {
		for other := ir.I16; other <= ir.I64; other++ {
			k = choose(votes[other] > votes[k], other, k)
		}
	}
	return k
}
