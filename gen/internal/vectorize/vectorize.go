package vectorize

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
)

// Run copies f with its loops left scalar.
func Run(f *ir.Func, _ *target.Target, _ *[]Report) *ir.Func { return ir.NewCopier(f).Run(f) }
