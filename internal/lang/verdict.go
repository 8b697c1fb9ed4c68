package lang

// Verdict answers a question about types that are not all known. The verdicts are
// ordered so that min is "and" and max is "or".
type Verdict uint8

// The verdicts.
const (
	No Verdict = iota
	Maybe
	Yes
)

// VerdictOf returns the verdict on something that is known either way.
func VerdictOf(holds bool) Verdict {
	if holds {
		return Yes
	}
	return No
}
