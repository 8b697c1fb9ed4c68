package traces

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add("caller,callee,count\r\na,\"b,c\",3\n# note\na\tb\n{\"caller\":\"a\",\"callee\":\"b\"}\n")
	f.Add("{\"traces\": [\n{\"caller\":\"a\",\"callee\":\"b\",\"count\":2},\n7]}")
	f.Fuzz(func(t *testing.T, input string) {
		rows, _ := Parse(input)
		for _, row := range rows {
			usable := row.Caller != "" && row.Callee != "" && row.Count >= 1 && row.Count <= maxCount
			if row.Line < 1 || row.Line > 1+strings.Count(input, "\n") || usable != (row.Problem == "") {
				t.Errorf("%+v", row)
			}
		}
	})
}
