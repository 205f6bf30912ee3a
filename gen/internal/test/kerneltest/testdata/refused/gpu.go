package refused

import "github.com/lanes/lanes/esimd"

// Refused: gpu needs a loop with //lanes:parallel
//
//lanes:compile PlainOnGPU gpu
func plainOnGPU(x []int) { clear(x) }

// Refused: a GPU cannot follow a slice
//
//lanes:compile NestedOnGPU gpu
func nestedOnGPU(it esimd.Item, rows [][]int) { rows[it.GlobalID().Y][it.GlobalID().X]++ }

type labelled struct {
	label string
	count int
}

// Refused: cannot write to counts, which also holds pointers
//
//lanes:compile PointersOnGPU gpu
func pointersOnGPU(it esimd.Item, counts []labelled) { counts[it.GlobalID().X].count++ }

// TakenOn has the name of a launcher.
func TakenOn() {}

// Refused: the twin's name TakenOn is taken
//
//lanes:compile Taken gpu
func taken(esimd.Item) {}
