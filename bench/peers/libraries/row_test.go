package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/internal/isatest"
)

func TestRowsAgreeWithTheLibraries(t *testing.T) {
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			isatest.Each(t, func(t *testing.T) {
				for _, size := range r.sizes {
					_, err := r.checked(size)
					assert.NoError(t, err)
				}
			})
		})
	}
}

func TestSameNamesTheDifference(t *testing.T) {
	assert.NoError(t, same([]int{1, 2}, []int{1, 2}))
	assert.EqualError(t, same([]int{1, 2}, []int{1, 3}), "element 1 is 2, and the library has 3")
	assert.EqualError(t, same([]int{1}, []int{1, 3}), "we have 1 elements, and the library has 2")
}
