package difftest

import (
	"reflect"
	"testing"

	"github.com/lanes/lanes/esimd"
)

// Device gives, if it is set, the queue on which Check runs launchers, instead of on each instruction set.
var Device func(testing.TB) *esimd.Queue

func checkOn(t testing.TB, device *esimd.Queue, c *checker) {
	t.Helper()
	c.device = device
	for i, trial := range c.trials {
		trial.seed = uint64(i)
		in := newInputs(trial, c.params, c.args)
		for j, arg := range in.args {
			if arg.Kind() == reflect.Slice { // On a device a slice has no spare capacity.
				in.args[j] = arg.Slice3(0, arg.Len(), arg.Len())
			}
		}
		before := snapshot(in.segments)
		want := c.call(in, c.callSource)
		for j, s := range before {
			copy(in.segments[j].bytes, s.bytes)
		}
		if diff := c.compare(trial, c.call(in, c.callTwin), want); diff != "" {
			t.Fatalf("on the device, %s: %s\narguments:%s", trial, diff, in.describe(before))
		}
	}
}
