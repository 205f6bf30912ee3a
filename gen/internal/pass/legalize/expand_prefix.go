package legalize

import "github.com/lanes/lanes/gen/internal/ir"

const (
	wordBytes = 8
	// unrolledWords is the most words that are loaded one by one without a loop.
	unrolledWords = 8
)

// prefixLength returns an n such that mask sets just the lanes below it, or nil. It may be negative, or beyond the lanes.
func (e expander) prefixLength(mask *ir.Value) *ir.Value {
	less := e.From(mask, ir.LtS)
	if less == nil || less.Args[0].Op != ir.Const || less.Args[0].Type.Kind == ir.I64 { // where the difference could wrap
		return nil
	}
	numbers := less.Args[0]
	first := numbers.Type.Kind.Signed(numbers.Table[0])
	for i, lane := range numbers.Table {
		if numbers.Type.Kind.Signed(lane) != first+int64(i) {
			return nil
		}
	}
	bound := e.Uniform(less.Args[1])
	if bound == nil {
		return nil
	}
	return e.plus(e.Convert(ir.SExt, ir.I64, bound), e.Int(-first))
}

// loadPrefix does a masked load of fewer lanes than it has, all at the start, or returns nil. It reads words that overlap,
// and stays in registers: a vector that is loaded from narrow stores has to wait until they reach the cache.
func (e expander) loadPrefix(v *ir.Value) *ir.Value {
	lanes := e.prefixLength(maskOf(v))
	if lanes == nil || v.Type.Size()%(2*wordBytes) != 0 {
		return nil
	}
	n, words := e.times(lanes, v.Type.Kind.Size()), ir.I64.Vector(v.Type.Size()/wordBytes)
	load := func(k ir.Kind, at *ir.Value) *ir.Value {
		return e.Convert(ir.ZExt, ir.I64, e.OpAux(ir.Load, k.Scalar(), v.Aux, v.Args[0], e.plus(v.Args[1], at)))
	}
	inPlace := func(k ir.Kind, at *ir.Value) *ir.Value { return e.Do(ir.Shl, load(k, at), e.times(at, 8)) }
	insert := func(into *ir.Value, lane int64, word *ir.Value) *ir.Value {
		return e.OpAux(ir.Insert, words, lane, into, word)
	}
	from := func(least int64, then, otherwise func() *ir.Value) *ir.Value {
		return e.If(e.Do(ir.LeS, e.Int(least), n), yielding(then), yielding(otherwise))[0]
	}
	zero := e.Const(words, 0)

	long := func() *ir.Value {
		// The last n%8 bytes are the top of the word that ends at n. The two shifts come to 64 - 8*(n%8).
		end := e.DoInt(ir.Add, n, -wordBytes)
		last := e.DoInt(ir.ShrU, load(ir.I64, end), 8)
		last = e.Do(ir.ShrU, last, e.DoInt(ir.And, e.times(e.Do(ir.Not, n), 8), 56))
		if words.Lanes == 2 {
			return insert(insert(zero, 0, load(ir.I64, e.Int(0))), 1, last)
		}
		numbers, whole := e.Steps(words, 1), e.Splat(e.DoInt(ir.ShrU, n, 3), words.Lanes)
		before, isWhole := zero, e.Do(ir.LtS, numbers, whole)
		if words.Lanes > unrolledWords || e.would(ir.LoadMasked, words, v.Args[0].Type, v.Args[1].Type, isWhole.Type) {
			before = e.OpAux(ir.LoadMasked, words, v.Aux, v.Args[0], v.Args[1], isWhole)
		} else {
			for i := range int64(words.Lanes - 1) {
				before = insert(before, i, load(ir.I64, e.DoInt(ir.MinS, end, i*wordBytes)))
			}
			before = e.Do(ir.Select, isWhole, before, zero)
		}
		return e.Do(ir.Select, e.Do(ir.Eq, numbers, whole), e.Splat(last, words.Lanes), before)
	}
	// Below a word, two loads of each size cover every length up to twice that size.
	var short func(k ir.Kind) *ir.Value
	short = func(k ir.Kind) *ir.Value {
		size := int64(k.Size())
		if k.Size() < v.Type.Kind.Size() {
			return e.Int(0)
		}
		return from(size, func() *ir.Value {
			if k.Size() == v.Type.Kind.Size() {
				return load(k, e.Int(0))
			}
			return e.Do(ir.Or, load(k, e.Int(0)), inPlace(k, e.DoInt(ir.Add, n, -size)))
		}, func() *ir.Value {
			if k == ir.I8 {
				return e.Int(0)
			}
			return short(k - 1)
		})
	}
	return e.As(v.Type.Kind, from(wordBytes, long, func() *ir.Value { return insert(zero, 0, short(ir.I32)) }))
}
