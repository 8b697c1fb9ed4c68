package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"tenon/grammars"
)

func readRuntimePin() (pin grammars.Pin, err error) {
	data, err := os.ReadFile("wasm/runtime.json")
	if err == nil {
		err = json.Unmarshal(data, &pin)
	}
	return pin, err
}

// packageDir is where a package is unpacked. Its tarball has this name too.
func packageDir(pin grammars.Pin) string {
	name := strings.ReplaceAll(strings.TrimPrefix(pin.Package, "@"), "/", "-")
	return workDir + "/" + name + "-" + pin.Version
}

func sourceDir(pin grammars.Pin) string { return packageDir(pin) + "/" + pin.Source }

// fetchAll unpacks the packages afresh. Tarballs are kept between builds, and
// verified every time. No script of a package runs.
func fetchAll(pins []grammars.Pin) error {
	if err := os.MkdirAll(workDir, 0o755); err != nil {
		return err
	}
	for _, pin := range pins {
		tarball := packageDir(pin) + ".tgz"
		if _, err := os.Stat(tarball); err != nil {
			if _, err := run("npm", "pack", "--ignore-scripts", "--pack-destination", workDir, pin.Package+"@"+pin.Version); err != nil {
				return err
			}
		}
		data, err := os.ReadFile(tarball)
		if err != nil {
			return err
		}
		sum := sha512.Sum512(data)
		if got := "sha512-" + base64.StdEncoding.EncodeToString(sum[:]); got != pin.Integrity {
			return fmt.Errorf("%s has the checksum %s, not the pinned %s", tarball, got, pin.Integrity)
		}
		if err := os.RemoveAll(packageDir(pin)); err != nil {
			return err
		}
		if err := unpack(data, packageDir(pin)); err != nil {
			return err
		}
	}
	return nil
}

// unpack writes a tarball's C sources and licences under folder.
func unpack(tarball []byte, folder string) error {
	plain, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		return err
	}
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		_, name, _ := strings.Cut(header.Name, "/")
		name = strings.Replace(name, "LICENSE.md", "LICENSE", 1)
		wanted := strings.HasSuffix(name, ".c") || strings.HasSuffix(name, ".h") || strings.HasSuffix(name, "LICENSE")
		if !wanted || header.Typeflag != tar.TypeReg || !filepath.IsLocal(name) {
			continue
		}
		data, err := io.ReadAll(archive)
		if err != nil {
			return err
		}
		if err := writeFile(filepath.Join(folder, name), data); err != nil {
			return err
		}
	}
}
