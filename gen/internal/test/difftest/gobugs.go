package difftest

import (
	"regexp"
	"strconv"
)

var boundsMessage = regexp.MustCompile(`^(runtime error: .* out of range \[:*|runtime error: cannot convert slice .* with length )(-?\d+)(.*)$`)

// largestEncoded is the largest constant that the Go compiler passes to a bounds panic without a register.
const largestEncoded = 31

// lostConstant reports whether two panics' texts differ as a fault of Go 1.26.8 on arm64 makes them. There a constant
// index or array length that is negative or above largestEncoded is reported as the number of its register, which is 0 or 1.
func lostConstant(twin, source string) bool {
	got, want := boundsMessage.FindStringSubmatch(twin), boundsMessage.FindStringSubmatch(source)
	if got == nil || want == nil || got[1] != want[1] || want[2] != "0" && want[2] != "1" {
		return false
	}
	index, err := strconv.Atoi(got[2])
	// The message for a negative index gives no length.
	return err == nil && (index < 0 || index > largestEncoded && got[3] == want[3])
}
