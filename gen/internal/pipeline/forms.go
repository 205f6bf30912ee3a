package pipeline

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
)

// CompileForms compiles a prepared function for the richest of t's bundles, and again for each that lacks something
// which the last form needs. It passes the forms to found, the best first. The last needs no feature.
func CompileForms(prepared *ir.Func, t *target.Target, link target.Link, inspect Inspector, found func(*target.Code, []vectorize.Report)) error {
	var last *target.Code
	for _, bundle := range slices.Backward(t.Bundles) {
		if last != nil && bundle.Features.Has(last.Needs) {
			continue
		}
		code, reports, err := Compile(prepared, t.With(bundle.Features), link, inspect)
		if err != nil {
			return err
		}
		found(code, reports)
		last = code
	}
	return nil
}
