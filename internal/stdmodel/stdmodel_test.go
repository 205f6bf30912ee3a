package stdmodel_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/stdmodel"
)

var alphabets = [][]string{
	{"a", "b"},
	strings.Split(strings.Repeat("a", 40)+"b", ""),
	{"\x00", "\x01", "\x7f", "?", "@", "a", "z"},
	{"a", "\x80", "\xff", "\xc3", "é", "\u07ff", "\u0800", "\ufffd", "\xed\xa0\x80", "\U00010000", "\U0010ffff"},
}

func text(r *rand.Rand, alphabet []string, most int) string {
	var s strings.Builder
	for range r.IntN(1 + r.IntN(most)) {
		s.WriteString(alphabet[r.IntN(len(alphabet))])
	}
	return s.String()
}

// This also shows that no index is out of range, which the compiler takes on trust.
func TestModelsAgreeWithTheLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	runes := []rune{-1, 0, 'a', 0x80, 'é', 0x7ff, 0x800, 0xd800, 0xdfff, 0xfffd, 0x10000, 0x10ffff, 0x110000}
	for trial := range 40_000 {
		alphabet := alphabets[trial%len(alphabets)]
		s, sep := text(r, alphabet, []int{20, 70, 600}[trial%3]), text(r, alphabet, []int{4, 9, 30, 200, 200}[trial%5])
		near, c, one := s[:r.IntN(len(s)+1)], alphabet[r.IntN(len(alphabet))][0], runes[r.IntN(len(runes))]
		near += (sep + s)[:len(s)-len(near)]
		want := []any{
			s == near, s == sep, strings.Compare(s, near), strings.Compare(sep, s), strings.IndexByte(s, c), strings.LastIndexByte(s, c),
			strings.Index(s, sep), strings.Count(s, sep), strings.IndexRune(s, one), strings.IndexAny(s, sep),
		}
		got := []any{
			stdmodel.Equal(s, near), stdmodel.Equal(s, sep), stdmodel.Compare(s, near), stdmodel.Compare(sep, s), stdmodel.IndexByte(s, c),
			stdmodel.LastIndexByte(s, c), stdmodel.Index(s, sep), stdmodel.Count(s, sep), stdmodel.IndexRune(s, one), stdmodel.IndexAny(s, sep),
		}
		require.Equal(t, want, got, "%q %q %q %q %x", s, near, sep, c, one)
	}
}

// To compare at each of these near misses would take 10^11 steps.
func TestIndexTakesLinearTime(t *testing.T) {
	run, start := strings.Repeat("a", 100_000), time.Now()
	sep := run + run + "b" + run
	s := strings.Repeat(run, 10) + sep
	require.Equal(t, len(s)-len(sep), stdmodel.Index(s, sep))
	require.Equal(t, -1, stdmodel.Index(s[:len(s)-1], sep))
	require.Less(t, time.Since(start), 10*time.Second)
}

func TestChunksAgreeWithTheLibrary(t *testing.T) {
	s := []byte("abcdefghijkl")
	for length := range len(s) {
		for _, n := range []int{1, 2, 5, math.MaxInt} {
			got := slices.Collect(stdmodel.Chunk(s[:length], n))
			require.Equal(t, slices.Collect(slices.Chunk(s[:length], n)), got)
			require.False(t, slices.ContainsFunc(got, func(part []byte) bool { return cap(part) != len(part) }))
		}
	}
}
