package scan

import (
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
	"github.com/lanes/lanes/gen/internal/pipeline"
)

func (s *scanner) compile(request front.Request) *compiled {
	t := pipeline.Targets()[0]
	request.ISA = t.ISA
	lowered, err := front.New(s.program, request.Func.Pkg()).Lower(request)
	if err != nil {
		return nil
	}
	var reports []vectorize.Report
	if _, err := pass.Apply(lowered.Func, append(pipeline.Shared(), pipeline.For(t, &reports)[:3]...)); err != nil {
		return nil
	}
	c := &compiled{fn: request.Func, inlined: lowered.Inlined}
	for _, r := range reports {
		if r.BeatsGo() && r.Gain > 1 {
			c.loops = append(c.loops, Loop{Pos: r.Pos, Lanes: r.Lanes, Gain: r.Gain})
		}
	}
	return c
}
