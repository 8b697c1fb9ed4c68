package swift_test

import (
	"testing"

	"tenon/internal/lang/langtest"
	"tenon/internal/lang/swift"
)

func TestFixtures(t *testing.T) { langtest.Run(t, swift.Language) }
