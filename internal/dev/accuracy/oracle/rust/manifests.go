package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// dropOutsideCrates takes from a manifest what Cargo would ask a registry for,
// even where the build does not use it.
func dropOutsideCrates(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var manifest map[string]any
	if err := toml.Unmarshal(text, &manifest); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, key := range []string{"dev-dependencies", "target", "example", "bench", "patch"} {
		delete(manifest, key)
	}
	dependencies, _ := manifest["dependencies"].(map[string]any)
	dropped := map[string]bool{}
	maps.DeleteFunc(dependencies, func(name string, spec any) bool {
		table, _ := spec.(map[string]any)
		dropped[name] = table["path"] == nil
		return dropped[name]
	})
	features, _ := manifest["features"].(map[string]any)
	for name, needs := range features {
		list, _ := needs.([]any)
		features[name] = slices.DeleteFunc(list, func(need any) bool {
			crate, _, _ := strings.Cut(strings.TrimPrefix(fmt.Sprint(need), "dep:"), "/")
			return dropped[strings.TrimSuffix(crate, "?")]
		})
	}
	if text, err = toml.Marshal(manifest); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
