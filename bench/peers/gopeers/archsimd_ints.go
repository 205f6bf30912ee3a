//go:build goexperiment.simd && go1.27 && amd64

package gopeers

import (
	"math/bits"
	"simd/archsimd"
)

func widen(p *[16]int8) archsimd.Int16x16 { return archsimd.LoadInt8x16Array(p).ExtendToInt16() }

func dotI8(x, y []int8) int32 {
	var a, b archsimd.Int32x8
	for i, p, q := len(x), at[[4][16]int8](x, 0), at[[4][16]int8](y, 0); i > 0; i, p, q = i-64, next(p), next(q) {
		a = a.Add(widen(&p[0]).DotProductPairs(widen(&q[0])).Add(widen(&p[1]).DotProductPairs(widen(&q[1]))))
		b = b.Add(widen(&p[2]).DotProductPairs(widen(&q[2])).Add(widen(&p[3]).DotProductPairs(widen(&q[3]))))
	}
	sum := totalInt(a.Add(b))
	archsimd.ClearAVXUpperBits()
	return sum
}

func bytesAt(s []uint8, i int) archsimd.Uint8x32 {
	return archsimd.LoadUint8x32Array(at[[32]uint8](s, i))
}

// gray multiplies unsigned weights by pixels that it has moved to the signed range. Green's weight is
// split over two pairs, so that neither saturates.
func gray(out, rgba []uint8) {
	repeat := func(x uint32) archsimd.Uint8x32 { return archsimd.BroadcastUint32x8(x).ReshapeToUint8s() }
	weights, flip := repeat(77|51<<8|29<<16|99<<24), repeat(0x80808080)
	rgbg := archsimd.LoadUint32x8Array(&[8]uint32{0x01020100, 0x05060504, 0x090a0908, 0x0d0e0d0c, 0x01020100, 0x05060504, 0x090a0908, 0x0d0e0d0c})
	spread, bias := rgbg.ReshapeToUint8s().BitsToInt8(), archsimd.BroadcastUint16x16(128*256+128)
	order := archsimd.LoadUint32x8Array(&[8]uint32{0, 4, 1, 5, 2, 6, 3, 7})
	low := archsimd.LoadUint32x8Array(&[8]uint32{0x07050301, 0x0f0d0b09, 0x80808080, 0x80808080, 0x07050301, 0x0f0d0b09, 0x80808080, 0x80808080})
	high := low.PermuteScalarsGrouped(2, 3, 0, 1)
	for i := 0; i < len(out); i += 32 {
		pairs := func(k int) archsimd.Int16x16 {
			return weights.DotProductPairsSaturated(bytesAt(rgba, 4*i+32*k).PermuteOrZeroGrouped(spread).Xor(flip).BitsToInt8())
		}
		a := pairs(0).ConcatAddPairsGrouped(pairs(1)).ToBits().Add(bias).ReshapeToUint8s().PermuteOrZeroGrouped(low.ReshapeToUint8s().BitsToInt8())
		b := pairs(2).ConcatAddPairsGrouped(pairs(3)).ToBits().Add(bias).ReshapeToUint8s().PermuteOrZeroGrouped(high.ReshapeToUint8s().BitsToInt8())
		a.Or(b).ReshapeToUint32s().Permute(order).ReshapeToUint8s().StoreArray(at[[32]uint8](out, i))
	}
	archsimd.ClearAVXUpperBits()
}

// blur keeps even and odd pixels apart in 16-bit lanes, so that nothing is shuffled.
func blur(out, in []uint8, w, h int) {
	ones, lowByte, ninth := archsimd.BroadcastInt8x32(1), archsimd.BroadcastUint16x16(255), archsimd.BroadcastUint16x16(65536/9+1)
	for y := 1; y < h-1; y++ {
		a, b, c, dst := in[(y-1)*w:], in[y*w:], in[(y+1)*w:], out[y*w:]
		for next := 1; next < w-1; next += 32 {
			x := min(next, w-33)
			words := func(row []uint8, i int) archsimd.Uint16x16 { return bytesAt(row, i).ReshapeToUint16s() }
			pair := func(row []uint8) archsimd.Uint16x16 { return bytesAt(row, x).DotProductPairsSaturated(ones).ToBits() }
			shared := pair(a).Add(pair(b)).Add(pair(c))
			left := words(a, x-1).And(lowByte).Add(words(b, x-1).And(lowByte)).Add(words(c, x-1).And(lowByte))
			right := words(a, x+1).ShiftAllRight(8).Add(words(b, x+1).ShiftAllRight(8)).Add(words(c, x+1).ShiftAllRight(8))
			even, odd := shared.Add(left).MulHigh(ninth), shared.Add(right).MulHigh(ninth)
			even.Or(odd.ShiftAllLeft(8)).ReshapeToUint8s().StoreArray(at[[32]uint8](dst, x))
		}
	}
	archsimd.ClearAVXUpperBits()
}

func count(in []uint8, value uint8) int32 {
	const block = 4096 // no byte counts past 255
	wanted := archsimd.BroadcastUint8x32(value)
	var sums archsimd.Uint64x4
	for start := 0; start < len(in); start += block {
		var counts archsimd.Int8x32
		for i, p := block, at[[4][32]uint8](in, start); i > 0; i, p = i-128, next(p) {
			match := func(k int) archsimd.Int8x32 { return archsimd.LoadUint8x32Array(&p[k]).Equal(wanted).ToInt8x32() }
			counts = counts.Sub(match(0).Add(match(1)).Add(match(2).Add(match(3))))
		}
		sums = sums.Add(counts.ToBits().SumOf8AbsDiff(archsimd.Uint8x32{}))
	}
	n := totalInt(sums.ReshapeToUint32s().BitsToInt32())
	archsimd.ClearAVXUpperBits()
	return n
}

// keptLanes lists the set bits of each mask, and keptCounts counts them: bits.OnesCount would test for the instruction.
var keptLanes, keptCounts = func() (lanes [256][8]uint32, counts [256]uint8) {
	for mask := range lanes {
		for left := uint(mask); left != 0; left &= left - 1 {
			lanes[mask][counts[mask]] = uint32(bits.TrailingZeros(left))
			counts[mask]++
		}
	}
	return lanes, counts
}()

// filter writes whole vectors, so it leaves scraps past the kept values.
func filter(out, in []int32, threshold int32) int32 {
	n, limit := 0, archsimd.BroadcastInt32x8(threshold)
	for i := 0; i < len(in); i += 8 {
		v := archsimd.LoadInt32x8Array(at[[8]int32](in, i))
		mask := v.Greater(limit).ToBits()
		v.Permute(archsimd.LoadUint32x8Array(&keptLanes[mask])).StoreArray(at[[8]int32](out, n))
		n += int(keptCounts[mask])
	}
	archsimd.ClearAVXUpperBits()
	return int32(n)
}
