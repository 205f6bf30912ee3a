package divided

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

var pairs = map[string][2]any{
	"HelperFails":      {helperFails, HelperFails},
	"HelperPanics":     {helperPanics, HelperPanics},
	"HelperCallsOut":   {helperCallsOut, HelperCallsOut},
	"Decode":           {decode, Decode},
	"Unwrap":           {unwrap, Unwrap},
	"Allocate":         {allocate, Allocate},
	"Validate":         {validate, Validate},
	"StoreThenFail":    {storeThenFail, StoreThenFail},
	"Advance":          {advance, Advance},
	"Trim":             {trim, Trim},
	"Rows":             {rows, Rows},
	"Iterators":        {iterators, Iterators},
	"Endless":          {endless, Endless},
	"Recover":          {recovering, Recover},
	"PanicWithValue":   {panicWithValue, PanicWithValue},
	"Halves":           {halves, Halves},
	"Hide":             {hide, Hide},
	"Workers":          {workers, Workers},
	"Histogram":        {histogram, Histogram},
	"Calls":            {calls, Calls},
	"Closure":          {closure, Closure},
	"Hash":             {hash, Hash},
	"StoreFirst":       {storeFirst, StoreFirst},
	"CallOut":          {callOut, CallOut},
	"Filter":           {filter, Filter},
	"FilterInPlace":    {filterInPlace, FilterInPlace},
	"Positions":        {positions, Positions},
	"Escape":           {escape, Escape},
	"Runes":            {runes, Runes},
	"Skip":             {skip, Skip},
	"FromInterface":    {fromInterface, FromInterface},
	"AppendToField":    {appendToField, AppendToField},
	"AppendTwice":      {appendTwice, AppendTwice},
	"AppendInTuple":    {appendInTuple, AppendInTuple},
	"AppendLarge":      {appendLarge, AppendLarge},
	"AppendToCaptured": {appendToCaptured, AppendToCaptured},
	"AssignError":      {assignError, AssignError},
	"ClearError":       {clearError, ClearError},
	"FirstError":       {firstError, FirstError},
	"AskRarely":        {askRarely, AskRarely},
	"Build":            {build, Build},
	"CountRunes":       {countRunes, CountRunes},
	"WidenFloat":       {widen[float32], Widen[float32]},
	"WidenInt":         {widen[int16], Widen[int16]},
	"WidenOther":       {widen[int32], Widen[int32]},

	"RenamedImports":         {renamedImports, RenamedImports},
	"HiddenByInit":           {hiddenByInit, HiddenByInit},
	"HiddenConstant":         {hiddenConstant, HiddenConstant},
	"HiddenByTypes":          {hiddenByTypes, HiddenByTypes},
	"Promoted":               {promoted, Promoted},
	"ResultsThatAllocate":    {resultsThatAllocate, ResultsThatAllocate},
	"KeepIndex":              {keepIndex, KeepIndex},
	"RecoverBehindInterface": {recoverBehindInterface, RecoverBehindInterface},
	"LocksInArray":           {locksInArray, LocksInArray},
	"HiddenParameter":        {hiddenParameter[int16], HiddenParameter[int16]},
}

// outcome describes all that a call does.
func outcome(f any, x []byte) (text string) {
	x, w := slices.Clone(x), &world{counts: map[int]int{}}
	defer func() { text += fmt.Sprint(recover(), x, w.log, w.counts, w.out, w.total, w.TryLock()) }()
	for _, result := range reflect.ValueOf(f).Call([]reflect.Value{reflect.ValueOf(x[:len(x):len(x)]), reflect.ValueOf(w)}) {
		text += fmt.Sprintln(result)
	}
	return text
}

func TestTwinsDoWhatTheirSourcesDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 7, 8, 9, 31, 32, 33, 64, 100, 257, 1000, 6000} {
		for _, spacing := range []int{2, 20, 300, 1 << 30} {
			for _, limit := range []int{0x80, 0xff} {
				x := make([]byte, n)
				for i := range x {
					x[i] = byte(random.IntN(limit))
					if random.IntN(spacing) == 0 {
						x[i] = 0xff
					}
				}
				for name, pair := range pairs {
					if want, got := outcome(pair[0], x), outcome(pair[1], x); got != want {
						t.Fatalf("%s of %d bytes, one in %d rare:\n%.500s\nthe source gives\n%.500s", name, n, spacing, got, want)
					}
				}
			}
		}
	}
}
