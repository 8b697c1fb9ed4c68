package audit

import (
	"math"
	"slices"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
)

// ScoreFormula says how a [Score] is made of its parts.
const ScoreFormula = "0.25 tech_debt + 0.20 architecture + 0.20 blast_radius + 0.20 over_engineering + 0.15 paradigm_fit; each from 0 to 1, and 1 is best"

// Score rates one file. It is a rule of thumb for ranking files.
type Score struct {
	File            string  `json:"file"`
	Score           float64 `json:"score"`
	TechDebt        float64 `json:"tech_debt"`
	Architecture    float64 `json:"architecture"`
	BlastRadius     float64 `json:"blast_radius"`
	OverEngineering float64 `json:"over_engineering"`
	ParadigmFit     float64 `json:"paradigm_fit"`
	// Cyclomatic and Cognitive are the highest of any function; Hardest is the one with the latter.
	Cyclomatic int    `json:"cyclomatic"`
	Cognitive  int    `json:"cognitive"`
	Hardest    string `json:"hardest,omitempty"`
}

func scoreOf(s *source) Score {
	score := Score{File: s.file.Path}
	var globals, names, oddNames, functionBytes, nestedBytes int
	for i, symbol := range s.unit.Symbols {
		pattern := "type_name"
		switch {
		case symbol.Kind == facts.Variable && symbol.Parent == facts.NoSymbol:
			globals++
			continue
		case symbol.Kind == facts.Function || symbol.Kind == facts.Method:
			pattern = "function_name"
		case !symbol.Kind.IsType():
			pattern = ""
		}
		if s.dialect.Has(pattern) {
			if names++; !s.dialect.Matches(pattern, []byte(symbol.Name)) {
				oddNames++
			}
		}
		if m, size := symbol.Metrics, int(symbol.Body.End-symbol.Body.Start); m.Cyclomatic > 0 {
			if functionBytes += size; m.Nesting > 3 {
				nestedBytes += size
			}
			if score.Hardest == "" || int(m.Cognitive) > score.Cognitive {
				score.Cognitive, score.Hardest = int(m.Cognitive), s.targetOf(i)
			}
			score.Cyclomatic = max(score.Cyclomatic, int(m.Cyclomatic))
		}
	}
	v := s.view()
	score.TechDebt = rounded(1 - (share(score.Cyclomatic, mostCyclomatic)+share(score.Cognitive, mostCognitive))/2)
	score.Architecture = rounded(1 - share(globals+longChains(v), 20))
	score.BlastRadius = rounded(1 - (share(dangerousCalls(v), 5)+share(s.document.LineCount(), 1000))/2)
	score.OverEngineering = rounded(1 - share(nestedBytes, functionBytes))
	score.ParadigmFit = rounded(1 - share(oddNames, names))
	score.Score = rounded(0.25*score.TechDebt + 0.2*(score.Architecture+score.BlastRadius+score.OverEngineering) + 0.15*score.ParadigmFit)
	return score
}

func share(part, whole int) float64 { return min(1, float64(part)/float64(max(whole, 1))) }

func rounded(x float64) float64 { return math.Round(100*x) / 100 }

// longChains counts the chains of four or more names, as in a.b.c.d.
func longChains(v *code.File) (count int) {
	for _, n := range v.All(code.Member) {
		if v.Role(n.Parent()) != code.Member && v.Role(v.Operand(n, 0)) == code.Member && v.Role(v.Operand(v.Operand(n, 0), 0)) == code.Member {
			count++
		}
	}
	return count
}

func dangerousCalls(v *code.File) (count int) {
	for _, c := range v.Calls {
		if slices.ContainsFunc([]string{"eval", "shell", "spawn", "delete_file", "exit"}, func(set string) bool { return v.Is(set, c) }) {
			count++
		}
	}
	return count
}
