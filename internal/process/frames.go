package process

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"tenon/internal/lazy"
	"tenon/internal/workspace"
)

// examined is how many bytes of output are searched for frames and causes.
const examined = 128 << 10

// Frame is a place in the root that a stack trace passes through.
type Frame struct {
	File     string
	Line     int
	Function string
}

// Locator turns the paths that a program prints into root-relative ones.
type Locator struct {
	Root *workspace.Root
	// Dir is the program's root-relative working directory.
	Dir string
	// Files, if set, lists the root. It is called only for a path that gives just its end.
	Files func() []string
}

// File returns the file of the root that a printed path means, or "". A relative
// one may start from any folder above Dir, as in a Cargo workspace.
func (l Locator) File(printed string) string {
	if rest, ok := strings.CutPrefix(printed, "file://"); ok {
		if decoded, err := url.PathUnescape(rest); err == nil {
			if printed = decoded; onWindows {
				printed = strings.TrimPrefix(printed, "/")
			}
		}
	}
	for dir := l.Dir; printed != ""; dir = path.Dir(dir) {
		full := printed
		if !filepath.IsAbs(full) {
			full = filepath.Join(l.Root.Abs(dir), printed)
		}
		if rel, err := l.Root.Rel(full); err == nil {
			if info, err := l.Root.Stat(rel); err == nil && info.Mode().IsRegular() {
				return rel
			}
		}
		if dir == "." || filepath.IsAbs(printed) {
			break
		}
	}
	return ""
}

// Ending returns the only file below Dir, or else in the root, whose path ends so.
func (l Locator) Ending(suffix string) string {
	if l.Files == nil {
		return ""
	}
	var all, near []string
	for _, file := range l.Files() {
		if file == suffix || strings.HasSuffix(file, "/"+suffix) {
			if all = append(all, file); strings.HasPrefix(file, l.Dir+"/") {
				near = append(near, file)
			}
		}
	}
	for _, files := range [][]string{near, all} {
		if len(files) == 1 {
			return files[0]
		}
	}
	return ""
}

// inModule returns the file that an import path means in a Go module at or above Dir.
func (l Locator) inModule(printed string) string {
	for dir := l.Dir; ; dir = path.Dir(dir) {
		manifest, _ := l.Root.ReadFile(path.Join(dir, "go.mod"), 1<<20) // none names no module
		module := modfile.ModulePath(manifest)
		if rest, ok := strings.CutPrefix(printed, module+"/"); ok || module == "std" {
			return l.File(l.Root.Abs(path.Join(dir, rest)))
		} else if dir == "." {
			return ""
		}
	}
}

type frameForm struct {
	pattern *regexp.Regexp
	// outermostFirst says that the language prints the failing call last.
	outermostFirst bool
	// nameAbove says that the function stands on the line before.
	nameAbove bool
	// inPackage says that the file lies in the folder of the function's package.
	inPackage bool
	// byImportPath says that a relative path is an import path, as Go's -trimpath makes it.
	byImportPath bool
}

var frameForms = sync.OnceValue(func() []frameForm {
	form := regexp.MustCompile
	return []frameForm{
		{pattern: form(`^(?:E)?\s*File "(?P<file>[^"]+)", line (?P<line>\d+)(?:, in (?P<name>.+))?`), outermostFirst: true},
		{pattern: form(`^(?P<file>\S.*\.py):(?P<line>\d+): in (?P<name>.+)`), outermostFirst: true},
		{pattern: form(`^\s+at (?:\S*/)?(?P<name>[\w$.<>]+)\((?P<file>[\w$-]+\.(?:java|kt|scala|groovy)):(?P<line>\d+)\)`), inPackage: true},
		{pattern: form(`^\t(?P<file>.+\.go):(?P<line>\d+)(?: \+0x.*)?$`), nameAbove: true, byImportPath: true},
		{pattern: form(`^\s+at (?P<file>.+\.rs):(?P<line>\d+)(?::\d+)?$`), nameAbove: true},
		{pattern: form(`panicked at (?:'.*', )?(?P<file>.+\.rs):(?P<line>\d+):\d+`)},
		{pattern: form(`^\s*(?:at )?(?:async )?(?P<name>[^()]+) \((?P<file>.+):(?P<line>\d+):\d+\)(?: \{)?$`)},
		{pattern: form(`^\s*(?:at |Exception during run: )?(?:async )?(?P<file>\S.*\.[cm]?[jt]sx?):(?P<line>\d+)(?::\d+)?(?: \{)?$`)},
	}
})

var functionAbove = lazy.Regexp(`^\s*(?:\d+: |created by )?(\S+?)(?:\([^()]*\))?(?: in goroutine \d+)?$`)

// Frames returns the places of Python, Node, Go, Rust and Java stack traces that
// lie in the root's own code, innermost first.
func (l Locator) Frames(output string) []Frame {
	var frames, reversed []Frame
	above, located := "", map[string]string{}
	for line := range strings.Lines(Excerpt(output, examined)) {
		line = strings.TrimRight(line, "\r\n")
		for _, form := range frameForms() {
			match := form.pattern.FindStringSubmatch(line[:min(len(line), 1000)])
			if match == nil {
				continue
			}
			if frame := l.frame(form, match, above, located); frame.File != "" && form.outermostFirst {
				reversed = append(reversed, frame)
			} else if frame.File != "" {
				frames = append(frames, frame)
			}
			break
		}
		above = line
	}
	slices.Reverse(reversed)
	var distinct []Frame
	for _, frame := range append(frames, reversed...) {
		if i := slices.IndexFunc(distinct, func(f Frame) bool { return f.File == frame.File && f.Line == frame.Line }); i < 0 {
			distinct = append(distinct, frame)
		} else if distinct[i].Function == "" {
			distinct[i] = frame
		}
	}
	return distinct
}

func (l Locator) frame(form frameForm, match []string, above string, located map[string]string) (frame Frame) {
	group := func(name string) string {
		if i := form.pattern.SubexpIndex(name); i >= 0 {
			return match[i]
		}
		return ""
	}
	frame.Line, _ = strconv.Atoi(group("line")) // only digits match
	if frame.Function = group("name"); form.nameAbove {
		if name := functionAbove().FindStringSubmatch(above); name != nil {
			frame.Function = name[1]
		}
	}
	printed, locate := group("file"), l.File
	if form.inPackage {
		names := strings.Split(frame.Function, ".")
		printed, locate = path.Join(append(names[:max(len(names)-2, 0)], printed)...), l.Ending
	} else if form.byImportPath && !filepath.IsAbs(printed) && !strings.HasPrefix(printed, ".") {
		locate = l.inModule
	}
	file, known := located[printed]
	if !known {
		file = locate(printed)
		located[printed] = file
	}
	if within := "/" + file; !strings.Contains(within, "/node_modules/") && !strings.Contains(within, "/site-packages/") {
		frame.File = file
	}
	return frame
}
