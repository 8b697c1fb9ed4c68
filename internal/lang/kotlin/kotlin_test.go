package kotlin_test

import (
	"testing"

	"tenon/internal/lang/kotlin"
	"tenon/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.Run(t, kotlin.Language) }
