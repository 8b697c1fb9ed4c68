package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

const root = "../../.."

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sample writes a release of two small binaries, and returns its folder.
func sample(t *testing.T, dir string) fs.FS {
	t.Helper()
	r := &release{version: "1.2.3", licence: []byte("ours"), outputs: map[string][]byte{}, binaries: map[string]npmBinary{}}
	theirs := []component{{name: "lib", version: "4", role: "A library", texts: []string{"their terms"}, licences: []string{"ISC"}}}
	if err := errors.Join(
		r.addPackages(platform{"darwin", "arm64"}, []byte("mach-o"), theirs),
		r.addPackages(platform{"windows", "amd64"}, []byte("pe"), theirs),
		r.addLauncher(os.DirFS(filepath.Join(root, launcherDir))),
		r.write(dir),
	); err != nil {
		t.Fatal(err)
	}
	return os.DirFS(dir)
}

// untar returns an archive's files by path, with a "*" after those that are executable.
func untar(t *testing.T, dist fs.FS, name string) map[string]string {
	t.Helper()
	files := map[string]string{}
	archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(fs.ReadFile(dist, name))))))
	for header, err := archive.Next(); !errors.Is(err, io.EOF); header, err = archive.Next() {
		if must(header, err); !header.ModTime.Equal(fixedTime) || header.Uname != "" {
			t.Errorf("%s depends on the machine: %+v", name, header)
		}
		files[header.Name+strings.Repeat("*", int(header.Mode&1))] = string(must(io.ReadAll(archive)))
	}
	return files
}

func TestAReleaseReplacesTheLastAndChecksumsEveryFile(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "tenon-1.2.2.zip"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	dist, again := sample(t, dir), sample(t, t.TempDir())
	var sums string
	for _, name := range []string{
		"tenon-1.2.3-darwin-arm64.cdx.json", "tenon-1.2.3-darwin-arm64.tar.gz", "tenon-1.2.3-windows-amd64.cdx.json", "tenon-1.2.3-windows-amd64.zip",
		"tenon-mcp-darwin-arm64-1.2.3.tgz", "tenon-mcp-tenon-1.2.3.tgz", "tenon-mcp-win32-x64-1.2.3.tgz",
	} {
		sums += digest(must(fs.ReadFile(dist, name))) + "  " + name + "\n"
	}
	for _, release := range []fs.FS{dist, again} {
		if got := string(must(fs.ReadFile(release, "SHA256SUMS"))); got != sums || len(must(fs.ReadDir(release, "."))) != 8 {
			t.Errorf("%v with the sums\n%s", must(fs.Glob(release, "*")), got)
		}
	}
}

func TestArchivesHoldTheBinaryWithItsNoticesAndBill(t *testing.T) {
	dist := sample(t, t.TempDir())
	for folder, files := range map[string]map[string]string{
		"tenon-1.2.3-darwin-arm64/": untar(t, dist, "tenon-1.2.3-darwin-arm64.tar.gz"),
		"package/":                  untar(t, dist, "tenon-mcp-darwin-arm64-1.2.3.tgz"),
	} {
		var bill cdxBill
		if err := json.Unmarshal([]byte(files[folder+"sbom.cdx.json"]), &bill); err != nil {
			t.Fatal(err)
		}
		if files[folder+"tenon*"] != "mach-o" || files[folder+"LICENSE"] != "ours" || !strings.Contains(files[folder+"THIRD_PARTY_NOTICES.txt"], "their terms") ||
			bill.Metadata.Component.Hashes[0].Content != digest([]byte("mach-o")) || bill.Components[0].Licences[0].Licence.ID != "ISC" {
			t.Errorf("%v", files)
		}
	}
	data := must(fs.ReadFile(dist, "tenon-1.2.3-windows-amd64.zip"))
	archive := must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
	if got := must(fs.ReadFile(archive, "tenon-1.2.3-windows-amd64/tenon.exe")); string(got) != "pe" || !archive.File[0].Modified.Equal(fixedTime) {
		t.Errorf("the zip holds %q of %v", got, archive.File[0].Modified)
	}
}

func TestTheLauncherPinsEachPlatformsPackage(t *testing.T) {
	dist := sample(t, t.TempDir())
	launcher, native := untar(t, dist, "tenon-mcp-tenon-1.2.3.tgz"), untar(t, dist, "tenon-mcp-win32-x64-1.2.3.tgz")
	var outer, inner manifest
	var binaries map[string]npmBinary
	if err := errors.Join(
		json.Unmarshal([]byte(launcher["package/package.json"]), &outer),
		json.Unmarshal([]byte(native["package/package.json"]), &inner),
		json.Unmarshal([]byte(launcher["package/binaries.json"]), &binaries),
	); err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(outer.OptionalDependencies, map[string]string{"@tenon-mcp/darwin-arm64": "1.2.3", "@tenon-mcp/win32-x64": "1.2.3"}) ||
		!strings.HasPrefix(launcher["package/"+outer.Bin["tenon"]+"*"], "#!") {
		t.Errorf("the launcher: %+v", outer)
	}
	want := npmBinary{Package: inner.Name, Version: inner.Version, File: "tenon.exe", SHA256: digest([]byte(native["package/tenon.exe*"]))}
	if binaries["win32-x64"] != want || !slices.Equal(slices.Concat(inner.OS, inner.CPU), []string{"win32", "x64"}) {
		t.Errorf("%+v for %+v", binaries, inner)
	}
}

func TestWhatCannotBeReleasedIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	unlicensed := component{name: "lib", texts: []string{"All rights reserved."}}
	for want, err := range map[string]error{
		"45000000 bytes":           checkSize(45_000_000),
		`"1.2" is not`:             run("1.2", nil),
		`"1.2.3 -X a=b" is not`:    run("1.2.3 -X a=b", nil),
		`"plan9/amd64" is none of`: run("1.2.3", []string{"plan9/amd64"}),
		"no known licence":         unlicensed.identifyLicences(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if err := checkSize(44_999_999); err != nil {
		t.Error(err)
	}
}

func TestEveryLicenceInTheRepositoryBelongsToAComponent(t *testing.T) {
	claimed := []string{"LICENSE"}
	for _, v := range must(allVendored(os.DirFS(root))) {
		claimed = append(claimed, v.files...)
	}
	tracked := strings.Fields(string(must(exec.Command("git", "-C", root, "ls-files", "--", ":!:*/testdata/*").Output())))
	held := slices.DeleteFunc(tracked, func(name string) bool {
		return !strings.HasPrefix(name, wasmLicences) && !strings.Contains(path.Base(name), "LICENSE")
	})
	if claimed = slices.Compact(slices.Sorted(slices.Values(claimed))); !slices.Equal(held, claimed) {
		t.Errorf("the repository holds\n%v\nbut allVendored lists\n%v", held, claimed)
	}
}

func TestAModuleHasTheLicencesOfItsLinkedPackagesOnly(t *testing.T) {
	components := must(linkedComponents(allPlatforms[0], &debug.BuildInfo{GoVersion: "go1.26.1", Deps: []*debug.Module{
		{Path: "github.com/klauspost/compress", Version: "v1.0.0+incompatible"},
		{Path: "github.com/ncruces/go-sqlite3-wasm/v6", Version: "v6.7.35401"},
	}}))
	text := string(notices(components))
	for part, want := range map[string]bool{"Go 1.26.1": true, "SQLite 3.54.1": true, "Caleb Spare": true, "Marco Bambini": true, "Evan Huus": false} {
		if strings.Contains(text, part) != want {
			t.Errorf("the notices name %s: %t", part, !want)
		}
	}
	if got := components[1].purl; got != "pkg:golang/github.com/klauspost/compress@v1.0.0%2Bincompatible" {
		t.Error(got)
	}
}
