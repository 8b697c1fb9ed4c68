package traces

import (
	"strings"
	"testing"
)

func TestAHeadingPlacesTheColumns(t *testing.T) {
	for _, input := range []string{
		"Callee,Caller,Count\nb,a,3", "count;caller;ms;callee\r\n3;a;1,5;b\r\n", "caller\tcallee\tcalls\na\tb\t3", "caller,callee,count,\na,b,3,",
	} {
		if rows, err := Parse(input); err != nil || len(rows) != 1 || rows[0] != (Row{Line: 2, Caller: "a", Callee: "b", Count: 3}) {
			t.Errorf("%q: %+v, %v", input, rows, err)
		}
	}
}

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
