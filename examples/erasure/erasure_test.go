package erasure

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/isatest"
)

func encoded(t testing.TB, data, parity, size int) (*Code, [][]byte) {
	code, err := New(data, parity)
	require.NoError(t, err)
	shards, random := newMatrix(data+parity, size), rand.NewChaCha8([32]byte{})
	for _, shard := range shards {
		_, _ = random.Read(shard) // it never fails
	}
	require.NoError(t, code.Encode(shards))
	return code, shards
}

// interpolate returns the values at x of the polynomials that have the value points[i] at each i, by Lagrange's formula.
func interpolate(points [][]byte, x byte) []byte {
	values := make([]byte, len(points[0]))
	for i, point := range points {
		weight := byte(1)
		for j := range points {
			if j != i {
				weight = product(weight, product(x^byte(j), reciprocal(byte(i^j))))
			}
		}
		addMultiple(values, weight, point)
	}
	return values
}

func TestShardsAreValuesOfOnePolynomial(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for _, c := range []struct{ data, parity, size int }{
			{10, 4, 1000}, {1, 1, 1}, {3, 0, 64}, {4, 2, 63}, {17, 9, 129}, {6, 5, spanBytes + 65}, {5, 251, 64},
		} {
			_, shards := encoded(t, c.data, c.parity, c.size)
			for i := c.data; i < len(shards); i++ {
				require.Equal(t, interpolate(shards[:c.data], byte(i)), shards[i], "%+v: shard %d", c, i)
			}
		}
	})
}

func TestSurvivesEveryLoss(t *testing.T) {
	const data, parity = 5, 4
	isatest.Each(t, func(t *testing.T) {
		code, whole := encoded(t, data, parity, 70)
		for lost := range uint(1 << (data + parity)) {
			shards := slices.Clone(whole)
			for i := range shards {
				if lost>>i&1 != 0 {
					shards[i] = nil
				}
			}
			err := code.Reconstruct(shards)
			if bits.OnesCount(lost) > parity {
				require.ErrorIs(t, err, ErrTooFewShards)
				continue
			}
			require.NoError(t, err)
			require.Equal(t, whole, shards, "lost %b", lost)
		}
	})
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range [][2]int{{0, 1}, {1, -1}, {200, 57}} {
		_, err := New(c[0], c[1])
		assert.ErrorContains(t, err, fmt.Sprintf("no code has %d data and %d parity shards", c[0], c[1]))
	}
	code, _ := encoded(t, 2, 1, 1)
	assert.NoError(t, code.Encode(make([][]byte, 3)))
	assert.EqualError(t, code.Encode(nil), "erasure: wrong number of shards: 0, and the code has 3")
	assert.ErrorIs(t, code.Reconstruct(make([][]byte, 4)), ErrShardCount)
	assert.EqualError(t, code.Encode([][]byte{{1}, {2}, nil}), "erasure: shards differ in length: shard 2 has 0 bytes, and shard 0 has 1")
	assert.ErrorIs(t, code.Reconstruct([][]byte{nil, {1}, {2, 3}}), ErrShardSize)
	assert.EqualError(t, code.Reconstruct([][]byte{nil, {1}, nil}), "erasure: too few shards are left: 1, and it takes 2")
}

func Example() {
	code, err := New(3, 2)
	if err != nil {
		panic(err)
	}
	shards := [][]byte{[]byte("any "), []byte("two "), []byte("lost"), make([]byte, 4), make([]byte, 4)}
	fmt.Println(code.Encode(shards))
	shards[0], shards[2] = nil, nil
	fmt.Println(code.Reconstruct(shards))
	fmt.Printf("%s\n", slices.Concat(shards[:3]...))
	// Output:
	// <nil>
	// <nil>
	// any two lost
}

func BenchmarkEncode(b *testing.B) {
	const data, size = 10, 64 << 10
	code, shards := encoded(b, data, 4, size)
	isatest.TimeEach(b, data*size, func() { _ = code.Encode(shards) })
}
