package suite

// Noise hashes an index. Peers in other languages repeat it, to make the same inputs.
func Noise(i uint32) uint32 {
	i *= 0x9e3779b1
	i = (i ^ i>>15) * 0x85ebca6b
	return i ^ i>>13
}

// Fraction is Noise as a number from 0 to 1.
func Fraction(i uint32) float32 { return float32(Noise(i)>>8) / (1 << 24) }
