package gen

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/twin"
)

// faults collects the errors in the user's source, from many goroutines.
type faults struct {
	mu   sync.Mutex
	list []fault
}

type fault struct {
	at      token.Position
	message string
	notes   string // further lines
}

// err returns the faults in source order. One that several instances or targets meet is given once.
func (f *faults) err() error {
	slices.SortFunc(f.list, func(a, b fault) int {
		return cmp.Or(strings.Compare(a.at.Filename, b.at.Filename), a.at.Offset-b.at.Offset,
			strings.Compare(a.message, b.message), strings.Compare(a.notes, b.notes))
	})
	var errs []error
	for _, fault := range slices.CompactFunc(f.list, func(a, b fault) bool { return a.at == b.at && a.message == b.message }) {
		errs = append(errs, fmt.Errorf("%s: %s%s", fault.at, fault.message, fault.notes))
	}
	return errors.Join(errs...)
}

func (v view) refuse(err *ir.Error, notes ...string) {
	if err.Other.IsValid() {
		notes = slices.Insert(notes, 0, v.note(err.Other, err.OtherMessage))
	}
	if v.arch != "" {
		notes = append(notes, "\n\twith the declarations of GOARCH="+v.arch)
	}
	message := v.withSubject(err.Message, err.Pos, err.Other)
	v.faults.mu.Lock()
	defer v.faults.mu.Unlock()
	v.faults.list = append(v.faults.list, fault{v.position(err.Pos), message, strings.Join(notes, "")})
}

func (v view) note(pos token.Pos, text string) string {
	return fmt.Sprintf("\n\t%s: %s", v.position(pos), text)
}

// attempt runs one step of compiling an instance, and reports its error or panic as a fault.
func (v view) attempt(f *twin.Function, instance *twin.Instance, step func() error) (ok bool) {
	at := f.Decl.Name.Pos()
	defer func() {
		if cause := recover(); cause != nil {
			summary, details, _ := strings.Cut(fmt.Sprint(cause), "\n")
			v.refuse(ir.Errorf(at, "internal compiler error in %s, please report it: %s", f.Func.Name(), summary),
				strings.ReplaceAll("\n"+strings.TrimSpace(details+"\n"+string(debug.Stack())), "\n", "\n\t"))
		}
	}()
	err := func() (err error) {
		defer ir.Catch(&err)
		return step()
	}()
	if err == nil {
		return true
	}
	refusal := ir.Error{Message: err.Error()}
	if own, isRefusal := errors.AsType[*ir.Error](err); isRefusal {
		refusal = *own
	}
	refusal.Pos = cmp.Or(refusal.Pos, at)
	if refusal.Pos < f.Pos || refusal.Pos > f.Decl.End() || len(instance.TypeArgs) > 0 {
		v.refuse(&refusal, v.note(at, "while compiling "+f.Func.Name()+instance.Label()))
	} else {
		v.refuse(&refusal)
	}
	return false
}
