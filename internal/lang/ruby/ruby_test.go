package ruby_test

import (
	"testing"

	"tenon/internal/lang/langtest"
	"tenon/internal/lang/ruby"
)

func TestFixtures(t *testing.T) { langtest.Run(t, ruby.Language) }
