// Package stdmodel holds plain Go that the compiler inlines in place of functions of the standard library: those of bytes and
// strings that end in assembly, and slices.Chunk. No program links it. It imports nothing, since a package that compares
// two strings need not either.
//
// The compiler leaves out the bounds checks of this package, so no index here may be out of range, whatever
// the arguments, and even if another goroutine changes their bytes.
package stdmodel
