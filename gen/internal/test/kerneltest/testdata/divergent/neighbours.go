package divergent

//lanes:compile Interpolate T=uint8,int16,float32
func interpolate[T uint8 | int16 | float32](out, table []T, at []int32) {
	//lanes:simd
	for i, j := range at {
		j ^= j >> 20
		out[i] = table[j+1] - table[j]
	}
}

type point struct{ x, y, z float32 }

//lanes:compile Fields
func fields(out []float32, points []point, at []int) {
	//lanes:simd
	for i, j := range at {
		if p := &points[j]; i%3 != 0 {
			out[i] = p.x - p.y + p.z
		}
	}
}

// The element after 255 is element 0.
//
//lanes:compile WrappingIndex
func wrappingIndex(out, table []int32, at []uint8) {
	//lanes:simd
	for i, j := range at {
		out[i] = table[j] - table[j+1]
	}
}

// The element after 127 is element -128.
//
//lanes:compile WrappingOffset
func wrappingOffset(out, table []int32, at []int8) {
	//lanes:simd
	for i, j := range at {
		out[i] = table[128+int(j)] - table[128+int(j+1)]
	}
}
