package digest

import (
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// predeclared is not taken from go/types, since a later Go may add names, and sums must not change.
var predeclared = strings.Fields(`any append bool byte cap clear close comparable complex complex64 complex128 copy delete
	error false float32 float64 imag int int8 int16 int32 int64 iota len make max min new nil panic print println real
	recover rune string true uint uint8 uint16 uint32 uint64 uintptr`)

// Meaning returns the declaration's tokens, and what its surroundings make of them:
// its iota, the paths of the imports that it uses, and the predeclared names that its package hides.
func (d *Declaration) Meaning() string {
	words := d.tokens()
	context := d.imports(words)
	for _, name := range predeclared {
		if len(d.pkg.decls[name]) > 0 && slices.Contains(words, name) {
			context = append(context, "hidden "+name)
		}
	}
	if slices.Contains(words, "iota") {
		context = append(context, "iota "+strconv.Itoa(d.syntax.Iota))
	}
	slices.Sort(context)
	return strings.Join(append(words, context...), "\n")
}

func (d *Declaration) tokens() []string {
	var words []string
	for _, node := range d.syntax.Nodes {
		words = append(words, tokensOf(node, d.file, d.text)...)
	}
	return words
}

// imports returns the imports of d's file that words may refer to.
func (d *Declaration) imports(words []string) []string {
	unresolved := d.qualifiers(words)
	var used, unnamed []string
	for _, spec := range d.file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		name := usualName(path)
		if spec.Name != nil {
			name = spec.Name.Name
		} else {
			unnamed = append(unnamed, "import "+path)
		}
		if _, isUsed := unresolved[name]; isUsed || name == "." {
			used = append(used, "import "+name+" "+path)
			delete(unresolved, name)
		}
	}
	for _, mustBeImport := range unresolved {
		if mustBeImport { // a package whose path does not tell its name may be any of them
			return append(used, unnamed...)
		}
	}
	return used
}

var directiveQualifier = regexp.MustCompile(`[\pL_][\pL\p{Nd}_]*\.`)

// qualifiers returns the names that start a selector, and for each whether nothing but an import can declare it.
func (d *Declaration) qualifiers(words []string) map[string]bool {
	qualifiers, bare := map[string]bool{}, map[string]bool{}
	for i, word := range words {
		switch {
		case strings.HasPrefix(word, "//lanes:"):
			for _, match := range directiveQualifier.FindAllString(word, -1) {
				qualifiers[strings.TrimSuffix(match, ".")] = true
			}
		case !token.IsIdentifier(word), i > 0 && words[i-1] == ".":
		case i+1 < len(words) && words[i+1] == ".":
			qualifiers[word] = true
		default:
			bare[word] = true // as a local name is where it is declared
		}
	}
	for name := range qualifiers {
		qualifiers[name] = !bare[name] && len(d.pkg.decls[name]) == 0
	}
	return qualifiers
}

var lastElement = regexp.MustCompile(`(?:^|/)(?:go-)?([^/]+?)(?:[./]v\d+)?$`)

// usualName returns the name that a package has by convention: yaml for gopkg.in/yaml.v3, and rand for math/rand/v2.
func usualName(path string) string {
	if match := lastElement.FindStringSubmatch(path); match != nil {
		return match[1]
	}
	return path
}
