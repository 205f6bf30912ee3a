package kernels

import "github.com/lanes/lanes/simd"

// small is a value in each small format.
type small struct {
	half   simd.Float16
	brain  simd.BFloat16
	tensor simd.TFloat32
}

type number interface{ float32 | float64 | int32 }

// decoded is 8 values of each format as float32, converted as vectors and one by one.
type decoded struct {
	half, brain, tensor simd.F32x8
	single              [8][3]float32
}

// decode converts every 16-bit encoding.
//
//lanes:compile Decode
func decode(dst []decoded) {
	for i := range dst {
		d, bits := &dst[i], simd.Iota[simd.U16x8](uint16(8*i), 1)
		wide := simd.Iota[simd.U32x8](uint32(8*i)*0x10001, 0x10001)
		d.half = simd.Convert[simd.F32x8](simd.BitCast[simd.X8[simd.Float16]](bits))
		d.brain = simd.Convert[simd.F32x8](simd.BitCast[simd.X8[simd.BFloat16]](bits))
		d.tensor = simd.Convert[simd.F32x8](simd.BitCast[simd.X8[simd.TFloat32]](wide))
		for k := range d.single {
			b := uint16(8*i + k)
			d.single[k] = [3]float32{
				simd.Float16FromBits(b).Float32(), simd.BFloat16FromBits(b).Float32(), simd.TFloat32FromBits(uint32(b) * 0x10001).Float32(),
			}
		}
	}
}

// encoded is 8 numbers in each format, converted as vectors and one by one.
type encoded struct {
	half   simd.X8[simd.Float16]
	brain  simd.X8[simd.BFloat16]
	tensor simd.X8[simd.TFloat32]
	single [8]small
	cut    simd.TFloat32
}

//lanes:compile Encode T=float32,float64,int32
func encode[T number](dst []encoded, src []T) {
	for i := range dst {
		d, v := &dst[i], simd.BlockLoad[simd.X8[T]](src, 8*i)
		d.half = simd.Convert[simd.X8[simd.Float16]](v)
		d.brain = simd.Convert[simd.X8[simd.BFloat16]](v)
		d.tensor = simd.Convert[simd.X8[simd.TFloat32]](v)
		d.cut = simd.TruncateTFloat32(float32(src[8*i+i%8]))
		for k, x := range src[8*i:][:8] {
			d.single[k] = small{simd.Cast[simd.Float16](x), simd.Cast[simd.BFloat16](x), simd.Cast[simd.TFloat32](x)}
		}
	}
}
