package esimd_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/lanes/lanes/esimd"
)

func ExampleQueue_ParallelFor() {
	table := make([]int, 3*2)
	err := esimd.Default().ParallelFor(context.Background(), esimd.Over(3, 2), func(it esimd.Item) {
		id := it.GlobalID()
		table[it.GlobalLinearID()] = 10*id.Y + id.X
	})
	fmt.Println(table, err)
	// Output: [0 1 2 10 11 12] <nil>
}

// Each group reverses its part of a text. The last group is smaller.
func ExampleLocal() {
	text := []byte("abcdefghij")
	err := esimd.Default().ParallelFor(context.Background(), esimd.Over(len(text)).Tile(4), func(it esimd.Item) {
		tile := esimd.Local[[4]byte](it)
		i, l := it.GlobalID().X, it.LocalID().X
		tile[l] = text[i]
		it.Barrier()
		text[i] = tile[it.TileDim().X-1-l]
	})
	fmt.Println(string(text), err)
	// Output: dcbahgfeji <nil>
}

// A group adds up its items, and one of them adds that to the total.
func ExampleReduce() {
	var total int
	err := esimd.Default().ParallelFor(context.Background(), esimd.Over(1000).Tile(64), func(it esimd.Item) {
		sum := esimd.Reduce(it.Group(), it.GlobalID().X, esimd.Sum)
		if it.LocalID().X == 0 {
			esimd.AtomicAdd(&total, sum)
		}
	})
	fmt.Println(total, err)
	// Output: 499500 <nil>
}

func ExampleSpecConst() {
	gain := esimd.NewSpecConst(1.0)
	for _, r := range []esimd.Range{esimd.Over(1).With(gain.Set(2.5)), esimd.Over(1)} {
		var seen float64
		err := esimd.Default().ParallelFor(context.Background(), r, func(it esimd.Item) { seen = gain.Get(it) })
		fmt.Println(seen, err)
	}
	// Output:
	// 2.5 <nil>
	// 1 <nil>
}

func ExampleKernelError() {
	short := make([]int, 3)
	fmt.Println(esimd.Default().ParallelFor(context.Background(), esimd.Over(4), func(it esimd.Item) {
		short[it.GlobalID().X] = 1
	}))
	// Output: esimd: work-item {3 0 0} panicked: runtime error: index out of range [3] with length 3
}

// A buffer stays on its queue's device between launches. Slice gives a view of a part.
func ExampleBuffer() {
	buffer, err := esimd.NewBuffer[int32](esimd.Default(), 4)
	if err != nil {
		log.Fatal(err)
	}
	ctx, all := context.Background(), make([]int32, 4)
	err = errors.Join(buffer.Slice(1, 3).Write(ctx, []int32{7, 8}), buffer.Read(ctx, all), buffer.Close())
	fmt.Println(all, err)
	// Output: [0 7 8 0] <nil>
}
