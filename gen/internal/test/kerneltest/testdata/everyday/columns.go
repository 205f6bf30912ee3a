package everyday

//lanes:compile DictionaryDecode
func dictionaryDecode(dst []float64, codes []int32, dictionary []float64) {
	//lanes:simd
	for i, code := range codes {
		dst[i] = dictionary[code]
	}
}

//lanes:compile DeltaEncode
func deltaEncode(dst, src []int64) {
	if len(src) == 0 {
		return
	}
	dst[0] = src[0]
	//lanes:simd
	for i := 1; i < len(src); i++ {
		dst[i] = src[i] - src[i-1]
	}
}

//lanes:compile UnpackBits
func unpackBits(dst []uint32, packed []uint64, width uint) {
	//lanes:simd
	for i := range dst {
		bit := uint(i) * width
		v := packed[bit/64] >> (bit % 64)
		if bit%64+width > 64 {
			v |= packed[bit/64+1] << (64 - bit%64)
		}
		dst[i] = uint32(v & (1<<width - 1))
	}
}

//lanes:compile SumValid
func sumValid(values []int32, validity []byte) (sum int64, nulls int) {
	//lanes:simd
	for i, v := range values {
		if validity[i>>3]&(1<<(i&7)) == 0 {
			nulls++
			continue
		}
		sum += int64(v)
	}
	return
}

//lanes:compile CompareToBitmap
func compareToBitmap(bitmap []byte, values []float32, limit float32) {
	//lanes:simd
	for i := range bitmap {
		var b byte
		for j, v := range values[8*i : 8*i+8] {
			if v > limit {
				b |= 1 << j
			}
		}
		bitmap[i] = b
	}
}

type lineItem struct {
	price    int64
	shipped  int32
	quantity uint16
	discount uint8
	returned bool
}

//lanes:compile Revenue
func revenue(items []lineItem, from, to int32) int64 {
	var total int64
	//lanes:simd
	for _, it := range items {
		if it.shipped >= from && it.shipped < to && it.quantity < 24 && !it.returned {
			total += it.price * int64(it.discount) / 100
		}
	}
	return total
}

func mix64(h uint64) uint64 {
	h ^= h >> 30
	h *= 0xbf58476d1ce4e5b9
	h ^= h >> 27
	h *= 0x94d049bb133111eb
	return h ^ h>>31
}

//lanes:compile Partition
func partition(dst []uint16, keys []uint64, parts uint64) {
	//lanes:simd
	for i, key := range keys {
		dst[i] = uint16(mix64(key) % parts)
	}
}

//lanes:compile BloomProbe
func bloomProbe(hit []bool, hashes []uint64, filter []uint32) {
	//lanes:simd
	for i, h := range hashes {
		found := true
		for k := uint32(0); k < 3 && found; k++ {
			bit := (uint32(h) + k*uint32(h>>32)) % uint32(32*len(filter))
			found = filter[bit/32]>>(bit%32)&1 != 0
		}
		hit[i] = found
	}
}

//lanes:compile Bucketize
func bucketize(dst []int32, values, bounds []float32) {
	//lanes:simd
	for i, v := range values {
		lo, hi := 0, len(bounds)
		for lo < hi {
			mid := int(uint(lo+hi) >> 1)
			if bounds[mid] < v {
				lo = mid + 1
			} else {
				hi = mid
			}
		}
		dst[i] = int32(lo)
	}
}

//lanes:compile HourOfDay
func hourOfDay(dst []uint8, unixMillis []int64) {
	const day, hour = 86_400_000, 3_600_000
	//lanes:simd
	for i, t := range unixMillis {
		t %= day
		if t < 0 {
			t += day
		}
		dst[i] = uint8(t / hour)
	}
}
