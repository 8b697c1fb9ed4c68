package tools_test

import (
	"testing"

	"tenon/internal/tools/toolstest"
)

func TestScripts(t *testing.T) { toolstest.Scripts(t, "testdata/*/*.txtar") }
