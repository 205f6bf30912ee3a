//go:build !purego && !race

package isa

import "syscall"

func (p armProbe) ask() bool {
	value, _ := syscall.SysctlUint32(p.sysctl)
	return value != 0
}
