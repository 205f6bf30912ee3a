package isa

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// reportVar makes the test binary print what it detects, instead of testing.
const reportVar = "LANES_TEST_REPORT_ISA"

func report(levels []Level, active Level, usable Features) string {
	return fmt.Sprint(levels, active, usable.Names())
}

func TestMain(m *testing.M) {
	if os.Getenv(reportVar) != "" {
		fmt.Print(report(Available(), Active(), ActiveFeatures()))
		return
	}
	m.Run()
}

func detectWith(env ...string) (string, error) {
	cmd := exec.Command(os.Args[0])
	cmd.Env = slices.Concat(os.Environ(), []string{reportVar + "=1", EnvVar + "="}, env)
	out, err := cmd.Output()
	return string(out), err
}

func needsSameCPUInChild(t *testing.T) {
	plain, err := detectWith("GODEBUG=")
	if err != nil || plain != report(available, available[len(available)-1], features) {
		t.Skip("a child process sees another CPU, as under an emulator")
	}
}

func TestTheVariableForcesABundle(t *testing.T) {
	needsSameCPUInChild(t)
	for _, bundle := range AvailableBundles()[1:] {
		got, err := detectWith("GODEBUG=", EnvVar+"="+bundle.Name)
		require.NoError(t, err)
		assert.Equal(t, report(available, bundle.Level, bundle.Features), got)
	}
}

func TestGODEBUGTurnsFeaturesOff(t *testing.T) {
	needsSameCPUInChild(t)
	check := func(godebug string, usable Features, lost ...Level) {
		want := slices.DeleteFunc(Available(), func(l Level) bool { return slices.Contains(lost, l) })
		best := want[len(want)-1]
		// LANES_ISA asks for the best that the CPU has, and must not bring it back.
		got, err := detectWith("GODEBUG="+godebug, EnvVar+"="+available[len(available)-1].String())
		require.NoError(t, err)
		assert.Equal(t, report(want, best, usable), got, godebug)
	}
	for _, name := range []string{"avx", "avx2", "fma", "f16c", "bmi1", "bmi2", "lzcnt", "popcnt", "pclmulqdq"} {
		check("cpu."+name+"=off", features, AVX2, AVX512)
	}
	for _, name := range []string{"avx512f", "avx512cd", "avx512bw", "avx512dq", "avx512vl"} {
		check("cpu."+name+"=off", features, AVX512)
	}
	check("cpu.asimd=off", features, NEON)
	for _, extension := range Extensions {
		check("cpu."+extension.Setting+"=off", features&^extension.Feature)
	}
	check("cpu.all=off", 0, AVX2, AVX512, NEON)
	check("cpu.aes=off,cpu.avx2=off,cpu.avx2=on", features)
}
