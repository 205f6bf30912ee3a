package main

import (
	"fmt"
	"math/rand/v2"
)

// A row is one job. Each is a file that calls register from its init.
type row struct {
	name    string
	unit    string // what the sizes count
	sizes   [2]int // small and large
	prepare func(size int) contest
}

// A contest is a job with its operands.
type contest struct {
	ours  func()
	peers map[string]func() // by the library's name; the fastest counts
	check func() error      // compares the results, after one call of each
}

var rows []row

func register(r row) { rows = append(rows, r) }

// checked prepares a contest in which all sides agree.
func (r row) checked(size int) (contest, error) {
	c := r.prepare(size)
	c.ours()
	for _, call := range c.peers {
		call()
	}
	if err := c.check(); err != nil {
		return c, fmt.Errorf("%s, %d %s: %w", r.name, size, r.unit, err)
	}
	return c, nil
}

// same reports the first difference between two results.
func same[T comparable](ours, theirs []T) error {
	if len(ours) != len(theirs) {
		return fmt.Errorf("we have %d elements, and the library has %d", len(ours), len(theirs))
	}
	for i := range ours {
		if ours[i] != theirs[i] {
			return fmt.Errorf("element %d is %v, and the library has %v", i, ours[i], theirs[i])
		}
	}
	return nil
}

// randomBytes returns the same bytes for the same seed.
func randomBytes(seed byte, n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data) // never fails
	return data
}
