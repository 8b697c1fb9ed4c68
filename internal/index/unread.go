package index

import (
	"fmt"
	"path"

	"tenon/internal/index/scan"
	"tenon/internal/languages"
)

// Unread lists paths that were skipped although nobody meant them to be. No answer covers them.
type Unread []Skip

// String names the first, and counts the others.
func (u Unread) String() string {
	first := fmt.Sprintf("%s (%s)", u[0].Path, u[0].Detail)
	if len(u) > 1 {
		return fmt.Sprintf("%s and %d more", first, len(u)-1)
	}
	return first
}

// Where returns those whose paths are taken.
func (u Unread) Where(takes func(path string) bool) (taken Unread) {
	for _, skip := range u {
		if takes(skip.Path) {
			taken = append(taken, skip)
		}
	}
	return taken
}

type unreadKey struct{}

// UnreadText returns the unread paths that may hold text.
func (s *Snapshot) UnreadText() Unread {
	unread, _ := Memo(s, unreadKey{}, func() (unread Unread, _ error) { // it cannot fail
		for _, skip := range s.skipped {
			if skip.Reason == scan.Unreadable || skip.Reason == scan.TooLarge || skip.Reason == scan.Binary && languages.IsCode(skip.Path) {
				unread = append(unread, skip)
			}
		}
		return unread, nil
	})
	return unread
}

// UnreadCode returns the unread paths that may hold code.
func (s *Snapshot) UnreadCode() (unread Unread) {
	for _, skip := range s.UnreadText() {
		// What cannot even be looked at is not known to be a folder.
		if skip.IsDir || languages.IsCode(skip.Path) || skip.Reason == scan.Unreadable && path.Ext(skip.Path) == "" {
			unread = append(unread, skip)
		}
	}
	return unread
}
