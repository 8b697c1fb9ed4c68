package rust_test

import (
	"testing"

	"tenon/internal/lang/langtest"
	"tenon/internal/lang/rust"
)

func TestFixtures(t *testing.T) { langtest.Run(t, rust.Language) }
