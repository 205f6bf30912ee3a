package ptx

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// place is an address. It is known to be a multiple of align, and its offset a multiple of offsetAlign.
type place struct {
	root, offset       *ir.Value
	align, offsetAlign int
}

func (s *scalarizer) temporary(bytes int) place {
	return place{s.Alloca(bytes), s.Int(0), widest, widest}
}

// plus returns p moved on by bytes, a multiple of align.
func (s *scalarizer) plus(p place, bytes *ir.Value, align int) place {
	return place{p.root, s.Do(ir.Add, p.offset, bytes), min(p.align, align), min(p.offsetAlign, align)}
}

// element returns the place of element i of an array of t at p.
func (s *scalarizer) element(p place, t ir.Type, i *ir.Value) place {
	size := int64(t.Size())
	return s.plus(p, s.DoInt(ir.Mul, i, size), alignmentOf(size))
}

// access lowers an operation on memory, and returns the lanes that it reads.
func (s *scalarizer) access(old *ir.Value) []*ir.Value {
	arg := func(i int) []*ir.Value { return s.lanes[old.Args[i]] }
	p, last := place{arg(0)[0], arg(1)[0], s.aligned.least(old.Args[:2]...), s.aligned[old.Args[1].ID]}, len(old.Args)-1
	t := old.Accessed().Kind.Scalar()
	switch old.Op {
	case ir.Load:
		return s.load(p, old.Type)
	case ir.Store:
		s.store(p, arg(2))
		return nil
	case ir.StoreCompress:
		s.storeKept(p, arg(2), arg(last))
		return nil
	case ir.Atomic: // Go's types align its operand.
		return values(s.Like(old, t, append(values(s.Op(ir.PtrAdd, ptr, p.root, p.offset), s.Int(0)), s.flat(old.Args[2:])...)...))
	}
	return each(len(arg(last)), func(i int) (loaded *ir.Value) {
		at := s.element(p, t, s.Int(int64(i)))
		if old.Op == ir.Gather || old.Op == ir.Scatter {
			step := s.DoInt(ir.Mul, s.Convert(ir.SExt, ir.I64, arg(last - 1)[i]), old.Aux)
			at = s.plus(p, step, s.aligned[old.Args[last-1].ID]*alignmentOf(old.Aux))
		}
		if old.Op.Writes() {
			when(s.Builder, arg(last)[i], func() { s.store(at, arg(2)[i:i+1]) })
			return nil
		}
		return choose(s.Builder, arg(last)[i], func() *ir.Value { return s.load(at, t)[0] }, func() *ir.Value { return s.Const(t, 0) })
	})
}

func (s *scalarizer) storeKept(p place, lanes, mask []*ir.Value) {
	kept := s.Int(0)
	for i, x := range lanes {
		when(s.Builder, mask[i], func() { s.store(s.element(p, x.Type, kept), values(x)) })
		kept = s.Do(ir.Add, kept, s.Convert(ir.ZExt, ir.I64, mask[i]))
	}
}

// inPieces calls move with the type of the pieces in which a t at p is accessed. Where the address
// may allow larger pieces than are proved safe, it is tested at run time.
func (s *scalarizer) inPieces(p place, t ir.Type, move func(piece ir.Type) []*ir.Value) []*ir.Value {
	k, best := t.Kind, alignmentOf(int64(t.Size()))
	if s.variables[p.root] || k == ir.Bool {
		best = k.Size()
	}
	of := func(bytes int) func() []*ir.Value {
		piece := ir.IntKind(8 * min(bytes, 4)).Scalar()
		switch {
		case bytes == k.Size():
			piece = k.Scalar()
		case bytes > k.Size() && k.Size() >= 4:
			piece = k.Vector(bytes / k.Size())
		case bytes > 4:
			piece.Lanes = bytes / 4
		}
		return func() []*ir.Value { return move(piece) }
	}
	if p.align >= best {
		return of(best)()
	}
	// Narrow elements that are known to start at a word are an array in a struct, whose size would send neighbouring threads different ways.
	if k.Size() < wordSize && p.align >= wordSize && p.offsetAlign < best {
		return of(p.align)()
	}
	address := s.Op(ir.Addr, i64, p.root)
	if p.offsetAlign < best {
		address = s.Do(ir.Add, address, p.offset)
	}
	return s.If(s.DoInt(ir.Eq, s.DoInt(ir.And, s.Convert(ir.Trunc, ir.I32, address), int64(best-1)), 0), of(best), of(p.align))
}

func (s *scalarizer) load(p place, t ir.Type) []*ir.Value {
	pointer, first := s.displaced(p)
	return s.inPieces(p, t, func(piece ir.Type) []*ir.Value {
		var lanes []*ir.Value
		for at := 0; at < t.Size(); at += piece.Size() {
			loaded := s.OpAux(ir.Load, piece, first+int64(at), pointer, s.Int(0))
			if !piece.IsVector() {
				lanes = append(lanes, loaded)
			}
			for i := range piece.Lanes {
				lanes = append(lanes, s.Extract(loaded, i))
			}
		}
		return recut(s.Builder, lanes, t.Kind)
	})
}

func (s *scalarizer) store(p place, lanes []*ir.Value) {
	pointer, first := s.displaced(p)
	s.inPieces(p, lanes[0].Type.Kind.Vector(len(lanes)), func(piece ir.Type) []*ir.Value {
		at := first
		for part := range slices.Chunk(recut(s.Builder, lanes, piece.Kind), piece.Count()) {
			x := part[0]
			if piece.IsVector() {
				x = s.Const(piece, 0)
				for i, lane := range part {
					x = s.OpAux(ir.Insert, piece, int64(i), x, lane)
				}
			}
			s.OpAux(ir.Store, ir.Type{}, at, pointer, s.Int(0), x)
			at += int64(piece.Size())
		}
		return nil
	})
}

// maxDisplacement is well within what an instruction holds.
const maxDisplacement = 1 << 22

// displaced returns p as a pointer, which neighbouring accesses share, and a constant.
func (s *scalarizer) displaced(p place) (*ir.Value, int64) {
	rest, constant := s.splitConstant(p.offset, 4)
	if constant < -maxDisplacement || constant > maxDisplacement {
		rest, constant = p.offset, 0
	}
	if rest.Is(0) {
		return p.root, constant
	}
	return s.Op(ir.PtrAdd, ptr, p.root, rest), constant
}

// splitConstant takes the constant out of a sum, looking so many operations deep.
func (s *scalarizer) splitConstant(v *ir.Value, depth int) (*ir.Value, int64) {
	if constant, ok := v.Int(); ok {
		return s.Int(0), constant
	}
	factor, scales := affine.Factor(v)
	if depth == 0 || !scales && v.Op != ir.Add {
		return v, 0
	}
	x, inX := s.splitConstant(v.Args[0], depth-1)
	if scales {
		if inX == 0 {
			return v, 0
		}
		return s.DoInt(ir.Mul, x, factor), inX * factor
	}
	y, inY := s.splitConstant(v.Args[1], depth-1)
	if inX == 0 && inY == 0 {
		return v, 0
	}
	return s.Do(ir.Add, x, y), inX + inY
}
