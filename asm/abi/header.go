package abi

import "unsafe"

// Header has the layout of a slice. A string and a pointer are its first fields.
type Header struct {
	Data     unsafe.Pointer
	Len, Cap int
}
