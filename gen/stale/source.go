package stale

import (
	"errors"
	"go/build"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"github.com/lanes/lanes/gen/internal/source/digest"
)

// source is the declarations of a package.
type source interface{ Sum(names []string) string }

// readPackage reads a Twin.Package. It returns nil for a package of another module that is not at hand,
// as happens when a library is tested in the module cache.
func readPackage(where string) (source, error) {
	dir := where
	if !build.IsLocalImport(where) {
		dir = locate(where)
	}
	if dir == "" {
		return nil, nil
	}
	pkg, err := digest.ReadPackage(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return &digest.Package{}, nil // what it declared is gone
	}
	return pkg, err
}

// locate returns the folder of a package, or "". It downloads nothing.
func locate(path string) string {
	list := exec.Command("go", "list", "-e", "-find", "-f={{.Dir}}", path)
	list.Env = append(os.Environ(), "GOPROXY=off")
	out, err := list.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}
