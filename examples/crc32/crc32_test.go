package crc32

import (
	"fmt"
	std "hash/crc32"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/isatest"
)

func random(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it never fails
	return data
}

func TestAgreesWithHashCRC32(t *testing.T) {
	data := random(5000)
	isatest.Each(t, func(t *testing.T) {
		for _, poly := range []uint32{IEEE, Castagnoli, std.Koopman, 1} {
			ours, theirs := MakeTable(poly), std.MakeTable(poly)
			require.Equal(t, std.Checksum(data, theirs), Checksum(data, ours))
			for n := range 4 * strideBytes {
				crc, part := uint32(n)*0x9e3779b9, data[n:2*n]
				require.Equal(t, std.Update(crc, theirs, part), Update(crc, ours, part), "polynomial %#x, %d bytes", poly, n)
			}
		}
	})
}

func ExampleChecksum() {
	fmt.Printf("%08x\n", Checksum([]byte("123456789"), MakeTable(IEEE)))
	// Output: cbf43926
}

func BenchmarkChecksum(b *testing.B) {
	data, table := random(4096), MakeTable(IEEE)
	isatest.Beside(b, len(data), "hash-crc32", func() { std.ChecksumIEEE(data) }, func() { Checksum(data, table) })
}
