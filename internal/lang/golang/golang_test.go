package golang_test

import (
	"testing"

	"tenon/internal/lang/golang"
	"tenon/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.Run(t, golang.Language) }
