package loop

import "unsafe"

// Relation is a comparison. The others follow by swapping operands or negating Equal.
type Relation uint8

// The relations of Compare.
const (
	Equal Relation = iota
	Less
	LessEqual
)

// Compare sets the bit of each lane of v that stands in rel to the same lane of w.
func Compare(out *Bits, rel Relation, v Span, w unsafe.Pointer) {
	switch v.Kind {
	case Int8:
		compare(out, 0, rel, lanes[int8](v), w)
	case Int16:
		compare(out, 0, rel, lanes[int16](v), w)
	case Int32:
		compare(out, 0, rel, lanes[int32](v), w)
	case Int64:
		compare(out, 0, rel, lanes[int64](v), w)
	case Uint8:
		compare(out, 0, rel, lanes[uint8](v), w)
	case Uint16:
		compare(out, 0, rel, lanes[uint16](v), w)
	case Uint32:
		compare(out, 0, rel, lanes[uint32](v), w)
	case Uint64:
		compare(out, 0, rel, lanes[uint64](v), w)
	case Float32:
		compare(out, 0, rel, lanes[float32](v), w)
	case Float64:
		compare(out, 0, rel, lanes[float64](v), w)
	default:
		var x, y scratch
		for i := 0; i < v.Len; i += chunk {
			y.decode(v.at(w).chunkAt(i))
			compare(out, i, rel, x.decode(v.chunkAt(i)), unsafe.Pointer(&y))
		}
	}
}

func compare[T Number](out *Bits, first int, rel Relation, v []T, p unsafe.Pointer) {
	w := like(v, p)
	switch rel {
	case Equal:
		for i, x := range v {
			out.put(first+i, x == w[i])
		}
	case Less:
		for i, x := range v {
			out.put(first+i, x < w[i])
		}
	case LessEqual:
		for i, x := range v {
			out.put(first+i, x <= w[i])
		}
	}
}
