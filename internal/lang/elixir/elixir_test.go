package elixir_test

import (
	"testing"

	"tenon/internal/lang/elixir"
	"tenon/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.Run(t, elixir.Language) }
