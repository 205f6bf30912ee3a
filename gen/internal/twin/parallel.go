package twin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
)

func (v *Variant) isParallel() bool { return v.Func.Spread != nil }

// spreader writes the entry of a parallel loop, which takes the assembly's arguments without the frame and the roots.
// Those that it stores for other goroutines escape to the heap, so no stack can move under them.
func (f *file) spreader(v *Variant, instance *Instance) {
	pointer, abi := f.unsafe()+".Pointer", f.esimdABI()
	loop, record := v.Link.Symbol+"_loop", v.Link.Symbol+"_args"
	params, results := v.stubParams(pointer)[1:len(v.Args)], v.stubResults(pointer)
	call := func(frame, prefix string) string {
		args := []string{frame}
		for i := 1; i < len(v.Args); i++ {
			args = append(args, fmt.Sprint(prefix, "p", i))
		}
		return v.Link.Symbol + "(" + strings.Join(append(args, slices.Repeat([]string{"nil"}, v.Code.Roots)...), ", ") + ")"
	}
	run := call(f.pointer("&frame"), "")
	if len(results) > 0 {
		run = join(results, func(declared string) string { return strings.Fields(declared)[0] }) + " = " + run
	}
	f.line("type %s struct {\n%s\n}\n", record, strings.Join(params, "\n"))
	f.line("var %s = %s.Loop[%s]{\nShape: %[2]s.Shape{%[4]s},", loop, abi, record, v.shape())
	f.line("Run: func(frame %s, a *%s) { %s },", pointer, record, call("frame", "a."))
	if instance.GPU != nil {
		f.loopOnGPU(v, instance, record)
	}
	f.line("}\n")
	fields, givenBack := f.lend(v)
	entry := func(name string, params []string, probe, spread string) {
		f.line("func %s(%s) (%s) {", name, strings.Join(params, ", "), strings.Join(results, ", "))
		f.line("var frame %s.LoopFrame\n%s.%s(&frame)\n%s\nif frame.IsLong() {", abi, loop, probe, run)
		f.line("call := %s.Begin()\ncall.Args = %s{%s}\ncall.%s", loop, record, strings.Join(fields, ", "), spread)
		f.line("%s%s\ncall.End()\n}\nreturn\n}\n", givenBack, run)
	}
	entry(v.entry(), params, "Probe", "Spread(&frame)")
	if instance.GPU != nil {
		entry(v.deviceEntry(), append([]string{"on *" + abi + ".Device"}, params...), "ProbeForGPU", "Launch(on, &frame)")
	}
}

// lend returns the fields of a parallel loop's record, and the statements that bring back what its chunks have changed.
// Only the last call writes results, so chunks get no address for them.
func (f *file) lend(v *Variant) (fields []string, givenBack string) {
	for i, arg := range v.Args {
		switch {
		case arg.Part == front.Frame || arg.Part == front.ResultAddress:
		case v.Lent[i] == 0:
			fields = append(fields, fmt.Sprintf("p%d: p%[1]d", i))
		default:
			fields = append(fields, fmt.Sprintf("p%d: call.Borrow(p%[1]d, %d)", i, v.Lent[i]))
			if arg.Global != nil {
				givenBack += fmt.Sprintf("%s.Copy(p%d, call.Args.p%[2]d, %d)\n", f.esimdABI(), i, v.Lent[i])
			}
		}
	}
	return fields, givenBack
}

// shape returns the fields of an abi.Shape.
func (v *Variant) shape() string {
	// The best loop stands for the whole body, so a great gain is doubted.
	const maxGain = 32
	spread, lanes, gain := v.Func.Spread, []int{1, 1, 1}, 1.0
	for _, r := range v.Reports {
		if level := slices.Index(spread.Loops, r.Pos); level >= 0 {
			lanes[level] = max(r.Lanes, 1)
		}
		if r.Lanes > 1 {
			gain = max(gain, min(r.Gain, maxGain))
		}
	}
	return fmt.Sprintf("Depth: %d, Lanes: [3]int64{%d, %d, %d}, Slots: %d, Tables: %d, Gain: %.0f, Unsure: %t, Rounds: %t",
		len(spread.Loops), lanes[0], lanes[1], lanes[2], spread.Slots, spread.Tables, gain, spread.Unsure, spread.Rounds)
}
