package amd64

import (
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A shuffle that is no single instruction is split into simpler ones in each of a few ways. All are
// built, the cheapest is kept, and pruning drops the others. What earlier shuffles needed is free,
// which is how the fields of interleaved data and the rows of a transpose come to share their steps.
//
// Each step leaves shuffles that stay within blocks, move larger units or have fewer sources, so the search ends.

func (l *lowerer) shuffle(v *ir.Value) *ir.Value {
	if v.Type.Kind == ir.Bool {
		return l.shuffleMask(v)
	}
	bytes, size := l.packed(v.Args), v.Type.Kind.Size()
	if bytes == nil {
		for _, arg := range v.Args {
			bytes = append(bytes, makePicks(arg.Type.Size(), func(i int) pick { return pick{arg, i} })...)
		}
	}
	return l.rearranged(v.Type, makePicks(v.Type.Size(), func(i int) pick {
		switch lane := v.Table[i/size]; lane {
		case ir.AnyLane:
			return anyPick
		case ir.Zero:
			return zeroPick
		default:
			return bytes[int(lane)*size+i%size]
		}
	}))
}

// rearranged returns the t that has the given bytes.
func (l *lowerer) rearranged(t ir.Type, p picks) *ir.Value {
	return l.typed(t, l.arrange(p.padded(registerBytes(len(p)))))
}

func (p picks) padded(size int) picks { return append(slices.Clip(p), make(picks, size-len(p))...) }

// arrange returns a register with the given bytes.
func (l *lowerer) arrange(p picks) *ir.Value {
	size, reach := len(p), 0
	for _, q := range p {
		reach = max(reach, q.at+1)
	}
	switch {
	case p.all(func(_ int, q pick) bool { return q.from.Op == ir.Const }):
		return l.constant(size, func(i int) int { return constantByte(p[i]) })
	case reach > size:
		inParts := l.viewed(p, size, func(q pick) int { return q.at - q.at%size })
		return l.cheapest(l.arrange(inParts), l.view(l.arrange(p.padded(registerBytes(reach))), size))
	case size > blockBytes && reach <= size/2 && slices.Equal(p[size/2:], make(picks, size/2)):
		return l.view(l.arrange(p[:size/2]), size)
	}
	p = l.viewed(p, size, func(pick) int { return 0 })
	if x := l.single(p); x != nil {
		return x
	}
	for _, prepare := range []func(picks) picks{l.spreadByField, l.dealtToBlocks, l.sortedByField} {
		if left := prepare(p); left != nil {
			return l.arrange(left)
		}
	}
	if !p.withinBlocks() {
		return l.acrossBlocks(p)
	}
	return l.cheapest(l.merged(p), l.separately(p))
}

func constantByte(q pick) int {
	if q.from == nil {
		return 0
	}
	bytes := ir.Pack(q.from.Type.Kind, q.from.Table)
	return int(bytes[q.at%len(bytes)])
}

// viewed returns p with sources of size bytes, each taken from the old one at the given start.
func (l *lowerer) viewed(p picks, size int, start func(pick) int) picks {
	parts := map[pick]*ir.Value{}
	return p.moved(func(_ int, q pick) pick {
		key := pick{q.from, start(q)}
		if parts[key] == nil {
			parts[key] = uncast(l.part(q.from, key.at, size))
		}
		return pick{parts[key], q.at - key.at}
	})
}

// costs holds what instructions take, by the start of their names, if not the usual 2.
var costs = []struct {
	prefix string
	cost   int
}{
	{viewName, 0}, {"VPBLENDD", 1}, {"VPOR", 1}, {"VPAND", 1}, {"VPERMT2W", 7}, {"VPERMT2B", 5}, {"VPERMW", 5}, {"VPERM", 3},
	{"VINSERT", 3}, {"VEXTRACT", 3}, {"VALIGN", 3}, {"VSHUFI", 3},
}

// unpaid visits the values that x needs and no earlier operation does.
func (l *lowerer) unpaid(x *ir.Value, seen map[*ir.Value]bool, visit func(*ir.Value)) {
	x = uncast(x)
	if seen[x] || l.paid[x] || x.Op != ir.Native && x.Op != ir.Const {
		return
	}
	seen[x] = true
	for _, arg := range x.Args {
		l.unpaid(arg, seen, visit)
	}
	visit(x)
}

func (l *lowerer) pay(x *ir.Value) { l.unpaid(x, l.paid, func(*ir.Value) {}) }

func costOf(v *ir.Value) int {
	if v.Op == ir.Const {
		return 1
	}
	for _, c := range costs {
		if strings.HasPrefix(v.Name, c.prefix) {
			return c.cost
		}
	}
	return 2
}

func (l *lowerer) cost(x *ir.Value) (cost int) {
	l.unpaid(x, map[*ir.Value]bool{}, func(v *ir.Value) { cost += costOf(v) })
	return cost
}

// cheapest returns the first of the cheapest candidates that are not nil.
func (l *lowerer) cheapest(candidates ...*ir.Value) (best *ir.Value) {
	least := 0
	for _, x := range candidates {
		if x == nil {
			continue
		}
		if cost := l.cost(x); best == nil || cost < least {
			best, least = x, cost
		}
	}
	return best
}

// separately puts the bytes of two groups of sources in their places, and combines the results.
func (l *lowerer) separately(p picks) *ir.Value {
	sources := p.sources()
	if len(sources) == 1 {
		moved := l.arrange(makePicks(len(p), func(i int) pick { return either(p[i] == zeroPick, anyPick, p[i]) }))
		return l.arrange(p.moved(func(i int, _ pick) pick { return pick{moved, i} }))
	}
	blends := !p.hasZero() && (p.unit() >= 4 || l.evex && !p.withinBlocks())
	group := func(q pick) int { return either(slices.Index(sources, q.from) < (len(sources)+1)/2, 0, 1) }
	var parts [2]*ir.Value
	for g := range parts {
		parts[g] = l.arrange(p.moved(func(_ int, q pick) pick { return either(group(q) == g, q, either(blends, anyPick, zeroPick)) }))
	}
	if second := parts[1]; blends && l.evex && len(second.Args) == 2 && second.Name == "VPERM"+sizeLetter(min(p.unit(), 4)) {
		mask := l.maskOf(p.inUnits(min(p.unit(), 4)), func(q pick) bool { return group(q) == 1 })
		return l.underMask(second, "", overwrites, second.Args[0], second.Args[1], mask, parts[0])
	}
	if blends {
		return l.arrange(p.moved(func(i int, q pick) pick { return pick{parts[group(q)], i} }))
	}
	return l.Do(ir.Or, l.As(ir.I8, parts[0]), l.As(ir.I8, parts[1]))
}

// merged replaces two sources by one instruction that keeps all that is needed of both, or returns nil.
// The sources that were merged last wait their turn, which gives a balanced tree.
func (l *lowerer) merged(p picks) *ir.Value {
	sources := p.sources()
	slices.SortStableFunc(sources, func(x, y *ir.Value) int { return l.steps(x) - l.steps(y) })
	for i, x := range sources {
		for _, y := range sources[i+1:] {
			layout := mergeLayout(p, x, y)
			if layout == nil {
				continue
			}
			both := l.arrange(layout)
			l.merges[uncast(both)] = max(l.steps(x), l.steps(y)) + 1
			left := p.moved(func(_ int, q pick) pick {
				return either(q.from == x || q.from == y, pick{both, slices.Index(layout, q)}, q)
			})
			if left.withinBlocks() || left.unit() >= p.unit() {
				return l.arrange(left)
			}
		}
	}
	return nil
}

func (l *lowerer) steps(x *ir.Value) int { return l.merges[x] }

// mergeLayout returns a blend, an unpack or a VSHUFPS of x and y with every byte that p picks from them, or nil.
func mergeLayout(p picks, x, y *ir.Value) picks {
	sources := [2]*ir.Value{x, y}
	blend, blends := make(picks, len(p)), true
	var dwords [2][]int
	for _, q := range p {
		if s := slices.Index(sources[:], q.from); s >= 0 {
			blends = blend[q.at].becomes(q) && blends
			if d := q.at % blockBytes / 4; !slices.Contains(dwords[s], d) {
				dwords[s] = append(dwords[s], d)
			}
		}
	}
	if blends && blend.unit() >= 4 {
		return blend
	}
	layoutOf := func(m model) picks {
		return makePicks(len(p), func(i int) pick {
			s, at := m(i)
			return pick{sources[s], at}
		})
	}
	for half := range 2 {
		if !slices.ContainsFunc(slices.Concat(dwords[:]...), func(d int) bool { return d/2 != half }) {
			return layoutOf(unpackModel(min(p.unit(), 8), half))
		}
	}
	if len(dwords[0]) <= 2 && len(dwords[1]) <= 2 {
		return layoutOf(func(i int) (int, int) {
			s := i % blockBytes / 8
			return s, i - i%blockBytes + 4*dwords[s][i/4%2%len(dwords[s])] + i%4
		})
	}
	return either(blends, blend, nil)
}
