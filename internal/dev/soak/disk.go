package main

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
)

var namePattern = regexp.MustCompile(`Fn\d{7}`)

// site is a line of a file.
type site struct {
	File string
	Line int
}

// disk is what a generated project's files say at one moment. It knows nothing of Tenon.
type disk struct {
	sources map[string]string
	// paths and names list the source files and the declared functions, in a stable order.
	paths, names []string
	declared     map[string]site
	called       map[string][]site
	bytes        int
}

func emptyDisk() *disk {
	return &disk{sources: map[string]string{}, declared: map[string]site{}, called: map[string][]site{}}
}

// become takes the sources that a change should have left.
func (d *disk) become(sources map[string]string) {
	paths := d.paths
	*d = *emptyDisk()
	for _, path := range paths {
		d.add(path, sources[path])
	}
}

func readDisk(root string) (*disk, error) {
	d, files := emptyDisk(), os.DirFS(root)
	return d, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == ".git":
			return fs.SkipDir
		case entry.IsDir() || path == "go.mod":
			return nil
		}
		content, err := fs.ReadFile(files, path)
		d.add(path, string(content))
		return err
	})
}

func (d *disk) add(path, source string) {
	d.sources[path], d.paths, d.bytes = source, append(d.paths, path), d.bytes+len(source)
	for i, line := range strings.Split(source, "\n") {
		switch name := namePattern.FindString(line); {
		case name == "":
		case isCall(line):
			d.called[name] = append(d.called[name], site{path, i + 1})
		default:
			d.declared[name], d.names = site{path, i + 1}, append(d.names, name)
		}
	}
}

func isCall(line string) bool { return strings.Contains(line, ".Fn") }

func (d *disk) target(name string) string { return d.declared[name].File + "#" + name }

// renamed returns the sources as they would be after a function was renamed.
func (d *disk) renamed(name, to string) map[string]string {
	sources := make(map[string]string, len(d.sources))
	for path, source := range d.sources {
		sources[path] = strings.ReplaceAll(source, name, to)
	}
	return sources
}
