package java_test

import (
	"testing"

	"tenon/internal/lang/java"
	"tenon/internal/lang/langtest"
)

func TestFixtures(t *testing.T) { langtest.Run(t, java.Language) }
