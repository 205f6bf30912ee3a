package main

import (
	"os"
	"os/exec"
	"strings"
)

// runWithoutAVX512 runs this program with the same arguments and without AVX-512. Libraries choose their code before main starts.
func runWithoutAVX512() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// hash/crc32 asks only for vpclmulqdq before it uses 512 bits. Lanes obeys that name too, so both fall back to 128.
	settings := os.Getenv("GODEBUG") + ",cpu.avx512=off,cpu.vpclmulqdq=off"
	// x/sys/cpu turns off no feature along with another.
	for name := range strings.FieldsSeq("f cd vl bw dq ifma vbmi vbmi2 vpopcntdq bitalg vpclmulqdq vnni gfni vaes bf16") {
		settings += ",cpu.avx512" + name + "=off"
	}
	again := exec.Command(self, os.Args[1:]...)
	again.Env, again.Stdout, again.Stderr = append(os.Environ(), "GODEBUG="+settings), os.Stdout, os.Stderr
	return again.Run()
}
