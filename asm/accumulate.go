package asm

// Sums of floats have one order on every ISA, which the package comment gives. The counts are in bytes,
// so that both float types fill the same registers.
const (
	wideBytes   = 256
	narrowBytes = 32
)

// terms is one kind of sum. Its types hold nothing. The method takes a whole block, since Go does not inline it.
type terms[E any, T Number] interface {
	// add adds to each sums[j] the term of a[i+j] and b[i+j].
	add(sums []T, a, b []E, i int)
}

// accumulate returns the sum of the terms of a and b, which are equally long.
func accumulate[F terms[E, T], E any, T Number](a, b []E) T {
	var f F
	var sums [wideBytes / 4]T
	wide, narrow := wideBytes/sizeOf[T](), narrowBytes/sizeOf[T]()
	if len(a) >= wide {
		for i := 0; i+wide <= len(a); i += wide {
			f.add(sums[:wide], a, b, i)
		}
		fold(sums[:], wide/2)
		fold(sums[:], wide/4)
		fold(sums[:], wide/8)
	}
	for i := len(a) &^ (wide - 1); i+narrow <= len(a); i += narrow {
		f.add(sums[:narrow], a, b, i)
	}
	total := [1]T{foldAll(sums[:narrow])}
	for i := len(a) &^ (narrow - 1); i < len(a); i++ {
		f.add(total[:], a, b, i)
	}
	return total[0]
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
