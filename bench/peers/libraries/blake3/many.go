package blake3

import (
	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd"
)

// schedule has the words of the message in the order of each round.
var schedule = func() (order [rounds][16]uint8) {
	m := simd.Iota[simd.U8x16](0, 1)
	for r := range order {
		order[r], m = m.Array(), simd.Permute[simd.U8x16](m, permutation())
	}
	return order
}()

// hashMany writes the chaining values of the whole nodes in data to out, and returns their number.
// It leaves one that would be alone in its vectors.
//
//lanes:compile fastHashMany
func hashMany(out, data []byte, k *kind, counter uint64) int {
	switch asm.Active() {
	case asm.AVX512:
		return hashInLanes[[16]uint32, [128]uint32, [256]uint32](out, data, *k, counter)
	case asm.AVX2:
		return hashInLanes[[8]uint32, [64]uint32, [128]uint32](out, data, *k, counter)
	}
	return hashInLanes[[4]uint32, [32]uint32, [64]uint32](out, data, *k, counter)
}

// hashInLanes hashes a node in each lane. Values has 8 words for each lane, and Blocks has 16.
func hashInLanes[N, Values, Blocks simd.Lanes[uint32]](out, data []byte, k kind, counter uint64) (done int) {
	all := simd.Splat[words[N]]
	lanes, nodes := words[N]{}.Len(), len(data)/k.size
	var m [16]words[N]
	var values [16 * Size]byte
	for nodes-done > 1 {
		n := min(nodes-done, lanes)
		group := data[done*k.size:][:n*k.size]
		first := counter + uint64(done)*k.counts // a group starts at a multiple of its lanes, so the upper word is the same in all
		var v [16]words[N]
		for i := range 8 {
			v[i] = all(initial().Lane(i))
		}
		for at := 0; at < k.size; at += blockSize {
			var blocks [16]simd.U32x16
			for i := range lanes {
				blocks[i] = simd.LoadBytes[simd.U32x16](group[min(i, n-1)*k.size+at:])
			}
			byWord := simd.Interleave[words[Blocks]](blocks[:lanes]...)
			for i := range m {
				m[i] = simd.Select[words[N]](byWord, i*lanes, 1)
			}
			for i := range 4 {
				v[8+i] = all(initial().Lane(i))
			}
			v[12], v[13] = simd.Iota[words[N]](uint32(first), uint32(k.counts)), all(uint32(first>>32))
			v[14], v[15] = all(blockSize), all(k.flagsAt(at, k.size, 0))
			for r := range rounds {
				round(&v, &m, &schedule[r])
			}
			for i := range 8 {
				v[i] = v[i].Xor(v[8+i])
			}
		}
		simd.StoreBytes(values[:], simd.Interleave[words[Values]](v[:8]...))
		copy(out[done*Size:], values[:n*Size])
		done += n
	}
	return done
}

func round[N simd.Lanes[uint32]](v, m *[16]words[N], order *[16]uint8) {
	word := func(i int) words[N] { return m[order[i]%16] }
	for i := range 4 {
		v[i], v[4+i], v[8+i], v[12+i] = mix(v[i], v[4+i], v[8+i], v[12+i], word(2*i), word(2*i+1))
	}
	for i := range 4 {
		b, c, d := 4+(i+1)%4, 8+(i+2)%4, 12+(i+3)%4
		v[i], v[b], v[c], v[d] = mix(v[i], v[b], v[c], v[d], word(8+2*i), word(9+2*i))
	}
}
