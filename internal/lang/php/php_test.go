package php_test

import (
	"testing"

	"tenon/internal/lang/langtest"
	"tenon/internal/lang/php"
)

func TestFixtures(t *testing.T) { langtest.Run(t, php.Language) }
