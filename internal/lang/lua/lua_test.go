package lua_test

import (
	"testing"

	"tenon/internal/lang/langtest"
	"tenon/internal/lang/lua"
)

func TestFixtures(t *testing.T) { langtest.Run(t, lua.Language) }
