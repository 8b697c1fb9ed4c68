package installed

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/lang/outline"
	"tenon/internal/sandbox"
)

// fewestCompared is how many trees the batch driver must get right to be trusted.
const fewestCompared = 20

// compare returns how many of the grammar's files under dir the batch driver has parsed, all as the stock runtime does.
func compare(ctx context.Context, module []byte, definition *outline.Definition, dir string) (int, error) {
	batch, stock := sandboxOf(module, true), sandboxOf(module, false)
	defer batch.Close()
	defer stock.Close()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		if slices.Contains(definition.Extensions, strings.ToLower(filepath.Ext(path))) || slices.Contains(definition.Filenames, entry.Name()) {
			return compareFile(ctx, batch, stock, path)
		}
		return nil
	})
	compared := int(batch.Stats().Batch)
	if err == nil && compared < fewestCompared {
		err = failure.New(failure.Unsupported, "the batch driver parsed %d files in %s, and %d are needed to trust it", compared, dir, fewestCompared)
	}
	return compared, err
}

func compareFile(ctx context.Context, batch, stock *sandbox.Sandbox, path string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	want, err := stock.Parse(ctx, trialName, source)
	if err != nil {
		return failure.New(failure.Unsupported, "%s cannot be compared: %w", path, err)
	}
	if got, err := batch.Parse(ctx, trialName, source); err != nil || !slices.Equal(got.Records(), want.Records()) {
		return failure.New(failure.Unsupported, "the batch driver gives %s another tree; add the grammar without --compare", path)
	}
	return nil
}
