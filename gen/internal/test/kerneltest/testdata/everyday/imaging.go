package everyday

//lanes:compile Gray
func gray(dst, rgba []uint8) {
	//lanes:simd
	for i := range dst {
		p := rgba[4*i : 4*i+3 : 4*i+3]
		dst[i] = uint8((77*int(p[0]) + 150*int(p[1]) + 29*int(p[2]) + 128) >> 8)
	}
}

type pixel struct{ r, g, b, a uint8 }

func lerp8(from, to, t uint8) uint8 {
	return uint8((uint32(from)*uint32(255-t) + uint32(to)*uint32(t) + 127) / 255)
}

//lanes:compile Over
func over(dst, src []pixel) {
	//lanes:simd
	for i, s := range src {
		switch d := dst[i]; s.a {
		case 0:
		case 255:
			dst[i] = s
		default:
			dst[i] = pixel{lerp8(d.r, s.r, s.a), lerp8(d.g, s.g, s.a), lerp8(d.b, s.b, s.a), max(d.a, s.a)}
		}
	}
}

func clamp8(v int) uint8 { return uint8(min(max(v, 0), 255)) }

//lanes:compile YUVToRGB
func yuvToRGB(rgb [][3]uint8, y, u, v []uint8) {
	//lanes:simd
	for i := range rgb {
		c, d, e := 298*(int(y[i])-16)+128, int(u[i/2])-128, int(v[i/2])-128
		rgb[i] = [3]uint8{clamp8((c + 409*e) >> 8), clamp8((c - 100*d - 208*e) >> 8), clamp8((c + 516*d) >> 8)}
	}
}

//lanes:compile Sobel
func sobel(dst, src []uint8, width, height int) {
	for y := 1; y < height-1; y++ {
		up, mid, down := src[(y-1)*width:], src[y*width:], src[(y+1)*width:]
		//lanes:simd
		for x := 1; x < width-1; x++ {
			gx := int(up[x+1]) - int(up[x-1]) + 2*(int(mid[x+1])-int(mid[x-1])) + int(down[x+1]) - int(down[x-1])
			gy := int(down[x-1]) - int(up[x-1]) + 2*(int(down[x])-int(up[x])) + int(down[x+1]) - int(up[x+1])
			dst[y*width+x] = clamp8(abs(gx) + abs(gy))
		}
	}
}

//lanes:compile BoxBlur
func boxBlur(dst, src []uint16, radius int) {
	//lanes:simd
	for x := range dst {
		sum := 0
		for k := -radius; k <= radius; k++ {
			sum += int(src[min(max(x+k, 0), len(src)-1)])
		}
		dst[x] = uint16(sum / (2*radius + 1))
	}
}

//lanes:compile Mirror
func mirror(row []uint32) {
	//lanes:simd
	for i := range len(row) / 2 {
		j := len(row) - 1 - i
		row[i], row[j] = row[j], row[i]
	}
}

//lanes:compile Transpose
func transpose(dst, src []float32, rows, cols int) {
	for r := range rows {
		//lanes:simd
		for c := range cols {
			dst[c*rows+r] = src[r*cols+c]
		}
	}
}

type plane struct {
	pix   []uint8
	level uint8
	above int
}

//lanes:compile Threshold
func threshold(p *plane) {
	above := 0
	//lanes:simd
	for i := range p.pix {
		if p.pix[i] > p.level {
			p.pix[i] = 255
			above++
		} else {
			p.pix[i] = 0
		}
	}
	p.above += above
}
