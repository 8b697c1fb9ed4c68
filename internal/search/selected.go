package search

import "tenon/internal/index"

// Files returns the files of a snapshot that the scope admits. The caller must not change them.
func (scope Scope) Files(s *index.Snapshot) ([]*index.File, error) {
	selected, err := scope.apply(s)
	return selected.files, err
}
