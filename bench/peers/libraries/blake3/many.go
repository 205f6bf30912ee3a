package blake3

import (
	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd"
)

// orders is the schedule, for rounds that stay a loop.
var orders = func() (table [rounds][16]uint32) {
	for r, order := range schedule() {
		table[r] = order.Array()
	}
	return table
}()

// hashMany writes the chaining values of some whole nodes at the start of data to out, and returns their number.
// There must be two or more. Where a node in each lane would leave most lanes idle, it takes a few nodes by rows.
//
//lanes:compile fastHashMany
func hashMany(out, data []byte, nodes int, k *kind, counter uint64) (n int) {
	switch {
	case asm.Active() == asm.AVX512 && nodes > 8:
		n = min(nodes, 16)
		hashInLanes[[16]uint32, [128]uint32, [256]uint32](out, data, n, *k, counter)
	case asm.Active() == asm.AVX512:
		n = min(nodes, 4)
		hashInRows[[16]uint32, [64]uint32](out, data, n, *k, counter)
	case asm.Active() == asm.AVX2 && nodes > 2:
		n = min(nodes, 8)
		hashInLanes[[8]uint32, [64]uint32, [128]uint32](out, data, n, *k, counter)
	case asm.Active() == asm.AVX2:
		n = 2
		hashInRows[[8]uint32, [32]uint32](out, data, n, *k, counter)
	default:
		n = min(nodes, 4)
		hashInLanes[[4]uint32, [32]uint32, [64]uint32](out, data, n, *k, counter)
	}
	return n
}

// hashInLanes hashes n nodes, one in each lane. Values has 8 words for each lane, and Blocks has 16.
// The counter is a multiple of the lanes, so its upper word is the same in all.
func hashInLanes[N, Values, Blocks simd.Lanes[uint32]](out, data []byte, n int, k kind, counter uint64) {
	lanes := words[N]{}.Len()
	var m [16]words[N]
	var v [16]words[N]
	for i := range 8 {
		v[i] = all[N](initial().Lane(i))
	}
	for at := 0; at < k.size; at += blockSize {
		var blocks [16]simd.U32x16
		for i := range lanes {
			blocks[i] = simd.LoadBytes[simd.U32x16](data[min(i, n-1)*k.size+at:])
		}
		byWord := simd.Interleave[words[Blocks]](blocks[:lanes]...)
		for i := range m {
			m[i] = simd.Select[words[N]](byWord, i*lanes, 1)
		}
		for i := range 4 {
			v[8+i] = all[N](initial().Lane(i))
		}
		v[12], v[13] = simd.Iota[words[N]](uint32(counter), uint32(k.counts)), all[N](uint32(counter>>32))
		v[14], v[15] = all[N](blockSize), all[N](k.flagsAt(at, k.size, 0))
		for r := range rounds {
			round(&v, &m, &orders[r])
		}
		for i := range 8 {
			v[i] = v[i].Xor(v[8+i])
		}
	}
	var values [16 * Size]byte
	simd.StoreBytes(values[:], simd.Interleave[words[Values]](v[:8]...))
	copy(out, values[:n*Size])
}

func round[N simd.Lanes[uint32]](v, m *[16]words[N], order *[16]uint32) {
	word := func(i int) words[N] { return m[order[i]%16] }
	for i := range 4 {
		v[i], v[4+i], v[8+i], v[12+i] = mix(v[i], v[4+i], v[8+i], v[12+i], word(2*i), word(2*i+1))
	}
	for i := range 4 {
		b, c, d := 4+(i+1)%4, 8+(i+2)%4, 12+(i+3)%4
		v[i], v[b], v[c], v[d] = mix(v[i], v[b], v[c], v[d], word(8+2*i), word(9+2*i))
	}
}
