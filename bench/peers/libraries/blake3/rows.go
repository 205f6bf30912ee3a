package blake3

import "github.com/lanes/lanes/simd"

// Here a vector holds a row of the state, of one node in each four lanes.

// hashOne computes the chaining value of one node. Its last block also gets the flags top.
//
//lanes:compile fastHashOne
func hashOne(out *[Size]byte, data []byte, k *kind, counter uint64, top uint32) {
	a, b := initialRow[[4]uint32](0), initialRow[[4]uint32](1)
	for at, k := 0, *k; at == 0 || at < len(data); at += blockSize {
		// In halves, since some cores have fewer ports for narrow vectors while 512-bit ones are in flight.
		first, half := simd.LoadBytesPart[simd.U32x8](data[at:])
		second, rest := simd.LoadBytesPart[simd.U32x8](data[at+half:])
		m, n := simd.Concat[simd.U32x16](first, second), half+rest
		a, b = compressRows(a, b, simd.Of[simd.U32x4](uint32(counter), uint32(counter>>32), uint32(n), k.flagsAt(at, len(data), top)), m)
	}
	simd.StoreBytes(out[:], simd.Concat[simd.U32x8](a, b))
}

// hashInRows hashes the n whole nodes at the start of data, which one vector has room for. Blocks has 16 words for each.
func hashInRows[N, Blocks simd.Lanes[uint32]](out, data []byte, n int, k kind, counter uint64) {
	a, b := initialRow[N](0), initialRow[N](1)
	room := a.Len() / 4
	for at := 0; at < k.size; at += blockSize {
		var blocks [4]simd.U32x16
		var d words[N]
		for i := range room {
			blocks[i] = simd.LoadBytes[simd.U32x16](data[min(i, n-1)*k.size+at:])
			number := counter + uint64(i)*k.counts
			simd.SetSelect(&d, 4*i, 1, simd.Of[simd.U32x4](uint32(number), uint32(number>>32), blockSize, 0))
		}
		isFlags := simd.Iota[words[N]](0, 1).And(all[N](3)).Equal(all[N](3))
		a, b = compressRows(a, b, all[N](k.flagsAt(at, k.size, 0)).IfElse(isFlags, d), simd.Interleave[words[Blocks]](blocks[:room]...))
	}
	for i := range room {
		if i < n {
			simd.StoreBytes(out[i*Size:], simd.Concat[simd.U32x8](simd.Select[simd.U32x4](a, 4*i, 1), simd.Select[simd.U32x4](b, 4*i, 1)))
		}
	}
}

// compressRows returns the next chaining values after a and b. The nodes' messages are interleaved in m.
func compressRows[N, Blocks simd.Lanes[uint32]](a, b, d words[N], m words[Blocks]) (_, _ words[N]) {
	c, orders := initialRow[N](0), schedule()
	node, nodes := simd.ShiftAllRight(simd.Iota[words[N]](0, 1), 2), all[N](uint32(a.Len()/4))
	for r := range rounds {
		everyOther := func(first int) words[N] {
			word := simd.SelectRegion[words[N]](orders[r], simd.Region{Offset: first, Width: 4, Stride: 2})
			return simd.Permute[words[N]](m, word.Mul(nodes).Add(node))
		}
		a, b, c, d = mix(a, b, c, d, everyOther(0), everyOther(1))
		// The diagonals are brought in line with b, which is finished last and needed first.
		a, b, c, d = mix(turn(a, 3), b, turn(c, 1), turn(d, 2), turn(everyOther(8), 3), turn(everyOther(9), 3))
		a, c, d = turn(a, 1), turn(c, 3), turn(d, 2)
	}
	return a.Xor(c), b.Xor(d)
}

func initialRow[N simd.Lanes[uint32]](row int) words[N] {
	return simd.SelectRegion[words[N]](initial(), simd.Region{Offset: 4 * row, Width: 4, Stride: 1})
}

// turn rotates each four lanes of v by so many places toward the first.
func turn[N simd.Lanes[uint32]](v words[N], places uint32) words[N] {
	return simd.Permute[words[N]](v, simd.Iota[words[N]](0, 1).AndNot(all[N](3)).Or(simd.Iota[words[N]](places, 1).And(all[N](3))))
}
