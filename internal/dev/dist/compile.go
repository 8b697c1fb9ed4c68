package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	mainPackage = "tenon/cmd/tenon"
	// sizeLimit is the size in bytes that a binary must stay under.
	sizeLimit = 45_000_000
)

// platform is a target in Go's words.
type platform struct{ os, arch string }

var allPlatforms = []platform{
	{"linux", "amd64"}, {"linux", "arm64"},
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

func (p platform) String() string { return p.os + "/" + p.arch }

func (p platform) executable() string {
	if p.os == "windows" {
		return "tenon.exe"
	}
	return "tenon"
}

// choosePlatforms returns the platforms named, or all if none is.
func choosePlatforms(names []string) ([]platform, error) {
	for _, name := range names {
		if !slices.ContainsFunc(allPlatforms, func(p platform) bool { return p.String() == name }) {
			return nil, fmt.Errorf("the platform %q is none of %v", name, allPlatforms)
		}
	}
	return slices.DeleteFunc(slices.Clone(allPlatforms), func(p platform) bool {
		return len(names) > 0 && !slices.Contains(names, p.String())
	}), nil
}

// goTool runs the go command for a platform, with every setting that shapes a
// binary fixed, and returns what it prints.
func goTool(p platform, args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "CGO_ENABLED=0", "GOFLAGS=-trimpath -buildvcs=false",
		"GOAMD64=v1", "GOARM64=v8.0", "GOFIPS140=off", "GOEXPERIMENT=", "GOWORK=off")
	var problems bytes.Buffer
	command.Stderr = &problems
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, &problems)
	}
	return output, nil
}

// compile returns the stripped binary.
func compile(p platform, version string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "tenon-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, p.executable())
	if _, err := goTool(p, "build", "-ldflags=-s -w -X tenon/internal/tools.version="+version, "-o", path, mainPackage); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func checkSize(size int) error {
	if size >= sizeLimit {
		return fmt.Errorf("the binary has %d bytes; it must stay under %d", size, sizeLimit)
	}
	return nil
}
