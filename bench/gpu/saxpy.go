package main

import "github.com/lanes/lanes/esimd"

//go:generate go tool lanes gen

//lanes:compile Saxpy fast gpu
func saxpy(it esimd.Item, a float32, x, y []float32) {
	i := it.GlobalID().X
	y[i] += a * x[i]
}
