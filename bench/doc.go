// Package bench times compiled kernels on each instruction set of this CPU, beside plain Go:
//
//	go test -bench . ./bench
//
// Sub-benchmarks are named isa=NAME, so that "benchstat -col /isa" compares them.
// The module in the folder peers compares the same kernels with other compilers and libraries.
package bench
