package main

const overview = `Lanes compiles marked Go functions to vector assembly.

usage: go tool lanes <command> [arguments]

	gen [-check] [packages]   write the generated files, or only check them
	explain [packages]        show what becomes of each loop and kernel, and why
	scan [packages]           list the functions that would gain from a directive
	info                      show the instruction sets that this CPU can run
	version                   show the version of Lanes
	help <command>            say more about a command

Mark a function, run "go generate", and call the twin, Saxpy:

	//go:generate go tool lanes gen

	//lanes:compile Saxpy
	func saxpy(a float32, x, y []float32) {
		for i := range x {
			y[i] += a * x[i]
		}
	}

Commit the generated zlanes* files. "go test" fails once they are stale, and
"go test -tags lanescheck" compares each call of a twin with its source.
To add nothing to go.mod, generate with
"go run github.com/lanes/lanes/cmd/lanes@latest gen -standalone".
`

var usages = map[string]string{
	"gen": `usage: go tool lanes gen [-check] [-standalone] [packages]

Gen compiles each marked function in the packages (default ".") for every
instruction set, and writes its twin to files named zlanes*. Commit them.
It removes generated files whose source is gone. After an error, which it
prints as file:line:column and a reason, it changes nothing and exits with 1.
A folder or a Go file stands for its package.

	-check        write nothing; name what is out of date, and exit with 1 if anything is
	-standalone   write files that import only the standard library and build with
	              Go 1.21, so that go.mod needs nothing. The package cannot import simd
	              or esimd. Later runs keep the choice, until -standalone=false.

Directives:

	//lanes:compile Name [fast] [gpu] [T=type,type,...]
		In a function's doc comment. Name is the twin to generate. With fast,
		float arithmetic may be fused and reordered. With gpu, a work-item kernel
		also runs on NVIDIA GPUs. A generic function needs a list of types for
		each type parameter; other types run the source, unless they are numbers
		that are held as a listed one is.
		If the first parameter is an esimd.Item, the function is a work-item kernel,
		and the twin takes a context, a queue and a range in its place.

	//lanes:simd [N]
		Directly above a counted loop, whose iterations go across the lanes.
		N, a power of two up to 256, asks for so many lanes; 1 keeps a loop scalar.
		A loop without a mark is vectorised if that keeps its results and pays.

Build tags, for programs that call twins:

	purego       twins run their Go source
	lanescheck   each call also runs the source on a copy, and panics if they differ
	             (not with -standalone)
`,
	"explain": `usage: go tool lanes explain [-json] [packages]

Explain compiles the marked functions in the packages (default ".") and writes
no file. For each function, instruction set and loop or kernel it prints the
number of lanes and the predicted gain, or why the loop stays scalar. It lists
what costs time there (gathers, scatters, checks left in the loop, register
spills), with its position and what to change.

	-json   print the same as JSON
`,
	"scan": `usage: go tool lanes scan [-pgo profile] [packages]

Scan lists the functions in the packages (default ".") that would gain from a
directive, the greatest predicted gain first. For each it prints the directive
to write, the loops that gain, and whether it needs fast. It takes any package
that the go command finds, such as std or a dependency, and changes nothing.

	-pgo profile   rank by the time saved in a CPU profile, such as
	               "go test -cpuprofile" writes
`,
	"info": `usage: go tool lanes info

Info prints the instruction sets that this CPU can run, and the one that twins
use: the best, unless LANES_ISA names another (purego, avx2, avx512 or neon).
It exits with 1 if LANES_ISA is unknown or not available.
`,
	"version": `usage: go tool lanes version

Version prints the version of Lanes, and of the Go that built it.
`,
}
