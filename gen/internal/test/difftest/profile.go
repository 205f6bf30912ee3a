package difftest

import (
	"bytes"
	"compress/gzip"
	"io"
	"runtime/pprof"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/isa"
)

// Profiled repeats work under the CPU profiler until a profile names both a function with the
// given text and one for the active instruction set. It fails the test if none does.
func Profiled(t testing.TB, name string, work func()) {
	t.Helper()
	if isa.Active() == isa.PureGo {
		return
	}
	for range 50 {
		var packed bytes.Buffer
		require.NoError(t, pprof.StartCPUProfile(&packed))
		for start := time.Now(); time.Since(start) < 50*time.Millisecond; {
			work()
		}
		pprof.StopCPUProfile()
		r, err := gzip.NewReader(&packed)
		require.NoError(t, err)
		profile, err := io.ReadAll(r)
		require.NoError(t, err)
		if bytes.Contains(profile, []byte(name)) && bytes.Contains(profile, bytes.ToUpper([]byte(isa.Active().String()))) {
			return
		}
	}
	t.Errorf("no profile names %s and %s code", name, isa.Active())
}
