package asm

import "github.com/lanes/lanes/internal/bulk"

// Convert sets dst[i] to src[i] as a U, by the rules of simd.Convert: integers wrap, a result that is a
// float is rounded to nearest, and a float becomes an integer by truncating and clamping, with NaN as 0.
//
// Compiled code converts int32 to and from every type but uint32, the floats to and from each other and int64,
// float32 to and from int16 and the 8-bit types, and int8 to int16. Most other pairs run as plain Go.
func Convert[U, T Number](dst []U, src []T) { bulk.Convert(dst, src) }
