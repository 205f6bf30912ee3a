package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// splitter cuts vectors into pieces. Scalars are copied as they are.
type splitter struct {
	*Rewriter
	*Rules
	kinds  *maskKinds
	lanes  map[*ir.Value][]lane // by old vector
	unread map[*ir.Value]bool   // whole Loads, which only mark the place for their pieces

	inBlocks map[*ir.Value]bool // old vectors whose pieces are blocks
}

func split(f *ir.Func, rules *Rules) *ir.Func {
	s := &splitter{newRewriter(f), rules, newMaskKinds(f), map[*ir.Value][]lane{}, map[*ir.Value]bool{}, nil}
	if rules.NarrowCarryless {
		s.inBlocks = keptInBlocks(f)
	}
	s.Visit = s.visit
	return ir.Prune(s.Run(f))
}

func (s *splitter) visit(v *ir.Value) {
	switch {
	case v.Op == ir.If || v.Op == ir.Exit || v.IsLoop():
		s.control(v)
	case !hasVector(v):
		s.Copy(v)
	case isMask(v) && adapts(v):
	case v.Op.Writes():
		s.store(v)
	case v.Type.IsVector():
		s.lanes[v] = s.vector(v)
	default:
		s.Set(v, s.scalar(v))
	}
}

// widthKind returns the kind that decides how many lanes of an old vector go in a piece.
func (s *splitter) widthKind(old *ir.Value) ir.Kind {
	if isMask(old) {
		return s.kinds.of(old)
	}
	return old.Type.Kind
}

// pieceKind returns the kind of the pieces of an old vector.
func (s *splitter) pieceKind(old *ir.Value) ir.Kind {
	return choose(isMask(old), s.maskKind(s.widthKind(old)), old.Type.Kind)
}

// operand returns the lanes of an old vector. A mask is made to suit lanes of kind k.
func (s *splitter) operand(old *ir.Value, k ir.Kind) []lane {
	if isMask(old) {
		return s.mask(old, k)
	}
	return s.lanes[old]
}

func (s *splitter) vector(v *ir.Value) []lane {
	k, n := v.Type.Kind, v.Type.Lanes
	switch v.Op {
	case ir.Const:
		return s.constant(k, v.Table)
	case ir.Splat:
		return slices.Repeat([]lane{{from: s.Get(v.Args[0])}}, n)
	case ir.Shuffle:
		return s.shuffle(v)
	case ir.Load:
		return s.load(v)
	case ir.LoadMasked, ir.Gather:
		return s.masked(v, k, n)
	case ir.Insert:
		lanes, step := slices.Clone(s.lanes[v.Args[0]]), s.lanesOf(k)
		at := int(v.Aux) % step
		part := lanes[int(v.Aux)-at : min(int(v.Aux)-at+step, n)]
		x := s.piece(part)
		copy(part, firstLanes(s.OpAux(ir.Insert, x.Type, int64(at), x, s.Get(v.Args[1])), len(part)))
		return lanes
	case ir.Permute, ir.Lookup:
		return s.lookUp(v)
	case ir.Compress: // one piece; the spare lanes of its register must not be kept
		x := s.padded(s.lanes[v.Args[0]], max(ceilPow2(n), 16/k.Size()))
		return firstLanes(s.Like(v, x.Type, x, s.filled(s.mask(v.Args[1], k), x.Type.Lanes, false)), n)
	case ir.SExt:
		if isMask(v.Args[0]) && !s.MaskRegisters {
			return s.mask(v.Args[0], k)
		}
		fallthrough
	case ir.ZExt:
		if x := v.Args[0]; s.WidensHalves && x.Op == ir.Load && x.Type.Size()%s.VectorBytes == 0 {
			s.lanes[x] = s.settled(s.lanes[x])
		}
	case ir.Trunc, ir.NarrowS, ir.NarrowU:
		return s.settled(s.inProportion(v))
	case ir.Bitcast:
		if ratio := v.Args[0].Type.Kind.Size() / k.Size(); ratio > 1 {
			from := s.lanes[v.Args[0]]
			return s.inParts(n, s.pieceLanes(v), func(first, n int) *ir.Value {
				return s.As(k, s.piece(from[first/ratio:(first+n)/ratio]))
			})
		}
	}
	return s.inProportion(v)
}

// inProportion splits an operation in which each lane of the result comes from as many lanes of each argument.
func (s *splitter) inProportion(v *ir.Value) []lane {
	k, n := s.widthKind(v), v.Type.Lanes
	step, operands := s.pieceLanes(v), make([][]lane, len(v.Args))
	for i, arg := range v.Args {
		operands[i] = s.operand(arg, k)
		if !isMask(arg) {
			step = min(step, s.lanesOf(arg.Type.Kind)/(arg.Type.Lanes/n))
		}
	}
	return s.inParts(n, step, func(first, count int) *ir.Value {
		args := make([]*ir.Value, len(operands))
		for i, lanes := range operands {
			ratio := len(lanes) / n
			args[i] = s.piece(lanes[ratio*first : ratio*(first+count)])
		}
		return s.Like(v, s.pieceKind(v).Vector(ceilPow2(count)), args...)
	})
}

func (s *splitter) shuffle(v *ir.Value) []lane {
	var from []lane
	for _, arg := range v.Args {
		lanes := s.operand(arg, s.widthKind(v))
		if s.interleaves(v) {
			lanes = s.settled(lanes)
		}
		from = append(from, lanes...)
	}
	lanes := make([]lane, len(v.Table))
	for i, pick := range v.Table {
		if pick == ir.Zero {
			lanes[i].from = s.Const(s.pieceKind(v).Scalar(), 0)
		} else if pick != ir.AnyLane {
			lanes[i] = from[pick]
		}
	}
	if s.readsField(v) {
		return s.settled(lanes)
	}
	return lanes
}

func (s *splitter) scalar(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.MaskAny, ir.MaskAll:
		return s.testMask(v)
	case ir.MaskBits:
		return s.maskBits(v)
	case ir.Extract:
		switch l := s.lanes[v.Args[0]][v.Aux]; {
		case s.unread[l.from]:
			return s.Reload(l.from, v.Type, l.at*v.Type.Size())
		case l.from.Type.IsVector():
			return s.Extract(l.from, l.at)
		default:
			return l.from
		}
	}
	return s.Like(v, v.Type, s.piece(s.lanes[v.Args[0]]))
}

func (s *splitter) load(v *ir.Value) []lane {
	whole := s.Like(v, v.Type, s.GetAll(v.Args)...)
	lanes := firstLanes(whole, v.Type.Lanes)
	s.unread[whole] = true
	if s.readOnce[v] {
		s.readParts(whole, lanes)
	}
	return lanes
}

func (s *splitter) store(v *ir.Value) {
	x := v.Args[2]
	k, n := x.Type.Kind, x.Type.Lanes
	if v.Op != ir.Store {
		s.masked(v, k, n)
		return
	}
	for first := 0; first < n; {
		_, count := exactPart(n, s.lanesOf(k), first)
		part := s.piece(s.lanes[x][first : first+count])
		s.OpAux(ir.Store, v.Type, v.Aux+int64(first*k.Size()), s.Get(v.Args[0]), s.Get(v.Args[1]), part)
		first += count
	}
}

// masked splits an access to n lanes of kind k under a mask, in which the padding is cleared.
func (s *splitter) masked(v *ir.Value, k ir.Kind, n int) []lane {
	vectors, indexed, widest := v.Args[2:len(v.Args)-1], v.Op == ir.Gather || v.Op == ir.Scatter, intOf(k)
	for _, arg := range vectors {
		widest = max(widest, intOf(arg.Type.Kind))
	}
	mask := s.mask(maskOf(v), k)
	return s.inParts(n, s.lanesOf(widest), func(first, n int) *ir.Value {
		lanes, args := max(ceilPow2(n), 16/widest.Size()), s.GetAll(v.Args[:2])
		for _, arg := range vectors {
			args = append(args, s.padded(s.lanes[arg][first:first+n], lanes))
		}
		args = append(args, s.filled(mask[first:first+n], lanes, false))
		t := choose(v.Op.Writes(), v.Type, k.Vector(lanes))
		return s.OpAux(v.Op, t, v.Aux+int64(choose(indexed, 0, first*k.Size())), args...)
	})
}
