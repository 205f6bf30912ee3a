package isa

import "syscall"

// allowed reports whether GODEBUG leaves a feature on. The last setting that covers it counts.
func allowed(feature string) bool {
	settings, _ := syscall.Getenv("GODEBUG")
	on, start := true, 0
	for i, c := range settings + "," {
		if c != ',' {
			continue
		}
		switch settings[start:i] {
		case "cpu.all=off", "cpu." + feature + "=off":
			on = false
		case "cpu.all=on", "cpu." + feature + "=on":
			on = true
		}
		start = i + 1
	}
	return on
}
