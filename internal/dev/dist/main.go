// Command dist builds a release into dist/: for each platform an archive, a bill of
// materials and an npm package, and for all of them the npm launcher and checksums.
// The same source, version and Go toolchain give the same bytes on any machine.
// Run it from the repository's root, as `make dist` does.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/semver"
)

const outputDir = "dist"

func main() {
	version := flag.String("version", "", "the release's version, such as 1.2.3")
	flag.Parse()
	if err := run(*version, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(version string, names []string) error {
	if semver.Canonical("v"+version) != "v"+version {
		return fmt.Errorf("the version %q is not like 1.2.3 or 1.2.3-rc.1", version)
	}
	platforms, err := choosePlatforms(names)
	if err != nil {
		return err
	}
	r := &release{version: version, outputs: map[string][]byte{}, binaries: map[string]npmBinary{}}
	if r.licence, err = os.ReadFile("LICENSE"); err != nil {
		return err
	}
	for _, p := range platforms {
		if err := r.addPlatform(p); err != nil {
			return fmt.Errorf("%s: %w", p, err)
		}
	}
	if err := r.addLauncher(os.DirFS(launcherDir)); err != nil {
		return err
	}
	return r.write(outputDir)
}

// release gathers the files of a release, so that a failure leaves the last one in place.
type release struct {
	version string
	licence []byte
	// outputs are by file name, and binaries by npm's name for the platform.
	outputs  map[string][]byte
	binaries map[string]npmBinary
}

func (r *release) addPlatform(p platform) error {
	binary, err := compile(p, r.version)
	if err != nil {
		return err
	}
	fmt.Printf("%-14s %.1f MB\n", p, float64(len(binary))/1e6)
	if err := checkSize(len(binary)); err != nil {
		return err
	}
	components, err := componentsOf(p, binary)
	if err != nil {
		return err
	}
	return r.addPackages(p, binary, components)
}

// addPackages adds the three forms in which one binary is handed out.
func (r *release) addPackages(p platform, binary []byte, components []component) error {
	bill, err := billOfMaterials(p, r.version, binary, components)
	if err != nil {
		return err
	}
	contents := []file{
		{name: p.executable(), data: binary, executable: true},
		{name: "LICENSE", data: r.licence},
		{name: "THIRD_PARTY_NOTICES.txt", data: notices(components)},
		{name: "sbom.cdx.json", data: bill},
	}
	base := fmt.Sprintf("tenon-%s-%s-%s", r.version, p.os, p.arch)
	r.outputs[base+".cdx.json"] = bill
	pack, extension := tarball, ".tar.gz"
	if p.os == "windows" {
		pack, extension = zipArchive, ".zip"
	}
	if r.outputs[base+extension], err = pack(base, contents); err != nil {
		return err
	}
	return r.addNativePackage(p, binary, contents)
}

// write replaces the folder with the release and its checksums, in the format of sha256sum.
func (r *release) write(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(r.outputs)) {
		if err := os.WriteFile(filepath.Join(dir, name), r.outputs[name], 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%s  %s\n", digest(r.outputs[name]), name)
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o644)
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
