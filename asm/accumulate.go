package asm

// Sums of floats have one order on every ISA, which the package comment gives. The counts are in bytes,
// so that both float types fill the same registers.
const (
	wideBytes   = 256
	narrowBytes = 32
)

// term is what a sum adds for each pair of elements. Its types hold nothing.
type term[E any, T Number] interface{ of(x, y E) T }

// accumulate returns the sum of the terms of a and b, which are equally long.
func accumulate[F term[E, T], E any, T Number](a, b []E) T {
	var f F
	var sums [wideBytes / 4]T
	wide, narrow := wideBytes/sizeOf[T](), narrowBytes/sizeOf[T]()
	if len(a) >= wide {
		for i := 0; i+wide <= len(a); i += wide {
			addTerms(f, sums[:wide], a, b, i)
		}
		fold(sums[:], wide/2)
		fold(sums[:], wide/4)
		fold(sums[:], wide/8)
	}
	for i := len(a) &^ (wide - 1); i+narrow <= len(a); i += narrow {
		addTerms(f, sums[:narrow], a, b, i)
	}
	total := foldAll(sums[:narrow])
	for i := len(a) &^ (narrow - 1); i < len(a); i++ {
		total += f.of(a[i], b[i])
	}
	return total
}

func addTerms[F term[E, T], E any, T Number](f F, sums []T, a, b []E, i int) {
	//lanes:simd
	for j := range sums {
		sums[j] += f.of(a[i+j], b[i+j])
	}
}

// fold adds the second n sums to the first n.
func fold[T Number](sums []T, n int) {
	//lanes:simd
	for j := range n {
		sums[j] += sums[n+j]
	}
}

// foldAll returns the total of up to 16 sums.
func foldAll[T Number](sums []T) T {
	fold(sums, len(sums)/2)
	fold(sums, len(sums)/4)
	fold(sums, len(sums)/8)
	fold(sums, len(sums)/16)
	return sums[0]
}
