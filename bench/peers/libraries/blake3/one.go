package blake3

import "github.com/lanes/lanes/simd"

// hashOne computes the chaining value of one node, with a row of the state in each vector. Its last block also gets the flags top.
//
//lanes:compile fastHashOne
func hashOne(out *[Size]byte, data []byte, k *kind, counter uint64, top uint32) {
	lower, upper := simd.Select[simd.U32x4](initial(), 0, 1), simd.Select[simd.U32x4](initial(), 4, 1)
	a, b := lower, upper
	for at := 0; at == 0 || at < len(data); at += blockSize {
		m, n := simd.LoadBytesPart[simd.U32x16](data[at:])
		c, d := lower, simd.Of[simd.U32x4](uint32(counter), uint32(counter>>32), uint32(n), k.flagsAt(at, len(data), top))
		for range rounds {
			everyOther := func(first int) simd.U32x4 { return simd.Select[simd.U32x4](m, first, 2) }
			a, b, c, d = mix(a, b, c, d, everyOther(0), everyOther(1))
			// The diagonals are brought in line with b, which is finished last and needed first.
			a, b, c, d = mix(turn(a, 3), b, turn(c, 1), turn(d, 2), turn(everyOther(8), 3), turn(everyOther(9), 3))
			a, c, d = turn(a, 1), turn(c, 3), turn(d, 2)
			m = simd.Permute[simd.U32x16](m, permutation())
		}
		a, b = a.Xor(c), b.Xor(d)
	}
	simd.StoreBytes(out[:], simd.Concat[simd.U32x8](a, b))
}

func turn(v simd.U32x4, places int) simd.U32x4 { return simd.Slide(v, v, places) }
