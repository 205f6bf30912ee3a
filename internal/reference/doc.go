// Package reference holds kernels that exercise what programs for HCC, SYCL, ESIMD and syclcompat rely on.
// Its tests check them against those systems' rules.
//
// The kernels keep to the Go that compiles, and all take an item and two arguments, so one driver launches them.
package reference
