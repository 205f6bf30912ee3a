package divided

import (
	"fmt"
	"sync"
)

// In this file, variables are seen after the assembly has returned or panicked.

func head(x []byte) []byte {
	var kept [64]byte
	for i := range min(len(x), len(kept)) {
		kept[i] = x[i] &^ 0x20
	}
	return kept[:]
}

func tableAfter(x []byte) []byte {
	invert(x)
	return []byte{1, 2, 3}
}

//lanes:compile ResultsThatAllocate
func resultsThatAllocate(x []byte, w *world) {
	a, b := head(x), tableAfter(x)
	b[0]++
	invert(x)
	w.note(a, b)
}

//lanes:compile KeepIndex
func keepIndex(x []byte, w *world) {
	last := new(int)
	for i := 0; i < len(x); i++ {
		if x[i] == 5 {
			last = &i
		}
		if x[i] == 0xff {
			w.note(*last)
		}
	}
	invert(x)
}

type forgiving struct{ sync.Mutex }

func (*forgiving) Unlock() { _ = recover() }

//lanes:compile RecoverBehindInterface
func recoverBehindInterface(x []byte, _ *world) (sum int) {
	var lock sync.Locker = new(forgiving)
	defer lock.Unlock()
	invert(x)
	table := make([]int32, 255)
	for _, v := range x {
		sum += int(table[v]) + 1
	}
	return sum
}

//lanes:compile LocksInArray
func locksInArray(x []byte, _ *world) string {
	var shards [2]struct {
		sync.Mutex
		bias byte
	}
	shards[1].bias = byte(len(x))
	for i := range x {
		x[i] += shards[1].bias
	}
	return fmt.Sprint(x)
}
