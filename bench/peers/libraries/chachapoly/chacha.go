package chachapoly

import (
	"encoding/binary"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/simd"
)

const (
	blockSize    = 64
	doubleRounds = 10
	counterWord  = 12
)

// keystream has room for the most blocks that are made at once.
type keystream [16 * blockSize]byte

// initialState returns the rows of block 0.
func initialState(key *[32]byte, nonce *[12]byte) [4]simd.U32x4 {
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(nonce[4*i:]) }
	return [4]simd.U32x4{
		simd.LoadBytes[simd.U32x4]("expand 32-byte k"), simd.LoadBytes[simd.U32x4](key[:]), simd.LoadBytes[simd.U32x4](key[16:]),
		simd.Of[simd.U32x4](0, word(0), word(1), word(2)),
	}
}

// fill makes as many blocks as suit the registers and the bytes that are wanted, and returns their length.
// Meanwhile it gives the authenticator as many pieces as there is time for.
func fill(stream *keystream, state [4]simd.U32x4, counter uint32, wanted int, catchUp func(pieces int)) int {
	if asm.Active() == asm.AVX512 {
		catchUp = func(int) {} // absorbInLanes is faster
	}
	switch {
	case wanted <= 4*blockSize:
		return byRows[[16]uint32](stream, state, counter, func() { catchUp(1) })
	case asm.Active() == asm.AVX512 && wanted <= 8*blockSize:
		return byRows[[32]uint32](stream, state, counter, func() {})
	case asm.Active() == asm.AVX512:
		return byWords[[16]uint32, [256]uint32](stream, state, counter, func() {})
	case asm.Active() == asm.AVX2 && wanted > 6*blockSize:
		catchUp(2)
		return byWords[[8]uint32, [128]uint32](stream, state, counter, func() { catchUp(3) })
	}
	return byRows[[24]uint32](stream, state, counter, func() { catchUp(2) })
}

type words[N simd.Lanes[uint32]] = simd.Vec[uint32, N]

// byWords makes a block in each lane. All has the words of all of them.
func byWords[N, All simd.Lanes[uint32]](stream *keystream, state [4]simd.U32x4, counter uint32, meanwhile func()) int {
	var start [16]words[N]
	for i := range start {
		start[i] = simd.Splat[words[N]](state[i/4].Lane(i % 4))
	}
	start[counterWord] = simd.Iota[words[N]](counter, 1)
	x := start
	for range doubleRounds {
		meanwhile()
		for i := range 4 {
			x[i], x[4+i], x[8+i], x[12+i] = quarterRound(x[i], x[4+i], x[8+i], x[12+i])
		}
		for i := range 4 {
			b, c, d := 4+(i+1)%4, 8+(i+2)%4, 12+(i+3)%4
			x[i], x[b], x[c], x[d] = quarterRound(x[i], x[b], x[c], x[d])
		}
	}
	for i := range x {
		x[i] = x[i].Add(start[i])
	}
	simd.StoreBytes(stream[:], simd.Interleave[words[All]](x[:]...))
	return x[0].Len() * blockSize
}

// byRows makes a block in each four lanes. It takes shuffles that byWords does not, but wastes less on a few blocks.
func byRows[N simd.Lanes[uint32]](stream *keystream, state [4]simd.U32x4, counter uint32, meanwhile func()) int {
	var start [4]words[N]
	for i := range start {
		start[i] = simd.SelectRegion[words[N]](state[i], simd.Region{Width: 4, Stride: 1})
	}
	lane := simd.Iota[words[N]](0, 1)
	isCounter := lane.And(simd.Splat[words[N]](3)).Equal(words[N]{})
	start[3] = simd.ShiftAllRight(lane, 2).Add(simd.Splat[words[N]](counter)).IfElse(isCounter, start[3])

	a, b, c, d := start[0], start[1], start[2], start[3]
	for range doubleRounds {
		meanwhile()
		// The diagonals are brought in line with b, which is finished last and needed first.
		a, b, c, d = quarterRound(a, b, c, d)
		a, b, c, d = quarterRound(turn(a, 3), b, turn(c, 1), turn(d, 2))
		a, c, d = turn(a, 1), turn(c, 3), turn(d, 2)
	}
	a, b, c, d = a.Add(start[0]), b.Add(start[1]), c.Add(start[2]), d.Add(start[3])
	for i := range a.Len() / 4 {
		row := func(v words[N]) simd.U32x4 { return simd.Select[simd.U32x4](v, 4*i, 1) }
		block := simd.Concat[simd.U32x16](simd.Concat[simd.U32x8](row(a), row(b)), simd.Concat[simd.U32x8](row(c), row(d)))
		simd.StoreBytes(stream[i*blockSize:], block)
	}
	return a.Len() / 4 * blockSize
}

// turn rotates each four lanes of v by so many places toward the first.
func turn[N simd.Lanes[uint32]](v words[N], places uint32) words[N] {
	within := simd.Splat[words[N]](3)
	return simd.Permute[words[N]](v, simd.Iota[words[N]](0, 1).AndNot(within).Or(simd.Iota[words[N]](places, 1).And(within)))
}

func quarterRound[N simd.Lanes[uint32]](a, b, c, d words[N]) (_, _, _, _ words[N]) {
	a = a.Add(b)
	d = simd.RotateAllLeft(d.Xor(a), 16)
	c = c.Add(d)
	b = simd.RotateAllLeft(b.Xor(c), 12)
	a = a.Add(b)
	d = simd.RotateAllLeft(d.Xor(a), 8)
	c = c.Add(d)
	b = simd.RotateAllLeft(b.Xor(c), 7)
	return a, b, c, d
}
