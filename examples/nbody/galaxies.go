package main

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
)

// galaxies returns two spinning discs of n bodies in all, about to pass each other. The first body of each is its core.
func galaxies(n int) ([]body, []vector) {
	const coreMass, discMass = 0.4, 0.1
	random := rand.New(rand.NewPCG(1, 2))
	bodies, velocities := make([]body, n), make([]vector, n)
	for i := range bodies {
		side, mass, radius, speed := float64(i%2*2-1), coreMass, 0.0, 0.0
		if i >= 2 {
			share := random.Float64() // of the disc's mass, inside this orbit
			mass, radius = 2*discMass/float64(n), 0.1+0.5*share
			speed = math.Sqrt((coreMass + share*discMass) / radius)
		}
		sin, cos := math.Sincos(2 * math.Pi * random.Float64())
		bodies[i] = body{float32(side + radius*cos), float32(0.7*side + radius*sin), float32(0.01 * random.NormFloat64()), float32(mass)}
		velocities[i] = vector{float32(-0.35*side - speed*sin), float32(speed * cos), 0}
	}
	return bodies, velocities
}

// develop turns the counts of a square exposure into a picture, from black through blue to white.
func develop(counts []uint32, side int) image.Image {
	var total, lit float64
	for _, count := range counts {
		total, lit = total+float64(count), lit+float64(min(count, 1))
	}
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	for i, count := range counts {
		light := 1 - math.Exp(-float64(count)*lit/max(total, 1))
		shade := func(gamma float64) uint8 { return uint8(255 * math.Pow(light, gamma)) }
		picture.SetRGBA(i%side, i/side, color.RGBA{shade(1.6), shade(1.1), shade(0.6), 255})
	}
	return picture
}
