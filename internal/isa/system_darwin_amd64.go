//go:build !purego && !race

package isa

import "syscall"

func savedState() uint32 {
	release, _ := syscall.Sysctl("kern.osrelease")
	offered, _ := syscall.SysctlUint32("hw.optional.avx512f")
	return savedByDarwin(xgetbv(), release, offered != 0)
}
