package user

//lanes:compile OnWindows
func onWindows(x []int32) int32 { return x[2] }
