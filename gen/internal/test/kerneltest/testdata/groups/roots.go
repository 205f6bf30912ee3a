package groups

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/simd/vmath"
)

//lanes:compile OverRoots fast
func overRoots(it esimd.Item, out, in []float32, x float32) {
	out[it.GlobalID().X] = x / vmath.Sqrt(in[it.GlobalID().X])
}

//lanes:compile Pulls fast
func pulls(it esimd.Item, x, y, mass []float32, soft float32) {
	i := it.GlobalID().X
	inverse := 1 / vmath.Sqrt(x[i]*x[i]+y[i]*y[i]+soft)
	mass[i] = mass[i] * inverse * inverse * inverse
}
