package erasure

import "github.com/lanes/lanes/simd"

//go:generate go tool lanes gen

const (
	vectorBytes = 64
	spanBytes   = 16 << 10 // of each output: it stays in the cache while the tiles add to it

	// The factors and the sums of a tile fit the 32 registers of AVX-512.
	tileRows, tileColumns = 4, 5
)

// A mixer multiplies a matrix by a column of shards. It is the matrix cut into tiles, and at its edges into single rows and columns.
type mixer []tile

type tile struct {
	row, column   int // where it starts
	rows, columns int
	factors       [tileRows][tileColumns]uint64 // for each element, the matrix of bits that multiplies by it
}

func newMixer(m matrix) (tiles mixer) {
	for r, rows := 0, tileRows; r < len(m); r += rows {
		if len(m)-r < tileRows {
			rows = 1
		}
		for c, columns := 0, tileColumns; c < len(m[r]); c += columns {
			if len(m[r])-c < tileColumns {
				columns = 1
			}
			t := tile{row: r, column: c, rows: rows, columns: columns}
			for i, row := range m[r : r+rows] {
				for j, element := range row[c : c+columns] {
					t.factors[i][j] = simd.GaloisFieldMulMatrix(element, polynomial)
				}
			}
			tiles = append(tiles, t)
		}
	}
	return tiles
}

// apply sets out[r] to the sum of element (r, c) times in[c].
func (m mixer) apply(out, in [][]byte) {
	size := len(in[0])
	whole := size - size%vectorBytes
	for start := 0; start < whole; start += spanBytes {
		for i := range m {
			mixTile(&m[i], out, in, start, min(start+spanBytes, whole))
		}
	}
	if whole == size {
		return
	}
	padded := newMatrix(len(out)+len(in), vectorBytes)
	for c, shard := range in {
		copy(padded[len(out)+c], shard[whole:])
	}
	m.apply(padded[:len(out)], padded[len(out):])
	for r, shard := range out {
		copy(shard[whole:], padded[r])
	}
}

// mixAnyTile has a copy of mix for each shape, in which the loops over rows and columns are unrolled.
//
//lanes:compile mixTile
func mixAnyTile(t *tile, out, in [][]byte, start, end int) {
	out, in = out[t.row:], in[t.column:]
	switch {
	case t.rows == tileRows && t.columns == tileColumns:
		t.mix(out[:tileRows], in[:tileColumns], start, end)
	case t.rows == tileRows:
		t.mix(out[:tileRows], in[:1], start, end)
	case t.columns == tileColumns:
		t.mix(out[:1], in[:tileColumns], start, end)
	default:
		t.mix(out[:1], in[:1], start, end)
	}
}

// mix adds the tile's products to the vectors of out from start to end. The first tile of a row overwrites them.
func (t *tile) mix(out, in [][]byte, start, end int) {
	// No store can change these copies. So the bounds are checked, and without GFNI the tables are made, in front of the loop.
	var sources [tileColumns][]byte
	var targets [tileRows][]byte
	factors, first := t.factors, t.column == 0
	for c := range in {
		sources[c] = in[c][start:end]
	}
	for r := range out {
		targets[r] = out[r][start:end]
	}
	for i := 0; i+vectorBytes <= len(targets[0]); i += vectorBytes {
		var sums [tileRows]simd.U8x64
		for c := range in {
			v := simd.BlockLoad[simd.U8x64](sources[c], i)
			for r := range out {
				sums[r] = sums[r].Xor(simd.GaloisFieldAffineTransform(v, simd.Splat[simd.U64x8](factors[r][c]), 0))
			}
		}
		if !first {
			for r := range out {
				sums[r] = sums[r].Xor(simd.BlockLoad[simd.U8x64](targets[r], i))
			}
		}
		for r := range out {
			simd.BlockStore(targets[r], i, sums[r])
		}
	}
}
