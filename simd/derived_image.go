package simd

// Surface describes a slice as a picture: cell (x, y) is element y*Pitch + x, for x below Width
// and y below Height. All three count elements.
type Surface struct{ Width, Height, Pitch int }

// BlockLoad2D returns the block of src whose top left cell is (x, y), row by row. Row is the
// type of one row, so BlockLoad2D[F32x32, F32x8] reads 4 rows of 8. Cells outside the surface
// read as zero; a cell inside it but beyond src panics.
func BlockLoad2D[V Vec[T, N], Row Vec[T, M], T Elem, N, M Lanes[T]](src []T, s Surface, x, y int) V {
	var v Vec[T, N]
	var zero Vec[T, M]
	width := zero.Len()
	skip, count := clipRow(s, x, width)
	for r := range blockRows("simd.BlockLoad2D", v.Len(), width) {
		row, at := zero, (y+r)*s.Pitch+x+skip
		if y+r >= 0 && y+r < s.Height {
			if count == width {
				row = BlockLoad[Vec[T, M]](src, at)
			} else if count > 0 {
				row = Slide(zero, LoadMasked(src[at:], FirstN(count, width), zero), width-skip)
			}
		}
		SetSelect(&v, r*width, 1, row)
	}
	return V(v)
}

// BlockStore2D writes v, row by row, to the block of dst whose top left cell is (x, y). Row is
// the type of one row. Cells outside the surface are dropped; a cell inside it but beyond dst panics.
func BlockStore2D[Row Vec[T, M], T Elem, M, N Lanes[T]](dst []T, s Surface, x, y int, v Vec[T, N]) {
	var zero Vec[T, M]
	width := zero.Len()
	skip, count := clipRow(s, x, width)
	for r := range blockRows("simd.BlockStore2D", v.Len(), width) {
		row, at := Select[Vec[T, M]](v, r*width, 1), (y+r)*s.Pitch+x+skip
		if y+r >= 0 && y+r < s.Height {
			if count == width {
				BlockStore(dst, at, row)
			} else if count > 0 {
				StoreMasked(dst[at:], Slide(row, zero, skip), FirstN(count, width))
			}
		}
	}
}

// clipRow returns how many of the width cells from column x on lie left of the surface,
// and how many lie on it.
func clipRow(s Surface, x, width int) (skip, count int) {
	if x <= -width || x >= s.Width {
		return 0, 0
	}
	skip = max(-x, 0)
	return skip, min(width-skip, s.Width-(x+skip))
}

// GatherRGBA reads a pixel of four adjacent elements for each lane that m sets: r[i] is
// src[index[i]], g[i] is src[index[i]+1], and so on. The other lanes are zero.
// For fewer channels, gather channel c from src[c:].
func GatherRGBA[V Vec[T, N], T Elem, N Lanes[T], I Integer, M Lanes[I]](src []T, index Vec[I, M], m Mask) (r, g, b, a V) {
	var zero Vec[T, N]
	r = V(GatherMasked(src, index, m, zero))
	g = V(GatherMasked(channel(src, 1), index, m, zero))
	b = V(GatherMasked(channel(src, 2), index, m, zero))
	a = V(GatherMasked(channel(src, 3), index, m, zero))
	return r, g, b, a
}

// ScatterRGBA writes the pixels that GatherRGBA reads. Of lanes with the same index the highest
// wins; where pixels overlap in part, the earlier channel does. If a pixel does not fit, nothing
// is written.
func ScatterRGBA[T Elem, I Integer, M Lanes[I], N Lanes[T]](dst []T, index Vec[I, M], r, g, b, a Vec[T, N], m Mask) {
	// Alpha goes first: where it fits, the rest does.
	ScatterMasked(channel(dst, 3), index, a, m)
	ScatterMasked(channel(dst, 2), index, b, m)
	ScatterMasked(channel(dst, 1), index, g, m)
	ScatterMasked(dst, index, r, m)
}

// channel is s[c:], but never panics: with no lane active, s may be empty.
func channel[T Elem](s []T, c int) []T { return s[min(c, len(s)):] }
