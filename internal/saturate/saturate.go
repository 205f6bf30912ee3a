// Package saturate converts floats to integers as simd.Convert does, for packages that cannot import simd.
// Compiled, each function is the target's own saturating conversion.
package saturate

import "math"

// Int32 truncates x and clamps it. NaN gives 0.
func Int32[T ~float32 | ~float64](x T) int32 { return truncate[int32](x, math.MinInt32) }

// Int64 truncates x and clamps it. NaN gives 0.
func Int64[T ~float32 | ~float64](x T) int64 { return truncate[int64](x, math.MinInt64) }

// truncate gives Go's own conversion only values that are in range.
func truncate[U int32 | int64, T ~float32 | ~float64](x T, least U) U {
	switch {
	case x >= -T(least):
		return ^least
	case x >= T(least):
		return U(x)
	case x < 0:
		return least
	}
	return 0
}
