//go:build linux || darwin

package guardpage

import "syscall"

// Enforced reports whether stray accesses fault on this system.
const Enforced = true

// mapFenced maps size bytes between two fences, which are whole pages unless size is 0.
// Pages that are never touched take no memory, however many there are.
func mapFenced(size, fence int) ([]byte, error) {
	mapping, err := syscall.Mmap(-1, 0, size+2*fence, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE|syscall.MAP_NORESERVE)
	if err != nil || size == 0 {
		return mapping, err
	}
	return mapping, syscall.Mprotect(mapping[fence:fence+size], syscall.PROT_READ|syscall.PROT_WRITE)
}

func unmap(mapping []byte) error { return syscall.Munmap(mapping) }
