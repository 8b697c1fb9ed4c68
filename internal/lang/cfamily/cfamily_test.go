package cfamily_test

import (
	"testing"

	"tenon/internal/lang/cfamily"
	"tenon/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.Run(t, cfamily.CPP) }
