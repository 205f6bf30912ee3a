// Package gputest gives tests a queue on a GPU.
package gputest

import (
	"errors"
	"os"
	"sync"
	"testing"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/cuda"
)

var shared = sync.OnceValues(func() (*esimd.Queue, error) { return cuda.NewQueue(0) })

// Queue returns the queue that a program's tests share. It skips the test if the machine has no GPU.
func Queue(t testing.TB) *esimd.Queue {
	t.Helper()
	q, err := shared()
	if errors.Is(err, cuda.ErrNoDriver) || errors.Is(err, cuda.ErrNoDevice) {
		t.Skip("this needs an NVIDIA GPU: ", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return q
}

// UnlessSaved skips a test that builds a program for a GPU if there is none, unless
// the environment variable saveVar says to keep the program for another machine.
func UnlessSaved(t testing.TB, saveVar string) {
	t.Helper()
	if os.Getenv(saveVar) == "" {
		Queue(t)
	}
}

// OnEach runs test on the CPU queue and then on the GPU.
func OnEach(t *testing.T, test func(*testing.T, *esimd.Queue)) {
	t.Helper()
	t.Run("cpu", func(t *testing.T) { test(t, esimd.Default()) })
	t.Run("gpu", func(t *testing.T) { test(t, Queue(t)) })
}
