// Command buildwasm rebuilds vendor-wasm/ from wasm/ and the packages pinned in
// grammars/. Run it from the repository's root, as `make wasm` does.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"tenon/grammars"
)

const workDir = "build/wasm"

func main() {
	if err := build(); err != nil {
		fmt.Fprintln(os.Stderr, "buildwasm:", err)
		os.Exit(1)
	}
}

func build() error {
	var pin grammars.Pin
	data, err := os.ReadFile("wasm/runtime.json")
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &pin); err != nil {
		return err
	}
	if err := os.MkdirAll(workDir, 0o755); err != nil {
		return err
	}
	runtime, err := fetch(workDir, pin)
	if err != nil {
		return err
	}
	lib := filepath.Join(runtime, pin.Source)
	folders := map[string]string{}
	for _, spec := range grammars.All() {
		if folders[spec.Package], err = fetch(workDir, spec.Pin); err != nil {
			return err
		}
	}
	cc := []string{"cc", "--target=wasm32-wasi", "-O2", "-g0", "-DNDEBUG", "-w"}
	if err := run("zig", append(cc, "-c", "-I"+lib+"/include", "-I"+lib+"/src", lib+"/src/lib.c", "-o", workDir+"/runtime.o")...); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(3)
	sums := make([]string, len(grammars.All()))
	for i, spec := range grammars.All() {
		group.Go(func() error {
			src := filepath.Join(folders[spec.Package], spec.Source)
			out := filepath.Join(workDir, spec.Name+".wasm")
			files, _ := filepath.Glob(src + "/*.c")
			args := append(cc[:len(cc):len(cc)], "-mexec-model=reactor", "-s", "-Wl,-z,stack-size=1048576", "-I"+src, "-I"+lib+"/include", "-DLANGUAGE_FUNCTION=tree_sitter_"+spec.Name, "wasm/guest.c", "wasm/stock.c", "wasm/no_system.c", workDir+"/runtime.o", "-o", out)
			if err := run("zig", append(args, files...)...); err != nil {
				return err
			}
			module, err := os.ReadFile(out)
			if err != nil {
				return err
			}
			sums[i] = fmt.Sprintf("%x  %s.wasm\n", sha256.Sum256(module), spec.Name)
			encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
			if err != nil {
				return err
			}
			fmt.Println(spec.Name)
			return writeFile("vendor-wasm/"+spec.Name+".wasm.zst", encoder.EncodeAll(module, nil))
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var all []byte
	for _, sum := range sums {
		all = append(all, sum...)
	}
	return writeFile("vendor-wasm/checksums.txt", all)
}

func run(program string, args ...string) error {
	if output, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %q: %w\n%s", program, args, err, output)
	}
	return nil
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
