package overview

import (
	"math"
	"path"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/index"
)

// voice is how much the uses in a file of each role count.
var voice = [...]float64{index.Source: 1, index.Test: 1, index.Generated: 0.1, index.Vendored: 0.1}

// appeal says how much a newcomer would want to see symbol i, whoever uses it.
func appeal(outline *facts.Outline, i int) float64 {
	s := &outline.Symbols[i]
	weight := 1.0
	switch {
	case s.Kind == facts.Impl, s.Kind.IsContainer():
		return 0
	case s.Flags.Has(facts.Local), s.Kind == facts.Field, s.Kind == facts.Variant:
		weight = 0.02
	case s.Kind == facts.Property, s.Kind == facts.Constructor:
		weight = 0.2
	case s.Kind.IsData(), s.Kind == facts.Macro, s.Kind == facts.Alias:
		weight = 0.4
	case s.Kind == facts.Method:
		weight = 0.6
	}
	if !s.Flags.Has(facts.Exported) {
		weight *= 0.25
	}
	// Authors explain what is central, and a one-line helper seldom is.
	weight *= 1 + math.Log2(1+float64(min(len(s.Doc), 1500))/100)
	return weight * min(1, 0.4+float64(s.Range.End-s.Range.Start)/500)
}

// asides are the names of folders whose code is not what a project is about.
var asides = map[string]float64{
	"internal": 0.4, "internals": 0.4, "util": 0.5, "utils": 0.5,
	"example": 0.1, "examples": 0.1, "demo": 0.1, "demos": 0.1, "samples": 0.1,
	"bench": 0.1, "benches": 0.1, "benchmark": 0.1, "benchmarks": 0.1, "fuzz": 0.1,
	"doc": 0.1, "docs": 0.1, "www": 0.1, "website": 0.1, "scripts": 0.2, "testdata": 0.05, "fixtures": 0.05,
}

// placeAppeal says the same of a file, by where it stands. Where the root has code in
// "src", that is the project, and the rest supports it.
func placeAppeal(file string, hasSrc bool) float64 {
	weight := 1.0
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if aside, ok := asides[folder]; ok {
			weight = min(weight, aside)
		}
	}
	if hasSrc && !strings.HasPrefix(file, "src/") && !strings.HasPrefix(file, "include/") {
		weight *= 0.3
	}
	return weight
}
