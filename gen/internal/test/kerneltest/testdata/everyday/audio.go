package everyday

import (
	"math"
	"math/bits"

	"github.com/lanes/lanes/simd/vmath"
)

//lanes:compile MixPCM
func mixPCM(dst, a, b []int16, gain int32) {
	//lanes:simd
	for i := range dst {
		v := int32(a[i]) + int32(b[i])*gain>>8
		if v > math.MaxInt16 {
			v = math.MaxInt16
		} else if v < math.MinInt16 {
			v = math.MinInt16
		}
		dst[i] = int16(v)
	}
}

//lanes:compile Downmix
func downmix(mono []float32, stereo []int16) {
	//lanes:simd
	for i := range mono {
		mono[i] = (float32(stereo[2*i]) + float32(stereo[2*i+1])) / 65536
	}
}

//lanes:compile ToPCM24
func toPCM24(dst []byte, samples []float64) {
	//lanes:simd
	for i, s := range samples {
		v := int32(math.Round(max(-1, min(1, s)) * 8388607))
		dst[3*i], dst[3*i+1], dst[3*i+2] = byte(v), byte(v>>8), byte(v>>16)
	}
}

//lanes:compile MuLaw
func muLaw(dst []byte, pcm []int16) {
	//lanes:simd
	for i, s := range pcm {
		v, sign := int(s), 0
		if v < 0 {
			v, sign = -v, 0x80
		}
		v = min(v, 32635) + 132
		exponent := bits.Len(uint(v)) - 8
		dst[i] = ^byte(sign | exponent<<4 | v>>(exponent+3)&15)
	}
}

//lanes:compile FIR
func fir(out, in, taps []float32) {
	//lanes:simd
	for i := range out {
		var acc float32
		for k, tap := range taps {
			acc += float32(tap * in[i+k])
		}
		out[i] = acc
	}
}

//lanes:compile Resample
func resample(out, in []float32, ratio float64) {
	//lanes:simd
	for i := range out {
		pos := float64(float64(i) * ratio)
		j := int(pos)
		frac := float32(pos - float64(j))
		out[i] = in[j] + float32(frac*(in[j+1]-in[j]))
	}
}

//lanes:compile HannWindow
func hannWindow(frame []float32) {
	step := 2 * math.Pi / float32(len(frame))
	//lanes:simd
	for i := range frame {
		frame[i] *= (1 - vmath.Cos(float32(step*float32(i)))) / 2
	}
}

//lanes:compile MixChannels
func mixChannels(out []float32, channels [][]float32) {
	clear(out)
	for _, channel := range channels {
		//lanes:simd
		for i, s := range channel {
			out[i] += s
		}
	}
}

//lanes:compile ZeroCrossings
func zeroCrossings(x []float32) (n int) {
	//lanes:simd
	for i := 1; i < len(x); i++ {
		if (x[i-1] < 0) != (x[i] < 0) {
			n++
		}
	}
	return n
}
