package ir

import (
	"fmt"
	"go/token"
)

// Error is a refusal of the user's code: where, why, and what to write instead.
type Error struct {
	Pos     token.Pos
	Message string
	// Other, if valid, is a second place that takes part, described by OtherMessage.
	Other        token.Pos
	OtherMessage string
	// Final says that the code is at fault, and is not just beyond assembly: leaving it to Go is no cure.
	Final bool
}

// Subject stands in a message for the variable that the source assigns at the message's position. The IR has no names.
const Subject = "<subject>"

// Errorf returns a refusal at pos.
func Errorf(pos token.Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// Catch stores, when deferred, in *err an *Error that the function panicked with.
// Refusals arise deep inside the callbacks of a Builder, which have no way to return one.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}
