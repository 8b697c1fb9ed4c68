//go:build unix

package main

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// startPage runs a command until it prints the page's link to the given stream.
func startPage(t *testing.T, command *exec.Cmd, stream func() (io.ReadCloser, error)) *url.URL {
	t.Helper()
	output, err := stream()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGINT) // Wait reports what matters
		if err := command.Wait(); err != nil {
			t.Errorf("%v ended with %v", command.Args, err)
		}
	})
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if link, err := url.Parse(regexp.MustCompile(`http://\S+`).FindString(lines.Text())); err == nil && link.Host != "" {
			return link
		}
	}
	t.Fatalf("%v printed no link", command.Args)
	return nil
}

// pageSays returns what a page tells of itself, given the token of a link.
func pageSays(t *testing.T, page, link *url.URL) string {
	t.Helper()
	request, err := http.NewRequest(http.MethodGet, "http://"+page.Host+"/api/site", nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+strings.TrimPrefix(link.Fragment, "token="))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestThePageIsServedAloneOrBesideMCPAndABusyPortIsExplained(t *testing.T) {
	dir, state := project(t, "package a\n"), newStateDir(t)
	ui := func(port string) *exec.Cmd {
		command := serveCommand(dir, state, "--port", port)
		command.Args[1] = "ui"
		return command
	}
	alone := ui("0")
	first := startPage(t, alone, alone.StdoutPipe)
	if says := pageSays(t, first, first); !strings.Contains(says, `"memory"`) {
		t.Errorf("tenon ui says %s", says)
	}

	refused := ui(first.Port())
	if output, _ := refused.CombinedOutput(); refused.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), "another program is listening on "+first.Host) {
		t.Errorf("on a busy port: %v, %s", refused.ProcessState, output)
	}

	beside := serveCommand(dir, state, "--ui", "--ui-port", first.Port(), "--profile", "read")
	if _, err := beside.StdinPipe(); err != nil { // the end of its input would stop it
		t.Fatal(err)
	}
	second := startPage(t, beside, beside.StderrPipe)
	if says := pageSays(t, second, second); !strings.Contains(says, `"graph"`) || strings.Contains(says, `"memory"`) {
		t.Errorf("serve --ui says %s", says)
	}
	if says := pageSays(t, second, first); !strings.Contains(says, "token is missing or wrong") {
		t.Errorf("with another server's token: %s", says)
	}
}
