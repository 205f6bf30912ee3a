package idioms

import (
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestLittleWords(t *testing.T)  { Check(t, LittleWords, littleWords, Any, Len(4, 0)) }
func TestBigWords(t *testing.T)     { Check(t, BigWords, bigWords, Len(16, 5)) }
func TestSlidingWords(t *testing.T) { Check(t, SlidingWords, slidingWords, Any, Len(1, 1)) }
func TestTornWord(t *testing.T)     { Check(t, TornWord, tornWord) }
func TestPremultiply(t *testing.T) {
	Check(t, Premultiply, premultiply, Len(5, 0), In(0, 100), In(3, 5))
}

func TestWindows(t *testing.T)    { Check(t, Windows, windows, Any.Text("aaabb\x00")) }
func TestLastWindow(t *testing.T) { Check(t, LastWindow, lastWindow, Any.Text("aab")) }
