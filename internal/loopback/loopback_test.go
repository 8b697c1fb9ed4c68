package loopback

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tenon/internal/failure"
)

const testMaxBody = 16

// serve runs a handler on a free port. stop waits until it has ended.
func serve(t *testing.T, handler http.Handler) (url string, stop func()) {
	t.Helper()
	listener, err := Listen("0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := listener.Serve(ctx, handler, testMaxBody, slog.New(slog.DiscardHandler)); err != nil {
			t.Error(err)
		}
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	return listener.URL(), stop
}

func drain(w http.ResponseWriter, r *http.Request) {
	if _, err := io.Copy(io.Discard, r.Body); err != nil {
		w.WriteHeader(http.StatusRequestEntityTooLarge)
	}
}

func TestOnlyLocalRequestsWithTheTokenPass(t *testing.T) {
	token := NewToken()
	url, _ := serve(t, RequireToken(token, http.HandlerFunc(drain)))
	large := strings.Repeat("x", testMaxBody+1)
	for name, c := range map[string]struct {
		header, value string
		body          io.Reader
		want          int
	}{
		"no origin":            {want: 200},
		"own origin":           {header: "Origin", value: url, want: 200},
		"forwarded port":       {header: "Host", value: "localhost:8000", want: 200},
		"IPv6 name":            {header: "Host", value: "[::1]:8000", want: 200},
		"rebound name":         {header: "Host", value: "site.example", want: 403},
		"name that starts so":  {header: "Host", value: "127.0.0.1.site.example", want: 403},
		"other site":           {header: "Origin", value: "http://site.example", want: 403},
		"other local port":     {header: "Origin", value: "http://127.0.0.1:1", want: 403},
		"opaque origin":        {header: "Origin", value: "null", want: 403},
		"no token":             {header: "Authorization", want: 401},
		"part of the token":    {header: "Authorization", value: "Bearer " + token[1:], want: 401},
		"other scheme":         {header: "Authorization", value: "Basic " + token, want: 401},
		"large body":           {body: strings.NewReader(large), want: 413},
		"large unsized body":   {body: io.MultiReader(strings.NewReader(large)), want: 413},
		"body at the limit":    {body: strings.NewReader(large[1:]), want: 200},
		"header over the size": {header: "X-Filler", value: strings.Repeat("x", 2*maxHeaderBytes), want: 431},
	} {
		request, err := http.NewRequest(http.MethodPost, url, c.body)
		if err != nil {
			t.Fatal(err)
		}
		request.Close = true
		request.Header.Set("Authorization", "Bearer "+token)
		if c.header == "Host" {
			request.Host = c.value
		} else if c.header != "" {
			request.Header.Set(c.header, c.value)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		response.Body.Close()
		if response.StatusCode != c.want {
			t.Errorf("%s: status %d, want %d", name, response.StatusCode, c.want)
		}
	}
}

func TestAnEmptyTokenAdmitsNobody(t *testing.T) {
	request, response := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer ")
	RequireToken("", http.HandlerFunc(drain)).ServeHTTP(response, request)
	if response.Code != http.StatusUnauthorized {
		t.Errorf("status %d", response.Code)
	}
}

func TestListenRefusesWhatIsNotAFreeLoopbackPort(t *testing.T) {
	url, _ := serve(t, http.NotFoundHandler())
	for address, want := range map[string]failure.Code{
		strings.TrimPrefix(url, "http://"): failure.Busy,
		"0.0.0.0:0":                        failure.InvalidInput,
		"[::]:0":                           failure.InvalidInput,
		"site.example:0":                   failure.InvalidInput,
		"65536":                            failure.InvalidInput,
		"localhost":                        failure.InvalidInput,
		"":                                 failure.InvalidInput,
	} {
		if _, err := Listen(address); !failure.Is(err, want) {
			t.Errorf("Listen(%q) = %v, want %s", address, err, want)
		}
	}
}

func TestStoppingLetsARequestAnswerAndFreesThePort(t *testing.T) {
	entered := make(chan struct{})
	url, stop := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		close(entered)
		<-r.Context().Done()
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	go func() { <-entered; stop() }()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if response.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("status %d", response.StatusCode)
	}
	stop()
	again, err := Listen(strings.TrimPrefix(url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	again.Close()
}
