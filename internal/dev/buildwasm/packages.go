package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"tenon/grammars"
)

// fetch unpacks a pinned npm package afresh under dir and returns its folder.
// The tarball is kept, and verified every time. No script of the package runs.
func fetch(dir string, pin grammars.Pin) (string, error) {
	folder := filepath.Join(dir, pin.Package)
	tarball := folder + "-" + pin.Version + ".tgz"
	if _, err := os.Stat(tarball); err != nil {
		if err := run("npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", dir, pin.Package+"@"+pin.Version); err != nil {
			return "", err
		}
	}
	data, err := os.ReadFile(tarball)
	if err != nil {
		return "", err
	}
	sum := sha512.Sum512(data)
	if got := "sha512-" + base64.StdEncoding.EncodeToString(sum[:]); got != pin.Integrity {
		return "", fmt.Errorf("%s has the checksum %s, not the pinned %s", tarball, got, pin.Integrity)
	}
	if err := os.RemoveAll(folder); err != nil {
		return "", err
	}
	return folder, unpack(data, folder)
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
