//go:build extra

package user

//lanes:compile Extra
func extra(x []int32) int32 { return x[1] }
