package csharp_test

import (
	"testing"

	"tenon/internal/lang/csharp"
	"tenon/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.Run(t, csharp.Language) }
