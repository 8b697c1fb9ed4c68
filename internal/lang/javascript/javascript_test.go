package javascript_test

import (
	"testing"

	"tenon/internal/lang/javascript"
	"tenon/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.Run(t, javascript.TypeScript) }
