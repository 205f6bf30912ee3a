package tables

import (
	"strings"
	"testing"

	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestFromHex(t *testing.T) {
	const digits = "0123456789abcdefABCDEF"
	Check(t, FromHex, fromHex, Any, Len(2, 1).Text(digits))
	Check(t, FromHex, fromHex, Any.AtMost(), Len(2, 0).Text(strings.Repeat(digits, 30)+"/:@G`g\xb0"))
}
func TestTranslate(t *testing.T)  { Check(t, Translate, translate, Any, Any, Any.OrNil()) }
func TestAddProduct(t *testing.T) { Check(t, AddProduct, addProduct, Len(4, 0), Len(4, 0), In(-1, 8)) }
func TestFromSlice(t *testing.T) {
	Check(t, FromSlice, fromSlice, Any, Any, Len(0, 258), In(-1, 3))
	Check(t, FromSlice, fromSlice, Len(4, 0), Len(4, 0).In(2, 40), Len(0, 42), In(-3, 2))
}
func TestCountWords(t *testing.T) { Check(t, CountWords, countWords, Any.OrNil()) }
func TestWeigh(t *testing.T)      { Check(t, Weigh, weigh, Any, Any, Any, Len(0, 16).AtMost()) }
func TestFromDictionary(t *testing.T) {
	Check(t, FromDictionary, fromDictionary, Any, Any.Below(0, 3), Len(0, 4).AtMost())
}
func TestGrow(t *testing.T) { Check(t, Grow, grow, Any, Any, Any, Any.OrNil()) }
