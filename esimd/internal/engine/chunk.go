package engine

const (
	maxChunk        = 1 << 20 // items
	chunksPerWorker = 8
)

// chunk picks the box that an untiled range is cut into: long in X, of at most limit items,
// and small enough that uneven work evens out.
func chunk(global [3]int, workers, limit int) [3]int {
	total := volume(global)
	items := total
	if workers > 1 {
		items = ceilDiv(total, workers*chunksPerWorker)
	}
	items = min(items, limit)
	// Whole vectors are worth a coarser cut, but a few items may each be long: every worker gets two chunks.
	for _, grain := range [...]int{256, 32, 8} {
		if grain <= limit && total >= 2*workers*grain {
			items = max(items, grain)
			if items < global[0] {
				items &^= grain - 1
			}
			break
		}
	}
	return boxOf(global, items)
}

// boxOf returns a box of at most so many items that is as long in X as it can be.
func boxOf(global [3]int, items int) [3]int {
	var box [3]int
	for d, size := range global {
		box[d] = min(items, size)
		items = quotient(items, box[d])
	}
	return box
}

// ceilDiv divides a positive n, rounding up, without overflow.
func ceilDiv(n, d int) int { return quotient(n-1, d) + 1 }

// quotient is n/d for n >= 0 and d > 0. Most dimensions of most launches are 1, and a launch is short enough for divisions to show.
func quotient(n, d int) int {
	switch {
	case d == 1:
		return n
	case n < d:
		return 0
	}
	return n / d
}
