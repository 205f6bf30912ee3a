// Package opcoverage holds the tests of package simd as the compiler sees it: that every operation,
// compiled, does what it does uncompiled, and that common ones take the instructions they should.
//
// By default each operation runs on a few vector types. To run the product of all operations and all
// element types, with lane counts taken in turn, for some counts, or for all (each takes a minute or more):
//
//	go test ./gen/internal/test/opcoverage -timeout 0 -lanes mixed
//	go test ./gen/internal/test/opcoverage -timeout 0 -lanes 3,16,48
//	go test ./gen/internal/test/opcoverage -timeout 0 -lanes all -arch arm64
//
// -kernels keeps the kernels that match an expression, such as 'Gather.*_int8x'.
package opcoverage
