package main

import (
	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/simd/vmath"
)

//go:generate go tool lanes gen

const (
	groupSize = 128
	softening = 0.02 // keeps close bodies from flinging each other away
)

type body struct{ x, y, z, mass float32 }

type vector struct{ x, y, z float32 }

// advance moves each body on by the time dt. A group reads the other bodies through local memory, a tile at a time.
//
// Each product is converted before it is added, so that Go fuses none, and every device gives the same bits.
//
//lanes:compile Advance gpu
func advance(it esimd.Item, next, now []body, velocities []vector, dt float32) {
	tile := esimd.Local[[groupSize]body](it)
	i, size := it.GlobalID().X, it.TileDim().X
	own := now[i]
	var pull vector
	for first := 0; first < len(now); first += size {
		if j := first + it.LocalID().X; j < len(now) {
			tile[it.LocalID().X] = now[j]
		}
		it.Barrier()
		for j := range min(size, len(now)-first) {
			other := tile[j]
			dx, dy, dz := other.x-own.x, other.y-own.y, other.z-own.z
			squared := float32(dx*dx) + float32(dy*dy) + float32(dz*dz) + softening*softening
			pull = pull.plus(vector{dx, dy, dz}, other.mass/(squared*vmath.Sqrt(squared)))
		}
		it.Barrier()
	}
	v := velocities[i].plus(pull, dt)
	at := vector{own.x, own.y, own.z}.plus(v, dt)
	velocities[i], next[i] = v, body{at.x, at.y, at.z, own.mass}
}

func (v vector) plus(w vector, scale float32) vector {
	return vector{v.x + float32(w.x*scale), v.y + float32(w.y*scale), v.z + float32(w.z*scale)}
}

// expose counts the bodies over each pixel of a square picture, which reaches so far from the origin.
//
//lanes:compile Expose gpu
func expose(it esimd.Item, counts []uint32, bodies []body, side int, reach float32) {
	b := bodies[it.GlobalID().X]
	x, y := (b.x+reach)/(2*reach), (reach-b.y)/(2*reach)
	if x >= 0 && x < 1 && y >= 0 && y < 1 {
		esimd.AtomicAdd(&counts[int(y*float32(side))*side+int(x*float32(side))], 1)
	}
}
