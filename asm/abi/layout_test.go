package abi_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/asm/abi"
)

func TestFits(t *testing.T) {
	type row struct{ A, B int16 }
	type table struct {
		row
		Rows *[]row
	}
	path := []string{"Rows", "*", "*", "B"}
	assert.True(t, abi.Fits(new(table), abi.Part{Path: path, Kind: reflect.Int16, Offset: 2, Size: 2}, abi.Part{Path: path[:3], Kind: reflect.Struct}))
	for name, part := range map[string]abi.Part{
		"kind":     {Path: path, Kind: reflect.Uint16, Offset: 2},
		"offset":   {Path: path, Kind: reflect.Int16},
		"size":     {Path: path[:3], Kind: reflect.Struct, Size: 6},
		"missing":  {Path: []string{"C"}, Kind: reflect.Int16},
		"promoted": {Path: []string{"A"}, Kind: reflect.Int16},
		"deeper":   {Path: []string{"row", "A", "*"}, Kind: reflect.Int16},
	} {
		assert.False(t, abi.Fits(new(table), part), name)
	}
}
