package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	_ "unsafe" // for go:linkname

	_ "github.com/minio/simdjson-go" // has the functions that are linked below

	"github.com/lanes/lanes/bench/peers/libraries/internal/hold"
	"github.com/lanes/lanes/bench/peers/libraries/jsonindex"
)

func init() {
	register(row{name: "simdjson's first stage", unit: "B", sizes: [2]int{1 << 10, 256 << 10}, prepare: indexJSON})
}

// The library does not export its first stage, so this calls its kernels directly, without the channel that it sends their results through.
// Each call fills most of a batch with the distances between tokens, and returns how many bytes it has read.
type jsonBatch = [1536]uint32

//go:linkname findTokensAVX2 github.com/minio/simdjson-go.find_structural_bits_in_slice
//go:noescape
func findTokensAVX2(text []byte, escaped, inString, forbidden, afterMark *uint64, batch *jsonBatch, n *int, carried, position *uint64, lines uint64) uint64

//go:linkname findTokensAVX512 github.com/minio/simdjson-go.find_structural_bits_in_slice_avx512
//go:noescape
func findTokensAVX512(text []byte, escaped, inString, forbidden, afterMark *uint64, batch *jsonBatch, n *int, carried, position *uint64, lines uint64) uint64

// simdjsonIndex takes whole blocks of 64 bytes.
func simdjsonIndex(dst []uint32, text []byte) (total int, ok bool) {
	var escaped, inString, forbidden, carried uint64
	afterMark, position := uint64(1), ^uint64(0)
	for len(text) > 0 {
		n, read, batch := 0, uint64(0), (*jsonBatch)(dst[total:])
		if hold.AVX512() {
			read = findTokensAVX512(text, &escaped, &inString, &forbidden, &afterMark, batch, &n, &carried, &position, 0)
		} else {
			read = findTokensAVX2(text, &escaped, &inString, &forbidden, &afterMark, batch, &n, &carried, &position, 0)
		}
		text, total, position = text[read:], total+n, position-read
	}
	return total, inString|forbidden == 0
}

func indexJSON(n int) contest {
	text := jsonRecords(n)
	ours, theirs := make([]uint32, n+jsonindex.Slack), make([]uint32, n+len(jsonBatch{}))
	var ourCount, theirCount int
	var weAccept, theyAccept bool
	return contest{
		ours:  func() { ourCount, weAccept = jsonindex.Index(ours, text) },
		peers: map[string]func(){"minio/simdjson-go": func() { theirCount, theyAccept = simdjsonIndex(theirs, text) }},
		check: func() error {
			if !weAccept || !theyAccept {
				return fmt.Errorf("valid text is accepted by us: %t, and by the library: %t", weAccept, theyAccept)
			}
			at := ^uint32(0)
			for i, distance := range theirs[:theirCount] {
				at += distance
				theirs[i] = at
			}
			return same(ours[:ourCount], theirs[:theirCount])
		},
	}
}

// jsonRecords returns n bytes of an array of objects, with a token for about every 7 bytes and a few escapes.
func jsonRecords(n int) []byte {
	r, text := rand.New(rand.NewPCG(1, 2)), []byte("[")
	for {
		message := strings.Repeat("some words, ", r.IntN(16)) + []string{"", "", `\"quoted\"`, `C:\\`}[r.IntN(4)]
		record := fmt.Sprintf("{\"id\": %d, \"name\": \"user%d\", \"text\": \"%s\", \"seen\": %t, \"place\": [%.4f, %.4f]},\n",
			r.Uint32(), r.IntN(1000), message, r.IntN(2) == 0, 90*r.Float64(), -180*r.Float64())
		if len(text)+len(record)+len("0]") > n {
			return fmt.Appendf(text, "0%*s", n-len(text)-1, "]")
		}
		text = append(text, record...)
	}
}
