package replay

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"flag"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"time"
	"unsafe"

	"github.com/lanes/lanes/internal/guardpage"
	"github.com/lanes/lanes/internal/isa"
)

// What a program prints, one to a line.
const (
	RunLine  = "RUN %d\n"         // the function's index
	FailLine = "FAIL %d %d %q\n"  // the function's index, the call's, and what differs
	SkipLine = "SKIP %q\n"        // why
	DoneLine = "DONE %d failed\n" // how many functions
)

const hangTime = 10 * time.Second

var order = binary.LittleEndian

// Main checks each of stubs against the gob of []Func in record, and exits.
func Main(bundle string, record []byte, stubs []any) {
	first := flag.Int("first", 0, "the index of the first function to check")
	flag.Parse()
	_, err := isa.Find(bundle)
	if err != nil {
		fmt.Printf(SkipLine, err)
		os.Exit(2)
	}
	var funcs []Func
	if err := gob.NewDecoder(bytes.NewReader(record)).Decode(&funcs); err != nil {
		panic(err)
	}
	// A collection would wait for a function that hangs, and stop the timer with it.
	debug.SetGCPercent(-1)
	failed := 0
	for i := *first; i < len(funcs); i++ {
		fmt.Printf(RunLine, i)
		timer := time.AfterFunc(hangTime, func() {
			fmt.Println(funcs[i].Name, "hangs")
			os.Exit(2)
		})
		if call, diff := check(funcs[i], reflect.ValueOf(stubs[i])); diff != "" {
			fmt.Printf(FailLine, i, call, funcs[i].Name+": "+diff)
			failed++
		}
		timer.Stop()
	}
	fmt.Printf(DoneLine, failed)
	os.Exit(min(failed, 1))
}

type raised []int

// Panic is what assembled functions panic through.
func Panic(site, a, b int) { panic(raised{site, a, b}) }

var yields int // in the current function's calls

// Yield is what assembled functions yield through. The first few times it moves the stack and collects.
func Yield() {
	yields++
	if yields < 4 {
		dirtyStack(64 << yields)
		runtime.GC()
	}
}

//go:noinline
func dirtyStack(depth int) byte {
	var junk [1024]byte
	for i := range junk {
		junk[i] = 0xdb
	}
	if depth > 0 {
		junk[0] = dirtyStack(depth - 1)
	}
	return junk[depth%len(junk)]
}

func check(f Func, stub reflect.Value) (call int, diff string) {
	yields = 0
	// A fresh goroutine has a small stack, which Yield can make move.
	done := make(chan struct{})
	go func() {
		defer close(done)
		for call = range f.Calls {
			for _, side := range guardpage.Sides {
				diff = f.Calls[call].check(stub, side)
				if diff != "" {
					diff += fmt.Sprintf(" (guard page at the %s)", side)
					return
				}
			}
		}
		if f.MustYield && yields == 0 {
			diff = "it never yielded"
		}
	}()
	<-done
	return call, diff
}

var regions []*guardpage.Region // by block

func place(block int, side guardpage.Side, content []byte) []byte {
	if block == len(regions) {
		regions = append(regions, guardpage.NewRegion(len(content)))
	} else if len(regions[block].Bytes) < len(content) {
		regions[block].Free()
		regions[block] = guardpage.NewRegion(len(content))
	}
	placed := regions[block].At(side, len(content))
	copy(placed, content)
	return placed
}

func bytesOf(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}

func (c Call) check(stub reflect.Value, side guardpage.Side) string {
	var got Outcome
	for i, block := range c.Memory {
		got.Memory = append(got.Memory, place(i, side, block.Bytes))
	}
	encode := func(w Word) []byte {
		if w.IsPointer {
			w.Bits += uint64(uintptr(unsafe.Pointer(unsafe.SliceData(got.Memory[w.Block]))))
		}
		return order.AppendUint64(nil, w.Bits)
	}
	c.setPointers(got.Memory, encode)
	args := make([]reflect.Value, stub.Type().NumIn())
	for i := range args {
		args[i] = reflect.New(stub.Type().In(i)).Elem()
		if i < len(c.Args) {
			copy(bytesOf(args[i]), encode(c.Args[i]))
		}
	}
	results := make([]byte, 8*stub.Type().NumOut())
	panicked, _ := guardpage.Catch(func() {
		dirtyStack(2)
		for i, result := range stub.Call(args) {
			held := reflect.New(result.Type()).Elem()
			held.Set(result)
			copy(results[8*i:], bytesOf(held))
		}
	})
	var ok bool
	got.Panic, ok = panicked.(raised)
	if !ok && panicked != nil {
		return fmt.Sprint("it crashed: ", panicked)
	}
	c.setPointers(got.Memory, func(Word) []byte { return make([]byte, 8) })
	got.Memory = append(got.Memory, results)
	return c.Want.Diff(got)
}

func (c Call) setPointers(memory [][]byte, encode func(Word) []byte) {
	for i, block := range c.Memory {
		for offset, p := range block.Pointers {
			copy(memory[i][offset:], encode(p))
		}
	}
}
