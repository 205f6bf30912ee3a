//go:build !race

package engine

// pollsPerRound take about 1.5 µs.
const pollsPerRound = 1000
