package main

import (
	"math/rand/v2"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/lanes/lanes/bench/peers/libraries/bitmap"
)

// containerWords is the length of one of Roaring's bitmaps, which holds 65,536 values.
const containerWords = 1024

func init() {
	register(row{name: "Population count of an AND", unit: "words", sizes: [2]int{containerWords, 32 * containerWords}, prepare: countAnd})
}

func countAnd(n int) contest {
	a, b := randomWords(1, n), randomWords(2, n)
	x, y := roaring.FromDense(a, false), roaring.FromDense(b, false) // these share the words
	var ours, theirs uint64
	return contest{
		ours:  func() { ours = uint64(bitmap.CountAnd(a, b)) },
		peers: map[string]func(){"RoaringBitmap": func() { theirs = x.AndCardinality(y) }},
		check: func() error { return same([]uint64{ours}, []uint64{theirs}) },
	}
}

func randomWords(seed uint64, n int) []uint64 {
	r, words := rand.New(rand.NewPCG(seed, 0)), make([]uint64, n)
	for i := range words {
		words[i] = r.Uint64()
	}
	return words
}
