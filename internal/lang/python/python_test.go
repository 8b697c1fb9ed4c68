package python_test

import (
	"testing"

	"tenon/internal/lang/langtest"
	"tenon/internal/lang/python"
)

func TestFixtures(t *testing.T) { langtest.Run(t, python.Language) }
