package scan

import (
	"io"
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// foldersHaveStamps is false because FAT and some shares leave a folder's times alone.
const foldersHaveStamps = false

func lstat(path string) (status, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return status{}, err
	}
	found := status{Stamp: Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}, kind: special}
	switch mode := info.Mode(); {
	case mode&fs.ModeSymlink != 0:
		found.kind = link
	case mode&fs.ModeIrregular != 0 && isLink(path):
		found.kind = link // a junction
	case mode.IsDir():
		found.kind = directory
	case mode.IsRegular():
		found.kind, found.Changed = regular, changeTime(path)
	}
	return found, nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// changeTime returns the time that programs do not set back, or 0 where there is none.
func changeTime(path string) int64 {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0
	}
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES,
		windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE,
		nil, windows.OPEN_EXISTING, windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		return 0
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var basic struct { // FILE_BASIC_INFO
		creation, access, write, change int64
		attributes, _                   uint32
	}
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err != nil || basic.change == 0 {
		return 0
	}
	const unixEpoch = 116444736000000000 // in units of 100 ns since 1601
	return (basic.change - unixEpoch) * 100
}

func readNames(dir string) ([]string, error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(-1)
}

// readStamped fills buffer from the start of the file, if that has the stamp before and after.
func readStamped(path string, stamp Stamp, buffer []byte) bool {
	stamped := func() bool {
		found, err := lstat(path)
		return err == nil && found.kind == regular && found.Stamp == stamp
	}
	if !stamped() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = io.ReadFull(file, buffer)
	return err == nil && stamped()
}
