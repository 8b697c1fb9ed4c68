package tools_test

import (
	"os"
	"testing"

	"tenon/internal/tools/toolstest"
)

func TestAnotherSpellingOfANameIsRefusedForWhatItIs(t *testing.T) {
	p := toolstest.New(t, "-- db/a.txt --\none\n")
	for edit, code := range map[string]string{
		`{"op":"create","target":"new.","text":"x"}`:                 "invalid_input",
		`{"op":"create","target":"db /b.txt","text":"x"}`:            "invalid_input",
		`{"op":"patch","target":"db/a.txt.","old":"one","text":"1"}`: "not_found",
		`{"op":"create","target":"DB","text":"x"}`:                   "already_exists",
		`{"op":"move","target":"db","to":"DB"}`:                      "unsupported",
	} {
		p.Fails("edit", `{"edits":[`+edit+`]}`, code)
	}
	if entries, err := os.ReadDir(p.Dir); err != nil || len(entries) != 1 || p.Read("db/a.txt") != "one\n" {
		t.Errorf("the project changed: %v, %v", entries, err)
	}
}
