//go:build !unix

package difftest

import "time"

var started = time.Now()

// cpuTime takes this process to have a tenth of a core, which errs toward patience.
func cpuTime() time.Duration { return time.Since(started) / 10 }
