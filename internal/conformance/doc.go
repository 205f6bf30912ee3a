// Package conformance holds kernels that exercise what programs for HCC, SYCL, ESIMD and syclcompat rely on.
// Its tests check them against those systems' rules.
//
// All take an item and two arguments, so one driver launches them. Here they run uncompiled;
// TestReferencePrograms in gen/internal/test/kerneltest compiles a copy and runs the same tests on each instruction set,
// and TestReferenceProgramsOnGPU on a GPU.
package conformance
