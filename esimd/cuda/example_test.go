package cuda_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/cuda"
)

// A program takes the GPU if there is one, and makes the same calls on either queue.
// Between Write and Read it would pass the buffer to a launcher such as SaxpyOn.
func ExampleNewQueue() {
	q, err := cuda.NewQueue(0)
	if errors.Is(err, cuda.ErrNoDriver) || errors.Is(err, cuda.ErrNoDevice) {
		q, err = esimd.NewQueue(), nil
	}
	if err != nil {
		log.Fatal(err)
	}
	buffer, err := esimd.NewBuffer[float32](q, 4)
	if err != nil {
		log.Fatal(err)
	}
	ctx, middle := context.Background(), make([]float32, 2)
	err = errors.Join(buffer.Write(ctx, []float32{1, 2, 3, 4}), buffer.Slice(1, 3).Read(ctx, middle), q.Close())
	fmt.Println(middle, err)
	// Output: [2 3] <nil>
}
