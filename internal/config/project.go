package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tenon/internal/failure"
	"tenon/internal/lazy"
)

// ProjectFile is the name of the project's settings file, at its root.
const ProjectFile = ".tenon.toml"

const maxProjectFile = 1 << 20

// Project is the content of ProjectFile: one field for each section.
type Project struct {
	Index IndexSection `toml:"index"`
	// Languages maps an extension (".inc") or a file name to a language's name.
	Languages map[string]string `toml:"languages"`
	Check     []CheckCommand    `toml:"check"`
}

// IndexSection says which files are indexed.
type IndexSection struct {
	// Include lists root-relative folders and files to index although git ignores them.
	Include []string `toml:"include"`
	// ParseLimitMB can lower the parse limit, never raise it.
	ParseLimitMB float64 `toml:"parse_limit_mb"`
}

func readProject(root string) (Project, error) {
	data, err := readProjectFile(root)
	if errors.Is(err, fs.ErrNotExist) {
		return Project{}, nil
	}
	if err != nil {
		return Project{}, failure.New(failure.InvalidInput, "%s cannot be read: %w", ProjectFile, err)
	}
	return parseProject(data)
}

func readProjectFile(dir string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// A link could lead to a sensitive file, and a pipe would block.
	info, err := root.Lstat(ProjectFile)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxProjectFile {
		return nil, errors.New("it must be a regular file of at most 1 MB")
	}
	file, err := root.Open(ProjectFile)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(transform.NewReader(io.LimitReader(file, maxProjectFile), unicode.BOMOverride(transform.Nop)))
}

// wrongType matches the decoder's complaint about a value's type, which it words in Go's terms.
var wrongType = lazy.Regexp(`cannot decode TOML (.+) into struct field \S+ of type (\S+)`)

var typeNames = map[string]string{"[]string": `a list such as ["a", "b"]`, "string": "a string in quotes", "int": "a whole number", "int64": "a whole number", "float64": "a number"}

func parseProject(data []byte) (Project, error) {
	var project Project
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&project)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return Project{}, projectError(line, "unknown setting %q", strings.Join(unknown.Errors[0].Key(), "."))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		if mismatch := wrongType().FindStringSubmatch(malformed.Error()); mismatch != nil {
			return Project{}, projectError(line, "this setting takes %s, not a TOML %s", cmp.Or(typeNames[mismatch[2]], "a table"), mismatch[1])
		}
		return Project{}, projectError(line, "%s", strings.TrimPrefix(malformed.Error(), "toml: "))
	}
	if err != nil {
		return Project{}, failure.New(failure.InvalidInput, "%s: %w", ProjectFile, err)
	}
	for i, include := range project.Index.Include {
		clean := path.Clean(strings.ReplaceAll(include, `\`, "/"))
		if !fs.ValidPath(clean) || strings.ContainsAny(clean, ":*") {
			return Project{}, projectError(lineOf(data, "include"), "include %q must be a folder or file inside the root, without wildcards", include)
		}
		project.Index.Include[i] = clean
	}
	for i := range project.Check {
		if err := project.Check[i].validate(data); err != nil {
			return Project{}, err
		}
	}
	if project.Index.ParseLimitMB < 0 {
		return Project{}, projectError(lineOf(data, "parse_limit_mb"), "parse_limit_mb must be above 0")
	}
	return project, nil
}

func projectError(line int, format string, args ...any) error {
	return failure.New(failure.InvalidInput, "%s:%d: %s", ProjectFile, line, fmt.Sprintf(format, args...))
}

// lineOf returns the first line that mentions key outside a comment.
func lineOf(data []byte, key string) int {
	for i, line := range strings.Split(string(data), "\n") {
		if code, _, _ := strings.Cut(line, "#"); strings.Contains(code, key) {
			return i + 1
		}
	}
	return 1
}
