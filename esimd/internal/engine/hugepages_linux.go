package engine

import (
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

// preferHugePages asks for them wherever memory covers a whole one. Many systems give them only on request,
// and a loop that walks along several rows of a large matrix runs about a fifth faster with them.
func preferHugePages(memory []byte) {
	skipped := int(-uintptr(unsafe.Pointer(unsafe.SliceData(memory))) % hugePage)
	if whole := (len(memory) - skipped) / hugePage * hugePage; whole > 0 {
		_ = syscall.Madvise(memory[skipped:][:whole], syscall.MADV_HUGEPAGE) // a kernel without them refuses, which changes nothing
	}
}
