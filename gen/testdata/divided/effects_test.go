package divided

import (
	"bytes"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/lanes/lanes/asm"
)

func TestADeferredTwinRecovers(t *testing.T) {
	var err error
	func() {
		defer Rescue(&err)
		panic("lost")
	}()
	if err.Error() != "lost" {
		t.Fatal(err)
	}
}

func TestStackTracesHaveTheSourcesLines(t *testing.T) {
	trace := func(f func([]byte, []int32) error, x []byte) (text string) {
		defer func() {
			_ = recover()
			text = string(debug.Stack())
		}()
		return f(x, make([]int32, 200)).Error()
	}
	x := make([]byte, 100)
	for value, line := range map[byte]string{200: "lines.go:16", 255: "lines.go:13", 0: "lines.go:19"} {
		x[90] = value
		if text := trace(lines, x); !strings.Contains(text, line) {
			t.Fatalf("the source has no %s in\n%s", line, text)
		}
		text := trace(Lines, x)
		if !strings.Contains(text, line) {
			t.Errorf("no %s in\n%s", line, text)
		}
		if inAssembly := strings.Contains(text, "lanes_Lines_"); value == 200 && inAssembly != (asm.Active() != "purego") {
			t.Errorf("on %s:\n%s", asm.Active(), text)
		}
	}
	for value, line := range map[byte]string{1: "lines.go:26", 3: "lines.go:30"} {
		x[90] = value
		if text := trace(AfterRegions, x); !strings.Contains(text, line) {
			t.Errorf("no %s in\n%s", line, text)
		}
	}
}

func TestWhatTheSourceKeepsOnTheStackStaysThere(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() {
		var x [100]byte
		_, _ = Validate(x[:], nil)
		FilterInPlace(x[:], nil)
	}); n != 0 {
		t.Fatal(n, "allocations")
	}
}

var kept []byte

func TestASliceThatAssemblyReturnsOutlivesItsFrame(t *testing.T) {
	func() {
		x := [100]byte{51: 0xff, 99: 7}
		kept, _, _ = Advance(x[:], nil)
	}()
	runtime.GC()
	_ = strings.Repeat("overwrite the stack", 100)
	if want := append(append([]byte{0, 0xff}, make([]byte, 47)...), 7); !bytes.Equal(kept, want) {
		t.Fatal(kept)
	}
}
