package abi_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/asm/abi"
)

func TestKindOf(t *testing.T) {
	assert.Equal(t,
		[]abi.Kind{abi.Int8, abi.Int16, abi.Int32, abi.Int64, abi.Uint8, abi.Uint16, abi.Uint32, abi.Uint64, abi.Float32, abi.Float64},
		[]abi.Kind{
			abi.KindOf[int8](), abi.KindOf[int16](), abi.KindOf[int32](), abi.KindOf[time.Duration](), abi.KindOf[uint8](),
			abi.KindOf[uint16](), abi.KindOf[uint32](), abi.KindOf[uint64](), abi.KindOf[float32](), abi.KindOf[float64](),
		})
}
