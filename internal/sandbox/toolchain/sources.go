package toolchain

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"

	vendorwasm "tenon/vendor-wasm"
)

// The folders of the archive of sources.
const guestFolder, runtimeFolder = "guest", "runtime"

// PackSources returns the archive that lets the product build a module without
// this repository. The same files give the same bytes.
func PackSources(guest, runtime fs.FS) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	err := errors.Join(packC(archive, guestFolder, guest), packC(archive, runtimeFolder, runtime), archive.Close())
	return packed.Bytes(), err
}

func packC(archive *zip.Writer, folder string, files fs.FS) error {
	return fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if ext := path.Ext(name); err != nil || ext != ".c" && ext != ".h" {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		file, err := archive.Create(folder + "/" + name)
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	})
}

// Sources returns the embedded archive.
func Sources() (fs.FS, error) {
	return zip.NewReader(bytes.NewReader(vendorwasm.Sources), int64(len(vendorwasm.Sources)))
}

// unpackSources writes the embedded archive into an empty folder, which then serves a build.
func unpackSources(dir string) (Folders, error) {
	sources, err := Sources()
	if err == nil {
		err = os.CopyFS(dir, sources)
	}
	return Folders{Guest: dir + "/" + guestFolder, Runtime: dir + "/" + runtimeFolder, Work: dir}, err
}
