package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/syntax"
)

// message is a line of Cargo's output.
type message struct {
	Reason    string
	Features  []string
	Filenames []string
	Profile   struct{ Test bool }
	Message   struct {
		Message, Level, Rendered string
		Spans                    []struct {
			File    string `json:"file_name"`
			Start   uint32 `json:"byte_start"`
			End     uint32 `json:"byte_end"`
			Primary bool   `json:"is_primary"`
		}
	}
}

// check compiles the copy, and notes the uses in its files and how each was configured.
func (p *project) check(ctx context.Context, target string, arguments []string) error {
	host, err := exec.CommandContext(ctx, "rustc", "--print", "cfg").Output()
	if err != nil {
		return fmt.Errorf("rustc: %w", err)
	}
	cargo := exec.CommandContext(ctx, "cargo", append([]string{"check", "--quiet", "--offline", "--message-format=json-diagnostic-short"}, arguments...)...)
	cargo.Dir, cargo.Stderr = p.dir, os.Stderr
	cargo.Env = append(os.Environ(), "CARGO_TARGET_DIR="+target, "CARGO_INCREMENTAL=0", "RUSTFLAGS=--cap-lints=allow --force-warn=deprecated")
	output, failure := cargo.Output()
	for line := range bytes.Lines(output) {
		var m message
		if err := json.Unmarshal(line, &m); err != nil {
			return fmt.Errorf("cargo: %w", err)
		}
		switch {
		case m.Message.Level == "error":
			return fmt.Errorf("the marked copy does not compile: %s", m.Message.Rendered)
		case m.Reason == "compiler-artifact":
			p.compiled(&m, strings.Fields(string(host)))
		default:
			p.warned(&m)
		}
	}
	return failure
}

// compiled configures the files that the list beside a crate's metadata names.
func (p *project) compiled(m *message, host []string) {
	settings := configuration(slices.Clone(host))
	for _, feature := range m.Features {
		settings = append(settings, `feature="`+feature+`"`)
	}
	if m.Profile.Test {
		settings = append(settings, "test")
	}
	for _, artifact := range m.Filenames {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(artifact), "lib"), ".rmeta")
		list, _ := os.ReadFile(filepath.Join(filepath.Dir(artifact), name+".d")) // other artifacts have none
		for line := range strings.Lines(string(list)) {
			if f := p.fileAt(strings.TrimSuffix(strings.TrimSpace(line), ":")); f != nil {
				f.configurations = append(f.configurations, settings)
			}
		}
	}
}

func (p *project) fileAt(path string) *file { return p.files[filepath.ToSlash(filepath.Clean(path))] }

var warning = regexp.MustCompile("^use of deprecated ([a-z ]+) `.*`: oracle (\\d+)$")

// afterType matches what comes before an associated type, as in "T::Name".
var afterType = regexp.MustCompile(`(\b[A-Z]\w*|>)::$`)

// isName allows for a method such as "char" among a macro's arguments.
func isName(n syntax.Node) bool {
	return strings.HasSuffix(n.Kind(), "identifier") && !n.FirstChild().Exists() || n.Kind() == "primitive_type"
}

func (p *project) warned(m *message) {
	match := warning.FindStringSubmatch(m.Message.Message)
	if match == nil {
		return
	}
	number, _ := strconv.Atoi(match[2]) // it is all digits
	it := p.items[number]
	// Fields, variants and a trait's other members inherit the mark.
	inherits := it.kind == "type" && (strings.Contains(match[1], "field") || strings.Contains(match[1], "variant") || strings.HasPrefix(match[1], "associated"))
	for _, span := range m.Message.Spans {
		f := p.fileAt(span.File)
		if f == nil || !span.Primary {
			continue
		}
		name := f.tree.Root().Covering(f.unmarked(span.End)-1, f.unmarked(span.End))
		if !isName(name) || name.Is("Self") || name == it.name {
			continue
		}
		// Of "Enum::Variant" and "Trait::method" rustc reports the last name alone.
		owner := it.trait
		if inherits {
			owner = it
		} else {
			f.use(name.Start(), it)
		}
		if owner != nil && bytes.HasSuffix(f.tree.Source[:name.Start()], []byte(owner.name.Text()+"::")) {
			start := name.Start() - uint32(len(owner.name.Text()+"::"))
			if f.tree.Root().Covering(start, start+1).Start() == start && !afterType.Match(f.tree.Source[start-min(start, 40):start]) {
				f.use(start, owner)
			}
		}
	}
}

func (f *file) use(offset uint32, it *item) {
	if !slices.Contains(f.uses[offset], it) {
		f.uses[offset] = append(f.uses[offset], it)
	}
}
