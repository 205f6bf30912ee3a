package tiles

import (
	"slices"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/shapes"
	"github.com/lanes/lanes/gen/internal/simplify"
	"github.com/lanes/lanes/internal/groupframe"
)

const (
	cacheLine = 64
	// maxAhead is the most bytes that one access may prefetch for a group, so that they stay in the first cache.
	maxAhead = 8 << 10
	// maxRecent bounds the search for an earlier prefetch of the same line.
	maxRecent = 16
)

var layout groupframe.Frame

// Prefetch asks, at each vector access of a group to global memory, for the same place of the next group in X,
// which the same worker mostly runs next. A group loads, computes and stores in bursts, and in two dimensions
// it takes a line or two from each of many rows; hardware keeps up with neither.
func Prefetch(f *ir.Func) *ir.Func {
	if f.Kernel == nil || !f.Kernel.Groups {
		return f
	}
	p := &prefetcher{Copier: simplify.NewCopier(f), asked: map[*ir.Region][]shapes.Access{}, moves: map[*ir.Value]*ir.Value{}}
	p.Visit = func(old *ir.Value) {
		p.Copy(old)
		if (old.Op == ir.Load || old.Op == ir.Store) && shapes.IsGlobal(old.Args[0]) {
			p.prefetch(old)
		}
	}
	return ir.Prune(p.Run(f))
}

// burstOf reports whether an access takes most of a line or more, and a known and modest number of them at a time.
// Sweep is the loop that repeats the burst, as one over the tiles of a matrix does, or nil if the next group does.
func burstOf(v *ir.Value) (sweep *ir.Value, ok bool) {
	total, inRows := int64(v.Accessed().Size()), false
	for r := v.Region; r.Owner != nil; r = r.Parent {
		switch trips := tripsOf(r.Owner); {
		case r.Role == ir.Cold:
			return nil, false
		case r.Role != ir.Repeat:
		case trips > 0 && total*trips <= maxAhead:
			total, inRows = total*trips, inRows || r.Owner.Mode == ir.Rows
		default: // Hardware does follow a sweep along one row.
			return r.Owner, inRows && r.Owner.Op == ir.For
		}
	}
	return nil, true
}

type prefetcher struct {
	*ir.Copier
	asked map[*ir.Region][]shapes.Access // the first byte of each prefetch, as the old access that it is ahead of

	// For the current access.
	sweep *ir.Value
	moves map[*ir.Value]*ir.Value
}

func (p *prefetcher) prefetch(old *ir.Value) {
	sweep, ok := burstOf(old)
	if !ok || old.Accessed().Size() < cacheLine/2 {
		return
	}
	p.sweep = sweep
	clear(p.moves)
	move := p.move(old.Args[1])
	if move == nil || move.Is(0) {
		return
	}
	for at := int64(0); at < int64(old.Accessed().Size()); at += cacheLine {
		line, asked := shapes.AccessOf(old), p.asked[old.Region]
		line.Offset.Const += at
		if !slices.ContainsFunc(asked[max(0, len(asked)-maxRecent):], func(earlier shapes.Access) bool {
			d, known := line.Distance(earlier)
			return known && max(d, -d) < cacheLine
		}) {
			p.asked[old.Region] = append(asked, line)
			p.Op(ir.Prefetch, ir.Type{}, p.Get(old.Args[0]), p.DoInt(ir.Add, p.Do(ir.Add, p.Get(old.Args[1]), move), at))
		}
	}
}

// move returns what an I64 gains from one burst to the next, or nil if that is not linear.
func (p *prefetcher) move(v *ir.Value) *ir.Value {
	move, known := p.moves[v]
	if !known {
		move = p.findMove(v)
		p.moves[v] = move
	}
	return move
}

func (p *prefetcher) findMove(v *ir.Value) *ir.Value {
	switch {
	case p.sweep != nil && v == p.sweep.Body().Index:
		return p.Int(p.sweep.Aux)
	case p.sweep != nil && !p.sweep.Body().Contains(v):
		return p.Int(0)
	case v.Op == ir.BoxField && v.Aux == int64(unsafe.Offsetof(layout.GroupID)):
		return p.Int(1)
	case v.Op == ir.BoxField && v.Aux == int64(unsafe.Offsetof(layout.Origin)):
		return p.OpAux(ir.BoxField, v.Type, int64(unsafe.Offsetof(layout.LocalRange)))
	case v.Op == ir.Param || v.Op == ir.Length:
		return p.Int(0)
	case !v.IsPure():
		return nil
	}
	moves := make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		if moves[i] = p.move(arg); moves[i] == nil {
			return nil
		}
	}
	switch {
	case shapes.All(moves, func(move *ir.Value) bool { return move.Is(0) }):
		return p.Int(0)
	case v.Op == ir.Add || v.Op == ir.Sub || v.Op == ir.Neg:
		return p.Do(v.Op, moves...)
	case (v.Op == ir.Mul || v.Op == ir.Shl) && moves[1].Is(0):
		return p.Do(v.Op, moves[0], p.Get(v.Args[1]))
	case v.Op == ir.Mul && moves[0].Is(0):
		return p.Do(v.Op, p.Get(v.Args[0]), moves[1])
	}
	return nil
}
