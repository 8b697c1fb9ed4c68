package bash_test

import (
	"testing"

	"tenon/internal/lang/bash"
	"tenon/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.Run(t, bash.Language) }
