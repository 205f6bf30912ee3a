package stdmodel

// Chunk is slices.Chunk, for an n of 1 or more. The last part has a call of its own, so that all in the loop have one length.
func Chunk[S ~[]E, E any](s S, n int) func(func(S) bool) {
	return func(yield func(S) bool) {
		whole := len(s) / n
		for k := range whole {
			if !yield(s[k*n:][:n:n]) {
				return
			}
		}
		if whole*n < len(s) {
			yield(s[whole*n : len(s) : len(s)])
		}
	}
}
