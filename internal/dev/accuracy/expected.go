package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/dev/accuracy/truth"
)

// expected is what an oracle said. Places are the keys throughout.
type expected struct {
	files        map[string]bool
	skipped      map[string][]truth.Record // by file
	unknown      map[string]bool
	defs         map[string]truth.Record
	uses         map[string]map[string]bool // by def
	declarations map[string]string          // names
}

func readTruth(path string) (*expected, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	want := &expected{map[string]bool{}, map[string][]truth.Record{}, map[string]bool{}, map[string]truth.Record{}, map[string]map[string]bool{}, map[string]string{}}
	for decoder := json.NewDecoder(file); decoder.More(); {
		var r truth.Record
		if err := decoder.Decode(&r); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		switch {
		case r.File != "":
			want.files[r.File] = true
		case r.Skip != "":
			want.skipped[r.Skip] = append(want.skipped[r.Skip], r)
		case r.Unknown != "":
			want.unknown[r.Unknown] = true
		case r.Declaration != "":
			want.declarations[r.Declaration] = r.Name
		case r.Use != "":
			if want.uses[r.Def] == nil {
				want.uses[r.Def] = map[string]bool{}
			}
			want.uses[r.Def][r.Use] = true
		default:
			want.defs[r.Def] = r
		}
	}
	if len(want.files) == 0 {
		return nil, fmt.Errorf("%s names no analysed file", path)
	}
	return want, nil
}

// covers reports whether the oracle knows what is at a place.
func (e *expected) covers(place string) bool {
	file, line, _ := split(place)
	return e.files[file] && !e.unknown[place] && !slices.ContainsFunc(e.skipped[file], func(r truth.Record) bool { return r.From <= line && line <= r.To })
}

// split takes a place apart. A number that is malformed comes back as 0.
func split(place string) (file string, line, column int) {
	last := func() int {
		cut := strings.LastIndexByte(place, ':')
		n, _ := strconv.Atoi(place[cut+1:])
		place = place[:max(cut, 0)]
		return n
	}
	column, line = last(), last()
	return place, line, column
}
