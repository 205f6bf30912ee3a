module github.com/lanes/lanes/bench/peers

go 1.26.0

require (
	github.com/klauspost/cpuid/v2 v2.4.2
	github.com/lanes/lanes v0.0.0
)

require (
	golang.org/x/sys v0.51.0 // indirect
)

replace github.com/lanes/lanes => ../..
