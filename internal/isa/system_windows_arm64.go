//go:build !purego && !race

package isa

import "syscall"

func (p armProbe) ask() bool {
	answer, _, _ := syscall.NewLazyDLL("kernel32.dll").NewProc("IsProcessorFeaturePresent").Call(p.number)
	return uint32(answer) != 0
}
