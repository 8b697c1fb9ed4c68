package process

import (
	"strings"

	"tenon/internal/failure"
)

// isBatch reports whether Windows would hand a file to cmd.exe. It ignores dots
// and spaces at the end of a name, as Windows does.
func isBatch(path string) bool {
	path = strings.ToLower(strings.TrimRight(path, ". "))
	return strings.HasSuffix(path, ".cmd") || strings.HasSuffix(path, ".bat")
}

// batchLine returns the command line on which cmd.exe runs a batch file and takes
// every argument for text. A batch file reads its arguments once more as it passes
// them on, so what quotes cannot protect both times is refused.
func batchLine(path string, args []string) (string, error) {
	var words []string
	for _, word := range append([]string{path}, args...) {
		if strings.ContainsAny(word, "\"%!\r\n\x00") {
			return "", failure.New(failure.InvalidInput, `%q cannot be passed to a batch file: cmd.exe would interpret ", %%, ! or a line end`, word)
		}
		// Before a quote, the program at the far end halves backslashes.
		words = append(words, `"`+word+word[len(strings.TrimRight(word, `\`)):]+`"`)
	}
	return `cmd.exe /d /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}
