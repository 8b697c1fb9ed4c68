package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// packages are those of GOROOT/src that are copied. They need none of its internal ones but fmtsort.
var packages = strings.Fields(`container/heap container/list encoding/csv encoding/pem encoding/xml internal/fmtsort
	net/mail regexp/syntax text/scanner text/tabwriter text/template text/template/parse`)

var (
	copiedImport   = regexp.MustCompile(`(?m)^(\t(?:\. )?|import )"(` + strings.Join(packages, "|") + `)"$`)
	internalImport = regexp.MustCompile(`(?m)^\t"internal/`)
)

// module is the scratch module, a git repository.
type module struct{ dir, state string }

func newModule() (*module, error) {
	top, err := os.MkdirTemp("", "jobs")
	if err != nil {
		return nil, err
	}
	m := &module{dir: filepath.Join(top, "scratch"), state: filepath.Join(top, "state")}
	if err := m.fill(); err != nil {
		m.remove()
		return nil, err
	}
	return m, nil
}

func (m *module) remove() { _ = os.RemoveAll(filepath.Dir(m.dir)) } // What stays is in the temporary folder.

func (m *module) fill() error {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	for _, pkg := range packages {
		if err := m.copyPackage(filepath.Join(strings.TrimSpace(string(goroot)), "src", pkg), pkg); err != nil {
			return err
		}
	}
	return m.must("go mod init scratch && gofmt -w . && git init -q && git add -A && " +
		"git -c user.name=jobs -c user.email=jobs@example.com -c commit.gpgSign=false commit -qm start")
}

// copyPackage leaves out the test files that need an internal package.
func (m *module) copyPackage(from, pkg string) error {
	to := filepath.Join(m.dir, pkg)
	if err := os.MkdirAll(to, 0o750); err != nil {
		return err
	}
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == "testdata":
			err = os.CopyFS(filepath.Join(to, name), os.DirFS(filepath.Join(from, name)))
		case strings.HasSuffix(name, ".go"):
			var source []byte
			source, err = os.ReadFile(filepath.Join(from, name))
			if source = copiedImport.ReplaceAll(source, []byte(`$1"scratch/$2"`)); err == nil && !internalImport.Match(source) {
				err = os.WriteFile(filepath.Join(to, name), source, 0o600)
			}
		}
		if err != nil {
			break
		}
	}
	return err
}

func (m *module) shell(script string) (string, error) {
	command := exec.Command("sh")
	command.Dir, command.Stdin = m.dir, strings.NewReader(script)
	output, err := command.CombinedOutput()
	return string(output), err
}

func (m *module) must(script string) error {
	if output, err := m.shell(script); err != nil {
		return fmt.Errorf("%s: %w\n%s", script, err, output)
	}
	return nil
}

// reset restores the files and runs a seed, whose changes diff then leaves out.
func (m *module) reset(seed string) error {
	return m.must("set -e\ngit reset -q --hard\ngit clean -qfd\n" + seed + "\ngit add -A")
}

func (m *module) diff() (string, error) {
	return m.shell("git add -N . && git diff --no-color --no-ext-diff")
}

func (m *module) test(dir string) error {
	return m.must(`go test ./` + dir + ` && test -z "$(gofmt -l ` + dir + `)"`)
}
