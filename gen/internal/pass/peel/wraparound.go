package peel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// maxLag bounds the iterations that are peeled for wrap-around variables.
const maxLag = 8

// findWrapArounds finds the carried values that, but for the first iterations, are an earlier iteration's counter, as in
// "y[i] = x[prev]; prev = i". After a lead-in they are linear in the counter, and what they index is contiguous.
func findWrapArounds(loop *ir.Value) rewrite {
	body := loop.Body()
	lags, longest := map[*ir.Value]int64{}, int64(0)
	// The value that param has is that of source, lag iterations ago.
	trace := func(param *ir.Value) (source *ir.Value, lag int64) {
		for source = param; slices.Contains(body.Params, source) && lag <= maxLag; lag++ {
			source = next(source)
		}
		return source, lag
	}
	ofCounter := affine.OfCounter(body)
	for _, param := range body.Params {
		source, lag := trace(param)
		if lag <= maxLag && body.Contains(source) && ofCounter(source) && isIndex(param) {
			lags[param], longest = lag, max(longest, lag)
		}
	}
	if longest == 0 {
		return nil
	}
	return func(h *handover) {
		h.buildAfter(longest, func() []*ir.Value {
			for _, param := range body.Params {
				if source, lag := trace(param); lags[param] > 0 {
					h.Set(param, affine.At(h.Copier, body, h.DoInt(ir.Sub, h.Get(body.Index), lag)).Value(source))
				}
			}
			return h.asWritten()
		})
	}
}

// isIndex reports whether an offset of an access is a sum with param in it, maybe widened.
func isIndex(param *ir.Value) bool {
	return param.Region.Has(func(v *ir.Value) bool {
		return (v.Op == ir.Load || v.Op == ir.Store) && slices.ContainsFunc(affine.Decompose(v.Args[1]).Terms, func(t affine.Term) bool {
			return t.Value == param || t.Value.Op.IsConvert() && t.Value.Args[0] == param
		})
	})
}
