//go:build linux || darwin

package guard

import "syscall"

// Enforced reports whether stray accesses fault on this system.
const Enforced = true

func mapFenced(size, page int) ([]byte, error) {
	mapping, err := syscall.Mmap(-1, 0, size+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return nil, err
	}
	return mapping, syscall.Mprotect(mapping[page:page+size], syscall.PROT_READ|syscall.PROT_WRITE)
}

func unmap(mapping []byte) error { return syscall.Munmap(mapping) }
