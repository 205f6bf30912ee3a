// Package esimd runs a kernel once for each work-item of a 1-D to 3-D range, on all cores,
// in the manner of SYCL, HCC and CUDA.
//
//	err := esimd.Default().ParallelFor(ctx, esimd.Over(len(y)), func(it esimd.Item) {
//		i := it.GlobalID().X
//		y[i] += a * x[i]
//	})
//
// [Queue.ParallelFor] takes any Go function and runs it as it is. For speed, mark a top-level kernel with
// //lanes:compile and call the launcher that "go tool lanes gen" writes for it: the results are the same.
//
// # Ranges
//
// [Over] counts items and [Grid] counts groups. X is the fastest dimension everywhere; only [NDRange] takes its
// sizes in SYCL's and HCC's order. Items run in no particular order, and one must never wait for another
// except at a barrier or collective.
//
// # Groups
//
// [Range.Tile] puts items into groups. A group shares local memory ([Local], [LocalSlice]), and its items meet at
// barriers ([Item.Barrier]) and collectives ([Reduce], [InclusiveScan], [Broadcast], [Shuffle], [Any], [AsyncCopyIn]).
// Each 32 consecutive items of a group are a sub-group, with barriers and collectives of its own.
// Groups communicate only through atomics ([AtomicAdd]). Under "go test -race", a missing barrier is reported as a data race.
//
// # Errors
//
// A launch returns once none of its items is running. It reports the first of: a bad range ([ErrInvalidRange]),
// a panic ([KernelError]), a barrier that only some items reach ([ErrBarrierDivergence]), or its context's error.
// Items that had not started by then never run. The queue works as before.
package esimd
