//go:build race

package engine

// pollsPerRound is lower under the race detector, which makes each atomic load tens of times as slow.
const pollsPerRound = 32
