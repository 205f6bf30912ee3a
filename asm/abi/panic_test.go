package abi_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/asm/abi"
)

func TestPanicTextFillsInTwoNumbers(t *testing.T) {
	assert.PanicsWithError(t, "é 0% 1907 %d%", func() { abi.PanicText("é %d% %d %d%", 0, 1907) })
	assert.PanicsWithError(t, "18446744073709551615 -10", func() { abi.PanicText("%u %d", -1, -10) })
	assert.PanicsWithError(t, strconv.Itoa(math.MinInt), func() { abi.PanicText("%d", math.MinInt, 0) })
}
