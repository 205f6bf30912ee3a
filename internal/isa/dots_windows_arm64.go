//go:build !purego && !race

package isa

import "syscall"

func hasDotProduct() bool {
	const dotProduct = 43 // PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE
	present, _, _ := syscall.NewLazyDLL("kernel32.dll").NewProc("IsProcessorFeaturePresent").Call(dotProduct)
	return uint32(present) != 0
}
