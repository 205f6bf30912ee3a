package main

import (
	"github.com/RoaringBitmap/roaring/v2"

	"github.com/lanes/lanes/bench/peers/libraries/bitmap"
)

func init() {
	register(row{name: "Bitmap to array", unit: "words", sizes: [2]int{containerWords, 32 * containerWords}, prepare: toArray})
}

// toArray has stretches in which an eighth, a quarter, half and three quarters of the bits are set.
func toArray(n int) contest {
	const stretch = containerWords / 4
	words, a, b := randomWords(1, n), randomWords(2, n), randomWords(3, n)
	for i, w := range words {
		words[i] = [...]uint64{w & a[i] & b[i], w & a[i], w, w | a[i]}[i/stretch%4]
	}
	set := roaring.FromDense(words, false)
	ours, theirs := make([]uint32, set.GetCardinality()), make([]uint32, set.GetCardinality())
	var count int
	return contest{
		ours:  func() { count = bitmap.ToArray(ours, words) },
		peers: map[string]func(){"RoaringBitmap": func() { set.ToExistingArray(&theirs) }},
		check: func() error { return same(ours[:count], theirs) },
	}
}
