package scala_test

import (
	"testing"

	"tenon/internal/lang/langtest"
	"tenon/internal/lang/scala"
)

func TestFixtures(t *testing.T) { langtest.Run(t, scala.Language) }
