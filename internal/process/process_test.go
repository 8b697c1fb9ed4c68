package process

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/internal/failure"
	"tenon/internal/workspace"
)

func TestBatchLinesKeepArgumentsAsText(t *testing.T) {
	line, err := batchLine(`C:\a b\npm.cmd`, []string{"x&calc", "", `dir\`, "^(a|b)>c"})
	if want := `cmd.exe /d /v:off /s /c ""C:\a b\npm.cmd" "x&calc" "" "dir\\" "^(a|b)>c""`; line != want || err != nil {
		t.Errorf("got %s, %v", line, err)
	}
	for _, arg := range []string{`"&calc`, "%PATH%", "!x!", "a\nb"} {
		if _, err := batchLine("a.cmd", []string{arg}); !failure.Is(err, failure.InvalidInput) {
			t.Errorf("%q: %v", arg, err)
		}
	}
	if !isBatch(`a.CMD. `) || isBatch("cmd.exe") {
		t.Error("batch files are not told from others")
	}
}

func TestArtifactsExpireAndAreVerified(t *testing.T) {
	store := Artifacts(t.TempDir())
	ids := map[string]string{}
	for _, content := range []string{"fresh", "old", "damaged"} {
		saved, err := store.Save(content)
		if err != nil {
			t.Fatal(err)
		}
		ids[content] = strings.TrimPrefix(saved, ArtifactPrefix)
	}
	long := time.Now().Add(-artifactLife - time.Minute)
	if os.Chtimes(filepath.Join(string(store), ids["old"]), long, long) != nil || os.WriteFile(filepath.Join(string(store), ids["damaged"]), nil, 0o600) != nil {
		t.Fatal("cannot prepare the store")
	}
	if got, err := store.Read(ids["fresh"]); got != "fresh" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, id := range []string{ids["old"], ids["damaged"], "../" + ids["fresh"]} {
		if _, err := store.Read(id); !failure.Is(err, failure.NotFound) {
			t.Errorf("%s: %v", id, err)
		}
	}
	huge := filepath.Join(string(store), ids["damaged"])
	if err := os.Truncate(huge, artifactRoom+1); err != nil {
		t.Fatal(err)
	}
	store.expire()
	if _, err := os.Stat(huge); err == nil {
		t.Error("the store stays above its cap")
	}
}

func TestFramesAndClasses(t *testing.T) {
	dir, files := t.TempDir(), []string{"app/a.py", "app/a.js", "app/node_modules/x.js", "app/a.go", "src/lib.rs", "java/com/x/A.java", "java/org/A.java"}
	for _, file := range files {
		if os.MkdirAll(filepath.Join(dir, filepath.Dir(file)), 0o777) != nil || os.WriteFile(filepath.Join(dir, file), nil, 0o666) != nil {
			t.Fatal("cannot write ", file)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/m\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	root, err := workspace.Open(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	locator := Locator{root, "app", func() []string { return files }}
	for _, c := range []struct {
		class, output string
		want          []Frame
	}{
		{"reference_error", "Traceback:\n  File \"$/app/a.py\", line 9, in <module>\n  File \"/usr/lib/x.py\", line 1, in y\n  File \"a.py\", line 2, in f\nNameError: x\n",
			[]Frame{{"app/a.py", 2, "f"}, {"app/a.py", 9, "<module>"}}},
		{"type_error", "$/app/a.js:3\nTypeError: x\n    at Object.f ($/app/a.js:3:5)\n    at g ($/app/node_modules/x.js:1:1)\n    at async file://$/app/a.js:7:1\n",
			[]Frame{{"app/a.js", 3, "Object.f"}, {"app/a.js", 7, ""}}},
		{"panic", "panic: no\n\ngoroutine 1 [running]:\nmain.(*T).f(0x1, {0x2})\n\t$/app/a.go:4 +0x1d\nmain.main()\n\t$/app/a.go:8\n",
			[]Frame{{"app/a.go", 4, "main.(*T).f"}, {"app/a.go", 8, "main.main"}}},
		{"panic", "panic: no\n\ngoroutine 1 [running]:\napp.g()\n\tapp/a.go:2\nmain.main()\n\texample.com/m/app/a.go:8\n",
			[]Frame{{"app/a.go", 8, "main.main"}}},
		{"panic", "thread 'main' panicked at src/lib.rs:2:5:\nno\n   3: demo::f\n             at ./src/lib.rs:6:1\n",
			[]Frame{{"src/lib.rs", 2, ""}, {"src/lib.rs", 6, "demo::f"}}},
		{"port_in_use", "java.net.BindException: Address already in use\n\tat java.base/sun.nio.ch.Net.bind(Net.java:5)\n\tat com.x.A$B.f(A.java:12)\n",
			[]Frame{{"java/com/x/A.java", 12, "com.x.A$B.f"}}},
		{"runtime_error", "0 failed", nil},
	} {
		output := strings.ReplaceAll(c.output, "$/", filepath.ToSlash(root.Path())+"/")
		if got := locator.Frames(output); !slices.Equal(got, c.want) {
			t.Errorf("%s\ngot %v", output, got)
		}
		if got := Classify(Outcome{Exits: []Exit{{Code: 1}}}, output); got.Name != c.class {
			t.Errorf("%s\nis classed %s", output, got.Name)
		}
	}
}

func TestOutputInUTF16IsRead(t *testing.T) {
	for written, want := range map[string]string{
		"\xff\xfeg\x00\xfc\x00":  "gü",
		"o\x00k\x00\r\x00\n\x00": "ok\r\n",
		"a\x00b\x00":             "a\uFFFDb\uFFFD", // names, as find -print0 ends them
	} {
		var output Capture
		_, _ = output.Write([]byte(written))
		if got := output.Text(); got != want {
			t.Errorf("%q reads as %q, want %q", written, got, want)
		}
	}
}
