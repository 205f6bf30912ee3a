// Package kernels holds the benchmarks' kernels: natural Go loops with nothing added but directives,
// and work-group kernels written as for a GPU. They are not tuned for the compiler.
//
// A kernel is marked fast wherever that matters, because the compilers that it is compared with use fast math.
//
// It is no part of the API, and may change in any release.
package kernels

//go:generate go tool lanes gen
