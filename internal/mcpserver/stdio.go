package mcpserver

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"tenon/internal/tools"
)

var errStuck = errors.New("calls did not stop when cancelled")

// patience is how long each stage of shutting down may take.
type patience struct {
	// drain is for calls to finish after the input ends, and grace after the
	// order to stop. Then they are cancelled, which a write in progress ignores.
	drain, grace time.Duration
	// cancelled is for them to return after that.
	cancelled time.Duration
}

// ServeStdio speaks MCP over lines of JSON until the input ends, the output
// breaks or ctx ends. It returns when the calls under way have been answered.
// After an error some may still be running, so closing the host would block.
func ServeStdio(ctx context.Context, host *tools.Host, in io.Reader, out io.Writer, log *slog.Logger) error {
	return serve(ctx, host, newLineConn(in, out, maxLine), log, patience{drain: time.Minute, grace: host.Serving().Grace, cancelled: time.Minute})
}

func serve(ctx context.Context, host *tools.Host, conn *lineConn, log *slog.Logger, wait patience) error {
	calls, cancelCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelCalls()
	session, err := newServer(calls, host, log).Connect(calls, conn, nil)
	if err != nil {
		return err
	}
	select {
	case <-conn.inputEnded:
		conn.awaitReplies(ctx, wait.drain)
	case <-conn.closed:
	case <-ctx.Done():
	}
	conn.refuseCalls()
	if ctx.Err() != nil {
		conn.awaitReplies(calls, wait.grace)
	}
	cancelCalls()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		conn.awaitReplies(context.Background(), wait.cancelled)
		// The SDK cancels what is left, such as a subscription, when its input ends.
		_ = conn.Close()
		_ = session.Wait() // all that it can report is the closing above
	}()
	select {
	case <-ended:
		return nil
	case <-time.After(wait.cancelled):
		return errStuck
	}
}
