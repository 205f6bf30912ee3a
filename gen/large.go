package gen

import (
	"sync"

	"github.com/lanes/lanes/gen/internal/ir"
)

// compilingLarge is held while a function that isLarge is compiled, since each takes hundreds of megabytes.
var compilingLarge sync.Mutex

// isLarge estimates the operations that f will have once its loops are spread and its vectors split into registers.
func isLarge(f *ir.Func) bool {
	const (
		large           = 50_000
		registerBytes   = 16
		copiesOfASpread = 16
	)
	size := 0
	f.Body.Walk(func(v *ir.Value) {
		size++
		if v.Type.IsVector() {
			size += v.Type.Size() / registerBytes
		}
		if v.Spreads() {
			size += copiesOfASpread * v.Body().Size()
		}
	})
	return size > large
}
