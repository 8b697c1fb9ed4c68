package config

import (
	"strings"
	"testing"
	"time"
)

func TestAFormerNameStandsInForTenonsOwn(t *testing.T) {
	t.Setenv("MCP_SHUTDOWN_GRACE_MS", "5000")
	if grace, err := ShutdownGrace(); err != nil || grace != 5*time.Second {
		t.Errorf("alone: %v, %v", grace, err)
	}
	t.Setenv("MCP_SHUTDOWN_GRACE_MS", "300001")
	if _, err := ShutdownGrace(); err == nil || !strings.HasPrefix(err.Error(), "MCP_SHUTDOWN_GRACE_MS") {
		t.Errorf("out of range: %v", err)
	}
	t.Setenv("TENON_SHUTDOWN_GRACE_MS", "7")
	if grace, err := ShutdownGrace(); err != nil || grace != 7*time.Millisecond {
		t.Errorf("beside Tenon's own: %v, %v", grace, err)
	}
}
