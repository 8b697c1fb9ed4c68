//go:build !linux

package main

import "os"

// peakOfEnded is 0: memory is measured on Linux alone.
func peakOfEnded(*os.ProcessState) int { return 0 }
