package pitfalls

// A variable that holds now a slice from memory, and now a part of it, keeps one pointer. The marks would be refused otherwise.

//lanes:compile LastPart
func lastPart(rows [][]int32, x []int32) int {
	row := rows[0]
	part := row
	//lanes:simd
	for i := range x {
		if x[i] > 0 {
			part = row[i:]
		}
	}
	return len(part) + int(part[0])
}

//lanes:compile PartOfEachLane
func partOfEachLane(rows [][]int32, x []int32) (sum int32) {
	row := rows[0]
	//lanes:simd
	for i := range x {
		part := row
		for k := range int(x[i] & 3) {
			part = row[k:]
		}
		sum += part[0]
	}
	return sum
}

// The mark is accepted because one test of overlap covers all the parts.
//
//lanes:compile PartsOfParts
func partsOfParts(rows [][]int32, out []int32) {
	row := rows[0]
	//lanes:simd
	for i := range len(row) / 4 {
		rest := row[4*i:]
		pair := rest[1:3]
		out[i] = rest[0] + pair[0] + pair[1]
	}
}
