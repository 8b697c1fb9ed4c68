// Command buildwasm rebuilds vendor-wasm/ from wasm/ and the packages pinned in
// grammars/. Run it from the repository's root, as `make wasm` does.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"tenon/grammars"
	"tenon/internal/sandbox/toolchain"
)

const (
	guestDir  = "wasm"
	workDir   = "build/wasm"
	outputDir = "vendor-wasm"

	// The test module is this grammar with wasm/misbehaving.c linked in.
	misbehavingGrammar = "go"
	misbehavingModule  = "internal/sandbox/sandboxtest/testdata/misbehaving.wasm.zst"
)

func main() {
	onlyUnpack := flag.Bool("unpack", false, "only unpack the pinned packages, as the native benchmark needs")
	flag.Parse()
	var err error
	if *onlyUnpack {
		_, err = fetchPinned()
	} else {
		err = build()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "buildwasm:", err)
		os.Exit(1)
	}
}

// fetchPinned unpacks the pinned packages, and returns their pins with the runtime's first.
func fetchPinned() ([]grammars.Pin, error) {
	runtimePin, err := readRuntimePin()
	if err != nil {
		return nil, err
	}
	pins := []grammars.Pin{runtimePin}
	for _, spec := range grammars.All() {
		pins = append(pins, spec.Pin)
	}
	return pins, fetchAll(pins)
}

// build writes nothing outside workDir until every module is built.
func build() error {
	if err := checkTools(); err != nil {
		return err
	}
	inputs, err := fingerprint(os.DirFS("."), grammars.All())
	if err != nil {
		return err
	}
	pins, err := fetchPinned()
	if err != nil {
		return err
	}
	runtimePin := pins[0]
	files, err := buildModules(runtimePin)
	if err != nil {
		return err
	}
	if err := addLicences(files, pins); err != nil {
		return err
	}
	if files[outputDir+"/sources.zip"], err = toolchain.PackSources(os.DirFS(guestDir), os.DirFS(sourceDir(runtimePin))); err != nil {
		return err
	}
	files[outputDir+"/inputs.txt"] = []byte(inputs)
	return replaceOutputs(files)
}

// buildModules returns the compressed modules and their checksums, by path.
func buildModules(runtimePin grammars.Pin) (map[string][]byte, error) {
	linker, err := newLinker(runtimePin)
	if err != nil {
		return nil, err
	}
	specs := grammars.All()
	modules := make([][]byte, len(specs))
	var misbehaving []byte
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i, spec := range specs {
		group.Go(func() (err error) {
			if modules[i], err = buildModule(linker, spec); err == nil && spec.Name == misbehavingGrammar {
				misbehaving, err = buildMisbehaving(linker, spec)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{misbehavingModule: encoder.EncodeAll(misbehaving, nil)}
	var checksums []byte
	for i, spec := range specs {
		files[outputDir+"/"+spec.Name+".wasm.zst"] = encoder.EncodeAll(modules[i], nil)
		checksums = fmt.Appendf(checksums, "%x  %s.wasm\n", sha256.Sum256(modules[i]), spec.Name)
	}
	files[outputDir+"/checksums.txt"] = checksums
	return files, nil
}

// replaceOutputs writes the files, and removes those of grammars that are gone.
func replaceOutputs(files map[string][]byte) error {
	for _, pattern := range []string{"/*.wasm.zst", "/licenses/*"} {
		old, err := filepath.Glob(outputDir + pattern)
		if err != nil {
			return err
		}
		for _, path := range old {
			if _, kept := files[filepath.ToSlash(path)]; !kept {
				if err := os.Remove(path); err != nil {
					return err
				}
			}
		}
	}
	for path, data := range files {
		if err := writeFile(path, data); err != nil {
			return err
		}
	}
	return nil
}

// checkTools names every tool that is missing.
func checkTools() error {
	var problems []error
	if _, err := exec.LookPath("npm"); err != nil {
		problems = append(problems, errors.New("npm is not on the PATH; it fetches the pinned packages"))
	}
	if version, err := run("zig", "version"); err != nil {
		problems = append(problems, fmt.Errorf("zig is not on the PATH; version %s compiles the modules", toolchain.ZigVersion))
	} else if version = strings.TrimSpace(version); version != toolchain.ZigVersion {
		problems = append(problems, fmt.Errorf("zig is version %s; the modules are reproducible with %s", version, toolchain.ZigVersion))
	}
	return errors.Join(problems...)
}

// run returns what a program prints.
func run(program string, args ...string) (string, error) {
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return string(output), nil
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
