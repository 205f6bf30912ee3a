package erasure

import "github.com/lanes/lanes/simd"

//go:generate go tool lanes gen

const (
	vectorBytes = 64
	spanBytes   = 16 << 10 // of each output: it stays in the cache while the tiles add to it

	// The factors and the sums of a tile fit the 32 registers of AVX-512.
	tileRows, tileColumns = 4, 5
)

// A mixer multiplies a matrix by a column of shards. It holds each element, row by row, as the matrix of bits that multiplies by it.
type mixer []uint64

func newMixer(m matrix) (factors mixer) {
	for _, row := range m {
		for _, element := range row {
			factors = append(factors, simd.GaloisFieldMulMatrix(element, polynomial))
		}
	}
	return factors
}

// apply sets out[r] to the sum of element (r, c) times in[c].
func (m mixer) apply(out, in [][]byte) {
	size := len(in[0])
	whole := size - size%vectorBytes
	for start := 0; start < whole; start += spanBytes {
		mixSpan(out, in, m, start, min(start+spanBytes, whole))
	}
	if whole == size {
		return
	}
	padded := newMatrix(len(out)+len(in), vectorBytes)
	for c, shard := range in {
		copy(padded[len(out)+c], shard[whole:])
	}
	mixSpan(padded[:len(out)], padded[len(out):], m, 0, vectorBytes)
	for r, shard := range out {
		copy(shard[whole:], padded[r])
	}
}

// mixSpan is apply for the whole vectors from start to end. It cuts the matrix into tiles, and what is left over into strips.
func mixSpan(out, in [][]byte, m mixer, start, end int) {
	for r, rows := 0, tileRows; r < len(out); r += rows {
		if len(out)-r < tileRows {
			rows = 1
		}
		for c, columns := 0, tileColumns; c < len(in); c += columns {
			if len(in)-c < tileColumns {
				columns = 1
			}
			mixTile(out[r:r+rows], in[c:c+columns], m[r*len(in)+c:], len(in), start, end, c > 0)
		}
	}
}

// dispatchTile has a copy of tile for each shape, in which the loops over rows and columns are unrolled.
//
//lanes:compile mixTile
func dispatchTile(out, in [][]byte, factors []uint64, pitch, start, end int, add bool) {
	switch {
	case len(out) == tileRows && len(in) == tileColumns:
		tile(out[:tileRows], in[:tileColumns], factors, pitch, start, end, add)
	case len(out) == tileRows:
		tile(out[:tileRows], in[:1], factors, pitch, start, end, add)
	case len(in) == tileColumns:
		tile(out[:1], in[:tileColumns], factors, pitch, start, end, add)
	default:
		tile(out[:1], in[:1], factors, pitch, start, end, add)
	}
}

// tile sets out[r] to the sum of factors[r*pitch+c] times in[c], or adds that to it.
func tile(out, in [][]byte, factors []uint64, pitch, start, end int, add bool) {
	// No store can change these copies, so without GFNI their tables are made in front of the loop.
	var own [tileRows][tileColumns]uint64
	for r := range out {
		for c := range in {
			own[r][c] = factors[r*pitch+c]
		}
	}
	for i := start; i < end; i += vectorBytes {
		var sums [tileRows]simd.U8x64
		if add {
			for r := range out {
				sums[r] = simd.BlockLoad[simd.U8x64](out[r], i)
			}
		}
		for c := range in {
			v := simd.BlockLoad[simd.U8x64](in[c], i)
			for r := range out {
				sums[r] = sums[r].Xor(simd.GaloisFieldAffineTransform(v, simd.Splat[simd.U64x8](own[r][c]), 0))
			}
		}
		for r := range out {
			simd.BlockStore(out[r], i, sums[r])
		}
	}
}
