module github.com/lanes/lanes/bench/peers/libraries

go 1.26.0

tool github.com/lanes/lanes/cmd/lanes

require (
	github.com/RoaringBitmap/roaring/v2 v2.36.0
	github.com/klauspost/cpuid/v2 v2.4.2
	github.com/klauspost/reedsolomon v1.15.0
	github.com/minio/simdjson-go v0.4.5
	github.com/parquet-go/bitpack v1.1.1
	github.com/lanes/lanes v0.0.0
	github.com/segmentio/asm v1.2.1
	github.com/stretchr/testify v1.12.1
	github.com/zeebo/blake3 v0.3.0
	github.com/zeebo/xxh3 v1.2.1
	golang.org/x/crypto v0.62.0
	golang.org/x/sys v0.51.0
	lukechampine.com/blake3 v1.5.3
)

require (
	github.com/bits-and-blooms/bitset v1.24.4 // indirect
	github.com/google/go-cmp v0.7.0 // indirect
	github.com/google/pprof v0.0.0-20261207092506-5fc685c84086 // indirect
	github.com/klauspost/compress v1.21.0 // indirect
	github.com/mmcloughlin/avo v0.6.0 // indirect
	github.com/mschoch/smat v0.2.0 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/tools v0.54.0 // indirect
)

replace github.com/lanes/lanes => ../../..
