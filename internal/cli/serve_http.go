package cli

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tenon/internal/failure"
	"tenon/internal/loopback"
	"tenon/internal/mcpserver"
	"tenon/internal/text"
	"tenon/internal/tools"
)

const (
	defaultHTTPAddress = "127.0.0.1:9748"
	tokenVariable      = "TENON_HTTP_TOKEN"
	minTokenLength     = 16
)

// httpOptions are what the flags say about serving over HTTP.
type httpOptions struct {
	// address is empty when the server is to use standard input and output.
	address   string
	tokenFile string
}

func (o *httpOptions) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&o.address, "http", "", "serve streamable HTTP instead, on this loopback `address` or port")
	flags.Lookup("http").NoOptDefVal = defaultHTTPAddress
	flags.StringVar(&o.tokenFile, "token-file", "", "the `file` with the bearer token for --http (default: $"+tokenVariable+", or a new token)")
	command.Args = o.takeAddress
}

// takeAddress lets the address follow --http as a word. A flag whose value is optional takes it only after "=".
func (o *httpOptions) takeAddress(command *cobra.Command, words []string) error {
	if o.address == defaultHTTPAddress && len(words) == 1 {
		o.address, words = words[0], nil
	}
	if o.address == "" && (o.tokenFile != "" || command.Flags().Changed("http")) {
		return failure.New(failure.InvalidInput, "give --http, alone or with an address")
	}
	return cobra.NoArgs(command, words)
}

// token returns the user's token, or "" if none was given.
func (o *httpOptions) token() (string, error) {
	token, given := os.LookupEnv(tokenVariable)
	// The programs that check and run start would inherit it.
	if err := os.Unsetenv(tokenVariable); err != nil {
		return "", failure.From(err)
	}
	if o.tokenFile != "" {
		data, err := os.ReadFile(o.tokenFile)
		if err != nil {
			return "", failure.From(err)
		}
		token, given = string(text.Decode(data).Text), true
	}
	token = strings.TrimSpace(token)
	if given && (len(token) < minTokenLength || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' })) {
		return "", failure.New(failure.InvalidInput, "the token must be at least %d ASCII characters, without spaces", minTokenLength)
	}
	return token, nil
}

// clientSettings is the line that the server prints, in the shape that clients' settings give a server.
type clientSettings struct {
	URL string `json:"url"`
	// Headers holds the token only if it is new, so that the user's own reaches no log.
	Headers map[string]string `json:"headers,omitempty"`
}

func (a *app) serveHTTP(ctx context.Context, options httpOptions) error {
	token, err := options.token()
	if err != nil {
		return err
	}
	listener, err := loopback.Listen(options.address)
	if err != nil {
		return err
	}
	defer listener.Close()
	settings := clientSettings{URL: listener.URL() + mcpserver.HTTPPath}
	if token == "" {
		token = loopback.NewToken()
		settings.Headers = map[string]string{"Authorization": "Bearer " + token}
	}
	return a.serve(ctx, "at "+settings.URL, func(ctx context.Context, host *tools.Host) error {
		if err := json.NewEncoder(a.stdout).Encode(settings); err != nil {
			return err
		}
		return mcpserver.ServeHTTP(ctx, host, listener, token, a.log)
	})
}
