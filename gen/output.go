package gen

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/lanes/lanes/gen/internal/twin"
)

// change is a generated file that differs from what it should be.
type change struct {
	path      string
	old, text []byte // text is nil if the file is to be removed
}

// changes renders the folder's files and compares them with those on disk.
func (f *folder) changes() ([]change, error) {
	if err := f.checkRequirement(); err != nil {
		return nil, err
	}
	files := twin.Files{}
	for _, name := range f.generated {
		files[name] = nil
	}
	var units []*twin.Unit
	for _, u := range f.units {
		if err := u.Write(files); err != nil {
			return nil, err
		}
		units = append(units, u.Unit)
	}
	if len(units) > 0 {
		if err := twin.WriteTest(files, units); err != nil {
			return nil, err
		}
	}
	if f.standalone != nil {
		if err := f.standalone.WriteRuntime(files, units); err != nil {
			return nil, err
		}
	}
	var changes []change
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(f.pkg.Dir, name)
		old, err := os.ReadFile(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case !slices.Contains(f.generated, name):
			return nil, fmt.Errorf("%s: lanes gen did not write this file, and will not replace it: rename or remove it", f.short(path))
		}
		// Git may have changed the line ends.
		old = bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n"))
		if files[name] == nil || !bytes.Equal(old, files[name]) {
			changes = append(changes, change{path, old, files[name]})
		}
	}
	return changes, nil
}

// apply writes every new text aside before it replaces any file, so that a full disk changes nothing.
func apply(changes []change) error {
	aside := func(c change) string {
		return filepath.Join(filepath.Dir(c.path), fmt.Sprintf(".%s.%d", filepath.Base(c.path), os.Getpid()))
	}
	for _, c := range changes {
		if c.text == nil {
			continue
		}
		defer func() { _ = os.Remove(aside(c)) }() // it is gone already if all went well
		if err := os.WriteFile(aside(c), c.text, 0o666); err != nil {
			return fmt.Errorf("cannot write %s, so no file has changed: %w", c.path, err)
		}
	}
	var err error
	for _, c := range changes {
		if c.text == nil {
			err = errors.Join(err, os.Remove(c.path))
		} else {
			err = errors.Join(err, os.Rename(aside(c), c.path))
		}
	}
	return err
}
