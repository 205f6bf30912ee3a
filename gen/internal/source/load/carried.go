package load

import (
	"io/fs"
	"path"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lanes/lanes"
)

// inlinable lists the folders of lanes.Sources whose functions the front end puts in place of the standard library's.
// Nothing lists their imports, so they import only what the packages that they stand in for do.
var inlinable = []string{"internal/stdmodel", "simd/vmath"}

// addCarried adds the inlinable packages that the program does not import.
func (p *Program) addCarried() {
	for _, dir := range inlinable {
		if listing := carried(dir); p.packages[listing.PkgPath] == nil {
			p.packages[listing.PkgPath] = newPackage(listing)
		}
	}
}

// carried lists a folder of lanes.Sources. Its files are named as -trimpath would name them.
func carried(dir string) *packages.Package {
	listing := &packages.Package{PkgPath: ModulePath + "/" + dir, Name: path.Base(dir), Module: &packages.Module{Path: ModulePath}}
	names, _ := fs.Glob(lanes.Sources, dir+"/*.go") // the pattern is well formed
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") {
			listing.GoFiles = append(listing.GoFiles, ModulePath+"/"+name)
		}
	}
	return listing
}
