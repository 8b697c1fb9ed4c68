package index

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"

	"github.com/klauspost/compress/zstd"
)

// An export is one zstd stream: exportMagic, the records, an empty field, and the SHA-256 of all
// that. A record is the fields of [exported] in order; a field is a 32-bit length and that many bytes.
// Versions of the extractors are in the records, so the format outlives them.
const exportMagic = "tenon index 1\n"

// exportWindow bounds the memory that decompression may ask for.
const exportWindow = 8 << 20

// exported is the facts of one file, and what they were extracted from and by.
type exported struct{ path, hash, extractor, outline, body []byte }

func (e *exported) fields() []*[]byte {
	return []*[]byte{&e.path, &e.hash, &e.extractor, &e.outline, &e.body}
}

// Export writes the facts of the snapshot's files, for [Index.Import], and returns how many files that is.
func (s *Snapshot) Export(ctx context.Context, to io.Writer) (files int, err error) {
	packer, err := zstd.NewWriter(to, zstd.WithWindowSize(exportWindow), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return 0, err
	}
	sum := sha256.New()
	out := bufio.NewWriter(io.MultiWriter(packer, sum)) // it keeps its first error for Flush
	_, _ = out.WriteString(exportMagic)
	for _, f := range s.files {
		if !f.Status.HasFacts() {
			continue
		}
		outline, outlineErr := s.encoded(f, outlinePart)
		body, bodyErr := s.encoded(f, factsPart)
		if err := errors.Join(outlineErr, bodyErr, ctx.Err()); err != nil {
			return 0, err
		}
		record := exported{[]byte(f.Path), f.Hash[:], []byte(s.setup.keys[f.Language]), outline, body}
		for _, field := range record.fields() {
			writeField(out, *field)
		}
		files++
	}
	writeField(out, nil)
	if err := out.Flush(); err != nil {
		return 0, err
	}
	_, err = packer.Write(sum.Sum(nil))
	return files, errors.Join(err, packer.Close())
}

func writeField(out *bufio.Writer, field []byte) {
	_, _ = out.Write(binary.LittleEndian.AppendUint32(nil, uint32(len(field))))
	_, _ = out.Write(field)
}

func unpack(from io.Reader) (*zstd.Decoder, error) {
	return zstd.NewReader(from, zstd.WithDecoderMaxWindow(exportWindow), zstd.WithDecoderConcurrency(1))
}

func startsAsExport(unpacked io.Reader) (bool, error) {
	magic := make([]byte, len(exportMagic))
	_, err := io.ReadFull(unpacked, magic)
	return err == nil && bytes.Equal(magic, []byte(exportMagic)), err
}

// isDamage reports whether reading failed in a zstd stream, as opposed to a file that is none.
func isDamage(err error) bool {
	_, unreadable := errors.AsType[*fs.PathError](err)
	return err != nil && !unreadable && !errors.Is(err, io.EOF) && !errors.Is(err, zstd.ErrMagicMismatch)
}

// IsExport reports whether a file begins as [Snapshot.Export] writes it.
func IsExport(file io.Reader) bool {
	unpacked, err := unpack(file)
	if err != nil {
		return false
	}
	defer unpacked.Close()
	isExport, _ := startsAsExport(unpacked)
	return isExport
}
