package target

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Keeper is a routine that the functions of one file share. It calls a yield function, and keeps registers across that call.
type Keeper struct {
	Yield       string // as in Link
	Kernel      bool   // the caller has stored the yield function's argument as its own
	VectorBytes int    // that it keeps of each vector register
}

// Symbol returns the routine's name, which is local to its file.
func (k Keeper) Symbol() string {
	if k.Kernel {
		return fmt.Sprintf("%s%d<>(SB)", k.Yield, k.VectorBytes)
	}
	return fmt.Sprintf("yield%d<>(SB)", k.VectorBytes)
}

// Registers has a bit for each register of a set, by the hardware's number.
type Registers struct{ General, Vector uint32 }

// Union returns the registers that are in r or in s.
func (r Registers) Union(s Registers) Registers {
	return Registers{r.General | s.General, r.Vector | s.Vector}
}

// Support returns the macros and routines that must stand in front of some functions of t's architecture.
func (t *Target) Support(codes []*Code) string {
	macros, keeps := map[string]string{}, map[Keeper]Registers{}
	for _, code := range codes {
		maps.Copy(macros, code.Macros)
		for keeper, registers := range code.Keeps {
			keeps[keeper] = keeps[keeper].Union(registers)
		}
	}
	var text strings.Builder
	for i, definition := range slices.Sorted(maps.Values(macros)) {
		if i == 0 || strings.HasPrefix(definition, "//") {
			text.WriteString("\n")
		}
		text.WriteString(definition)
	}
	bySymbol := func(a, b Keeper) int { return strings.Compare(a.Symbol(), b.Symbol()) }
	for i, keeper := range slices.SortedFunc(maps.Keys(keeps), bySymbol) {
		text.WriteString("\n")
		if i == 0 {
			text.WriteString("// A loop yields through one of these. Each keeps the registers that its callers need, and so many bytes of a vector.\n")
		}
		text.WriteString(t.Keeper(keeper, keeps[keeper]))
	}
	return text.String()
}
