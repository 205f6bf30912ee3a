package depend

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
)

// Names says what generated code in a package can write.
type Names struct{ Package *types.Package }

// CanName reports whether an object is visible there, given an import.
func (n Names) CanName(object types.Object) bool { return front.CanName(n.Package, object) }

// CanSelect reports whether a field or method is visible there.
func (n Names) CanSelect(member types.Object) bool {
	return member.Name() != "_" && (member.Exported() || member.Pkg() == n.Package)
}

// CanSpell reports whether Spell succeeds for each type.
func (n Names) CanSpell(all ...types.Type) bool {
	for _, t := range all {
		s := speller{n, (*types.Package).Name, true}
		s.spell(t)
		if !s.ok {
			return false
		}
	}
	return true
}

// Spell writes t without aliases or named constants, so that the text does not change its meaning along with them.
func (n Names) Spell(t types.Type, qualifier types.Qualifier) string {
	return (&speller{n, qualifier, true}).spell(t)
}

type speller struct {
	Names
	qualifier types.Qualifier
	ok        bool
}

func (s *speller) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return s.name(types.Unsafe.Scope().Lookup(t.Name()))
		}
		if object := types.Universe.Lookup(types.Typ[t.Kind()].Name()); object != nil {
			return s.name(object)
		}
	case *types.Pointer:
		return "*" + s.spell(t.Elem())
	case *types.Slice:
		return "[]" + s.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.spell(t.Elem()))
	case *types.Named:
		return s.named(t)
	case *types.Struct:
		return s.fields(t)
	case *types.Interface:
		if t.Empty() {
			return "interface{}"
		}
	}
	s.ok = false
	return ""
}

func (s *speller) name(object types.Object) string {
	s.ok = s.ok && s.CanName(object)
	if object.Pkg() == nil {
		return object.Name()
	}
	return strings.TrimPrefix(s.qualifier(object.Pkg())+"."+object.Name(), ".")
}

func (s *speller) named(t *types.Named) string {
	var args []string
	for arg := range t.TypeArgs().Types() {
		args = append(args, s.spell(arg))
	}
	if len(args) == 0 {
		s.ok = s.ok && t.TypeParams().Len() == 0
		return s.name(t.Obj())
	}
	return s.name(t.Obj()) + "[" + strings.Join(args, ", ") + "]"
}

func (s *speller) fields(t *types.Struct) string {
	fields := make([]string, t.NumFields())
	for i := range fields {
		field := t.Field(i)
		s.ok = s.ok && (field.Exported() || field.Pkg() == s.Package)
		fields[i] = s.spell(field.Type())
		if field.Embedded() { // under an alias it has the alias's name
			named, ok := indirect(field.Type()).(*types.Named)
			s.ok = s.ok && ok && named.Obj().Name() == field.Name()
		} else {
			fields[i] = field.Name() + " " + fields[i]
		}
		if t.Tag(i) != "" {
			fields[i] += fmt.Sprintf(" %q", t.Tag(i))
		}
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}
