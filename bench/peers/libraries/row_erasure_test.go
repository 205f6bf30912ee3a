package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/internal/isatest"
)

func TestParityIsTheLibrarysForOtherCodes(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for _, c := range []struct{ data, parity, size int }{{1, 1, 1}, {4, 1, 100}, {6, 3, 1000}, {17, 5, 333}, {200, 56, 65}} {
			assert.NoError(t, encodeShards(c.data, c.parity, c.size).check(), "%+v", c)
		}
	})
}
