//go:build !plan9

package format1

//lanes:compile Tagged
func TaggedSource(x int) int { return x + 1 }
