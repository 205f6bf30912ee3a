// Package dots has sums of products of narrow numbers. "Loops:" lists what the innermost loops have, and lack, in the end.
package dots

import "github.com/lanes/lanes/simd"

// half and brain are one of ±0.5 and ±1, so that no order of the sums rounds.
func half(bits uint16) float32  { return simd.Float16FromBits(bits&0x8400 | 0x3800).Float32() }
func brain(bits uint16) float32 { return simd.BFloat16FromBits(bits&0x8080 | 0x3f00).Float32() }

type block4 struct {
	Scale   uint16
	Nibbles [16]uint8
}

type block8 struct {
	Scale  uint16
	Values [32]int8
}

// Loops: dotadd -reduce -gather
//
//lanes:compile NibbleRows fast
func nibbleRows(out []float32, matrix []block4, x []block8) {
	for r := range out {
		row := matrix[r*len(x):][:len(x)]
		var sum float32
		for b := range row {
			w, v := &row[b], &x[b]
			var dot int32
			for j, q := range w.Nibbles {
				dot += (int32(q&15)-8)*int32(v.Values[j]) + (int32(q>>4)-8)*int32(v.Values[j+16])
			}
			sum += float32(dot) * half(w.Scale) * half(v.Scale)
		}
		out[r] = sum
	}
}

// Loops: dotadd -reduce -gather
//
//lanes:compile NibblePairs fast
func nibblePairs(w []uint8, x []int8, scales []uint16) (sum float32) {
	for b, scale := range scales {
		packed, v, dot := w[16*b:][:16], x[32*b:][:32], 0
		for j, q := range packed {
			dot += int(int8(q<<4)>>4) * int(v[2*j])
			dot += int(int8(q)>>4) * int(v[2*j+1])
		}
		sum -= brain(scale) * float32(dot)
	}
	return sum
}

// Loops: dotadd -reduce -gather
//
//lanes:compile NibblesWithMinimum fast
func nibblesWithMinimum(w []block4, x []block8, least []uint16) (sum float32) {
	for b := range w {
		var dot, total int32
		for j, q := range w[b].Nibbles {
			lo, hi := int32(x[b].Values[j]), int32(x[b].Values[j+16])
			dot += int32(q&15)*lo + int32(q>>4)*hi
			total += lo + hi
		}
		sum += half(x[b].Scale)*(half(w[b].Scale)*float32(dot+3)-half(least[b])*float32(total)) + brain(least[b])
	}
	return sum
}

// Loops: dotadd -reduce -gather
//
//lanes:compile ByteBlocks fast
func byteBlocks(w, x []int8, scales []uint16) (sum float64) {
	for at := 0; at+64 <= len(w); at += 64 {
		var dot int32
		for j := range 64 {
			dot += int32(w[at+j]) * int32(x[at+j])
		}
		sum += float64(dot) * float64(half(scales[at/64]))
	}
	return sum
}

// Loops: dotadd -reduce -gather
//
//lanes:compile CopiedBlocks fast
func copiedBlocks(weights []block4, x []block8) (sum float32) {
	for b, w := range weights {
		v, dot := x[b], 0
		for j, q := range w.Nibbles {
			dot += int(int8(q&15)-8)*int(v.Values[j]) + int(int8(q>>4)-8)*int(v.Values[j+16])
		}
		sum += float32(dot) * half(w.Scale) * half(v.Scale)
	}
	return sum
}

// Each copy must keep what it was given.
//
//lanes:compile ChangedCopies
func changedCopies(x, y []block8) (sum int) {
	for b, v := range x {
		w := y[b]
		w.Values[3] = 1
		for j, q := range v.Values {
			y[b].Values[31-j] = q + 1
			sum += int(v.Values[j]) * int(w.Values[j])
		}
	}
	return sum
}

// Loops: dotadd -reduce -gather
//
//lanes:compile BlockBounds fast
func blockBounds(w, x []int8, scales []uint16) (sum float32) {
	for b, scale := range scales {
		var dot int32
		for k := 32 * b; k < 32*(b+1); k++ {
			dot += int32(w[k]) * int32(x[k])
		}
		sum += float32(dot) * half(scale)
	}
	return sum
}

// Loops: dotadd fma
//
//lanes:compile AnyBlocks fast
func anyBlocks(w, x []int8, scales []uint16, size int) (sum float32) {
	for at := 0; at <= len(w)-size; at += size {
		var dot int32
		for j := range size {
			dot += int32(w[at+j]) * int32(x[at+j])
		}
		sum += float32(dot) * half(scales[at/size])
	}
	return sum
}

// Loops: fma -reduce -gather
//
//lanes:compile FloatBlocks fast
func floatBlocks(w []block8, x []uint16) (sum float32) {
	for b := range w {
		var dot float32
		for j, q := range w[b].Values {
			dot += float32(q) * brain(x[32*b+j])
		}
		sum += dot * half(w[b].Scale)
	}
	return sum
}

// Integers wrap alike in any order, so this needs no fast.
//
// Loops: dotadd -reduce -gather
//
//lanes:compile IntegerScales
func integerScales(w []uint8, x []int8, scales []int32) (sum int32) {
	for b, scale := range scales {
		var dot int32
		for j := range 16 {
			dot += int32(w[16*b+j]&63) * int32(x[16*b+j])
		}
		sum += scale * dot
	}
	return sum
}

// Without fast, each block is rounded by itself.
//
// Loops: reduce
//
//lanes:compile InOrder
func inOrder(w, x []block8, scales []float32) (sum float32) {
	for b := range w {
		var dot int32
		for j := range 32 {
			dot += int32(w[b].Values[j]) * int32(x[b].Values[j])
		}
		sum += float32(float32(dot) * scales[b])
	}
	return sum
}

// The integers may be added in any order, but not the floats beside them.
//
// Loops: dotadd -reduce
//
//lanes:compile BesideFloats
func besideFloats(w, x [][16]int8, scales []float32) (sum int32, total float32) {
	for b, scale := range scales {
		var dot int32
		for j := range 16 {
			dot += int32(w[b][j]) * int32(x[b][j])
		}
		sum += 3 * dot
		total += scale
	}
	return sum, total
}

// A register of 64 bytes holds three iterations' worth of the longer vector.
//
// Loops: -reduce
//
//lanes:compile BesideFives
func besideFives(w, x []int32) (sum int32, totals simd.Vec[int32, [5]int32]) {
	for b := range len(x) / 5 {
		sum += simd.Load[simd.Vec[int32, [4]int32]](w[4*b:]).Sum()
		totals = totals.Add(simd.Load[simd.Vec[int32, [5]int32]](x[5*b:]))
	}
	return sum, totals
}

// A block's sum may wrap, so its lanes cannot be converted apart.
//
// Loops: reduce
//
//lanes:compile Wrapping fast
func wrapping(w [][16]int8) (sum float64) {
	for b := range w {
		var total int32
		for _, q := range w[b] {
			total += int32(q) * 0x01010101
		}
		sum += float64(total)
	}
	return sum
}

// Any scales: lanes gen must find the roundings within its bounds, although the terms cancel.
//
// Loops: -reduce
//
//lanes:compile Cancelling fast
func cancelling(w [][16]int8, scales []float32) (sum float32) {
	for b := range w {
		var total int32
		for j, q := range w[b] {
			total += int32(q) * int32(w[b][15-j]) * int32(2*j-15)
		}
		sum += float32(total) * scales[b]
	}
	return sum
}
